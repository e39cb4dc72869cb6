# cython: annotation_typing=False
# (or Cython would take `str` to mean no subclass of it)
"""Jinja's sandbox as transformers sets it up, changed so that strings keep their origins.

A template calls these methods for every look-up and operator. So the module is compiled, and the
commonest cases, which are known to be safe, come before Jinja's general ones.
"""

import json
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial, wraps
from operator import length_hint
from traceback import walk_tb
from typing import Any, NoReturn

import cython
from jinja2 import TemplateError, pass_context
from jinja2.ext import loopcontrols
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tokenry.inputs.chat.origins import (
    Traced,
    add,
    check_size,
    join,
    parts_of,
    traced,
    written,
)
from tokenry.inputs.chat.rewriting import Generation, Rewriter
from tokenry.inputs.chat.tracer import Tracer, reusable

# The most turns of loops and calls of macros in one render. A chat of n messages gets 4n² more.
MAX_STEPS = 1_000_000
MAX_BITS = 1 << 16  # of a product or a power

_TEXT_FILTERS = (
    *("capitalize", "center", "e", "escape", "format", "indent", "join", "lower", "replace"),
    *("safe", "string", "title", "tojson", "trim", "truncate", "upper", "wordwrap"),
)
_STR_METHODS = frozenset(name for name in dir(str) if not name.startswith("_"))
_TESTS = frozenset(["startswith", "endswith", "find", "rfind", "count"])
_CUTS = frozenset(["strip", "lstrip", "rstrip", "split", "rsplit", "splitlines"])
_DICT_NAMES = frozenset(dir(dict))
_DICT_READERS = frozenset(["get", "items", "keys", "values"])
_LOOP_NAMES = frozenset(["first", "last", "index", "index0"])


class Sandbox(ImmutableSandboxedEnvironment):
    """The environment of one template. Every operator, method and filter on text is traced."""

    intercepted_binops = frozenset(["+", "%", "*", "**"])
    concat = staticmethod(join)

    def __init__(self, source: str, tracer: Tracer) -> None:
        super().__init__(
            trim_blocks=True,
            lstrip_blocks=True,
            extensions=[Generation, loopcontrols],
            finalize=_print,
        )
        self._tracer = tracer
        self.globals |= {"raise_exception": _raise, "strftime_now": _now}
        self.filters |= {"tojson": _to_json, "_join": join, "_step": _step}
        self.filters |= {name: self._traced(self.filters[name]) for name in _TEXT_FILTERS}
        self.filters["trim"] = partial(self._trim, self.filters["trim"])
        rewriter = Rewriter()
        self._template = self.from_string(rewriter.visit(self.parse(source)).set_environment(self))
        for text, name in rewriter.names.items():
            setattr(self, name, traced(text))

    def render(self, variables: dict[str, Any]) -> Traced:
        """The template's text, for some variables among which are the `messages`."""
        steps = iter(range(MAX_STEPS + 4 * len(variables["messages"]) ** 2))
        context = Context(
            self, self.globals | variables | {"_steps": steps}, None, self._template.blocks
        )
        return join(self._template.root_render_func(context))

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Look up an attribute for a template. A string's methods are traced."""
        if type(obj) is dict:
            if attribute not in _DICT_NAMES:
                return self.getitem(obj, attribute)
            if attribute in _DICT_READERS:
                return getattr(obj, attribute)
        elif type(obj) is LoopContext and attribute in _LOOP_NAMES:
            return getattr(obj, attribute)
        elif isinstance(obj, str) and attribute in _STR_METHODS:
            if attribute in _TESTS:
                return getattr(obj, attribute)
            return partial(self._call_method, attribute, obj)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Look up an item for a template."""
        if type(obj) is dict and isinstance(argument, str):
            if argument in obj:
                return obj[argument]
            if argument not in _DICT_NAMES:
                return self.undefined(obj=obj, name=argument)
        return super().getitem(obj, argument)

    def _call_method(self, name: str, subject: str, /, *arguments: Any, **keywords: Any) -> Any:
        if name in _CUTS and type(subject) is Traced:
            result = getattr(str.__str__(subject), name)(*arguments, **keywords)
            if type(result) is str:
                return parts_of(subject, [result], 0)[0]
            separator = (arguments[0] if arguments else keywords.get("sep")) or ""
            return parts_of(subject, result, 0 if name == "splitlines" else len(separator))
        method = partial(self._untraced_method, name)
        return self._tracer.call(method, subject, *map(reusable, arguments), **keywords)

    def _untraced_method(self, name: str, text: str, /, *arguments: Any, **keywords: Any) -> Any:
        # The sandbox's `format` makes its result with the type of its subject.
        subject = str.__str__(text) if type(text) is Traced else text
        return super().getattr(subject, name)(*arguments, **keywords)

    def _trim(self, general: Callable[..., Any], value: Any, chars: str | None = None) -> Any:
        if type(value) is Traced:
            return parts_of(value, [value.strip(chars)], 0)[0]
        return general(value, chars)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """Apply an operator for a template. It keeps origins, and refuses a huge result."""
        if operator == "+":
            if isinstance(left, str) and isinstance(right, str):
                return add(left, right)
            check_size(length_hint(left) + length_hint(right))
            return left + right
        _check_product(operator, left, right)
        if not isinstance(left, str) and not isinstance(right, str):
            return self.binop_table[operator](left, right)
        return self._tracer.call(self.binop_table[operator], left, right)

    def _traced(self, function: Callable[..., Any]) -> Callable[..., Any]:
        passed = int(hasattr(function, "jinja_pass_arg"))  # Jinja's context comes first

        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            bound = partial(function, *arguments[:passed])
            return self._tracer.call(bound, *map(reusable, arguments[passed:]), **keywords)

        return call


@cython.cfunc
def _check_product(operator: str, left: Any, right: Any) -> None:
    """Refuse a product or a power that would be past a limit, before it is made."""
    if isinstance(left, int) and isinstance(right, int):
        bits = left.bit_length() * right if operator == "**" else left.bit_length()
        if bits > MAX_BITS:
            raise TemplateError(f"it makes a number past the limit of {MAX_BITS} bits")
    for items, times in (left, right), (right, left):
        if operator == "*" and isinstance(items, (str, list, tuple)):
            check_size(len(items) * times)


def failing_line(error: BaseException) -> int | None:
    """The line of the template at which an error arose. In a macro, that is the macro's line."""
    lines = [
        template.get_corresponding_lineno(line)
        for frame, line in walk_tb(error.__traceback__)
        if (template := frame.f_globals.get("__jinja_template__"))
    ]
    return lines[-1] if lines else None


@pass_context  # or Jinja would print constants as it compiles, and lose their origin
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
