"""Jinja's sandbox as transformers sets it up, changed so that strings keep their masks of trust."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial, wraps
from operator import length_hint
from traceback import walk_tb
from typing import Any, NoReturn

from jinja2 import TemplateError, nodes, pass_context
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from tokenry.inputs.chat.trust import (
    Tracer,
    TrustedText,
    add,
    check_size,
    join,
    reusable,
    trusted,
    written,
)

# The most turns of loops and calls of macros in one render. A chat of n messages gets 4n² more.
MAX_STEPS = 1_000_000
MAX_BITS = 1 << 16  # of a product or a power

_TEXT_FILTERS = (
    *("capitalize", "center", "e", "escape", "format", "indent", "join", "lower", "replace"),
    *("safe", "title", "tojson", "trim", "truncate", "upper", "wordwrap"),
)
_STR_METHODS = frozenset(name for name in dir(str) if not name.startswith("_"))


class Sandbox(ImmutableSandboxedEnvironment):
    """An environment in which every operator, method and filter on text goes through `trust`."""

    intercepted_binops = frozenset(["+", "%", "*", "**"])
    concat = staticmethod(join)

    def __init__(self, tracer: Tracer) -> None:
        super().__init__(
            trim_blocks=True,
            lstrip_blocks=True,
            extensions=[_Generation, loopcontrols],
            finalize=_print,
        )
        self._tracer = tracer
        self.globals |= {"raise_exception": _raise, "strftime_now": _now}
        self.filters |= {"tojson": _to_json, "_join": join, "_step": _step}
        self.filters |= {name: self._traced(self.filters[name]) for name in _TEXT_FILTERS}

    def renderer(self, source: str) -> Callable[[dict[str, Any]], TrustedText]:
        """A function from a template's variables to its text."""
        rewriter = _Rewriter()
        tree = rewriter.visit(self.parse(source)).set_environment(self)
        template = self.from_string(tree)
        constants = self.globals | {name: trusted(text) for text, name in rewriter.names.items()}

        def render(variables: dict[str, Any]) -> TrustedText:
            steps = iter(range(MAX_STEPS + 4 * len(variables["messages"]) ** 2))
            context = template.new_context(constants | variables | {"_steps": steps}, shared=True)
            return join(template.root_render_func(context))

        return render

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Look up an attribute for a template. A string's methods are traced."""
        if isinstance(obj, str) and attribute in _STR_METHODS:
            return partial(self._call_method, attribute, obj)
        return super().getattr(obj, attribute)

    def _call_method(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        def method(text: str, /, *arguments: Any, **keywords: Any) -> Any:
            # The sandbox's `format` makes its result with the type of its subject.
            subject = str.__str__(text) if type(text) is TrustedText else text
            return super(Sandbox, self).getattr(subject, name)(*arguments, **keywords)

        return self._tracer.call(method, *map(reusable, arguments), **keywords)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """Apply an operator for a template. It keeps trust, and refuses a huge result."""
        if operator == "+":
            if isinstance(left, str) and isinstance(right, str):
                return add(left, right)
            check_size(length_hint(left) + length_hint(right))
            return left + right
        if isinstance(left, int) and isinstance(right, int):
            bits = left.bit_length() * right if operator == "**" else left.bit_length()
            if bits > MAX_BITS:
                raise TemplateError(f"it makes a number past the limit of {MAX_BITS} bits")
            return self.binop_table[operator](left, right)
        for items, times in (left, right), (right, left):
            if operator == "*" and isinstance(items, (str, list, tuple)):
                check_size(len(items) * times)
        return self._tracer.call(self.binop_table[operator], left, right)

    def _traced(self, function: Callable[..., Any]) -> Callable[..., Any]:
        passed = int(hasattr(function, "jinja_pass_arg"))  # Jinja's context comes first

        @wraps(function)
        def traced(*arguments: Any, **keywords: Any) -> Any:
            bound = partial(function, *arguments[:passed])
            return self._tracer.call(bound, *map(reusable, arguments[passed:]), **keywords)

        return traced


def failing_line(error: BaseException) -> int | None:
    """The line of the template at which an error arose. In a macro, that is the macro's line."""
    lines = [
        template.get_corresponding_lineno(line)
        for frame, line in walk_tb(error.__traceback__)
        if (template := frame.f_globals.get("__jinja_template__"))
    ]
    return lines[-1] if lines else None


class _Rewriter(NodeTransformer):
    """Replaces each literal with a variable for trusted text, and counts the steps of loops."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        match self.generic_visit(node):
            case nodes.Const(value=str(text)) | nodes.TemplateData(data=text):
                name = self.names.setdefault(text, f"_literal{len(self.names)}")
                return nodes.Name(name, "load", lineno=node.lineno)
            case nodes.Concat(nodes=parts):
                return _filtered(nodes.List(parts), "_join", node)
            case nodes.For(body=body) | nodes.Macro(body=body):
                body.insert(0, nodes.ExprStmt(_filtered(nodes.Const(0), "_step", node)))
        return node


class _Generation(Extension):
    """`{% generation %}` marks the assistant's text for training, and leaves it as it is."""

    tags = {"generation"}  # noqa: RUF012 - as Jinja declares it

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.Scope(body, lineno=line)


def _filtered(value: nodes.Expr, name: str, place: nodes.Node) -> nodes.Node:
    return nodes.Filter(value, name, [], [], None, None).set_lineno(place.lineno)


@pass_context  # or Jinja would print constants as it compiles, and lose their trust
def _print(_: Context, value: object) -> str:
    return written(value)


@pass_context
def _step(context: Context, _: object) -> None:
    steps: Iterator[int] = context.parent["_steps"]
    if next(steps, None) is None:
        raise TemplateError(f"its loops and macros run past the limit of {MAX_STEPS} steps")


def _raise(message: str) -> NoReturn:
    raise TemplateError(message)


def _now(format: str) -> str:
    return datetime.now().strftime(format)


def _to_json(
    value: object,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """transformers' `tojson`, which, unlike Jinja's, escapes no HTML and does not sort keys."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )
