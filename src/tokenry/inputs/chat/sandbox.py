# cython: annotation_typing=False
# (or Cython would take `str` to mean no subclass of it)
"""Jinja's sandbox as transformers sets it up, changed so that strings keep their origins.

A template calls these methods for every look-up and operator. So the module is compiled, and the
commonest cases, which are known to be safe, come before Jinja's general ones.
"""

import json
from collections.abc import Callable, Set
from datetime import datetime
from functools import partial, wraps
from traceback import walk_tb
from typing import Any, NoReturn

import cython
from jinja2 import TemplateError, pass_context
from jinja2.ext import loopcontrols
from jinja2.runtime import BlockReference, Context, LoopContext, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Cycler, Namespace

from tokenry.inputs.chat import costs
from tokenry.inputs.chat.limits import Budget, fields_of, made, made_whole, read, spend, step
from tokenry.inputs.chat.origins import Traced, add, join, parts_of, traced, written
from tokenry.inputs.chat.rewriting import Generation, Rewriter
from tokenry.inputs.chat.tracer import Tracer, reusable

MAX_ARGUMENTS = 256  # each level of a macro's recursion has its own copies of them

_SHORT = 64  # characters

_TEXT_FILTERS = (
    *("capitalize", "center", "e", "escape", "format", "indent", "join", "lower", "replace"),
    *("safe", "string", "title", "tojson", "trim", "truncate", "upper", "wordwrap"),
)
# These take the same time for any value, and make nothing.
_FREE_FILTERS = frozenset(["count", "d", "default", "first", "last", "length"])
_FREE_TESTS = frozenset(
    [
        *("boolean", "callable", "defined", "escaped", "false", "float", "integer", "iterable"),
        *("mapping", "none", "number", "sameas", "sequence", "string", "true", "undefined"),
    ]
)
# These go through a list, and leave its items to look-ups, filters and tests that count themselves.
_SHALLOW_FILTERS = frozenset(
    ["items", "list", "map", "reject", "rejectattr", "reverse", "select", "selectattr"]
)
# Only these show their attributes. Jinja would also show those of a function, and a compiled one's
# `func_globals` leads to every module.
_OPEN_TYPES = (
    *(dict, list, tuple, range, int, float),
    *(Namespace, LoopContext, Cycler, Macro, BlockReference),
)
# Bytes, sets and proxies would each be one more type whose operations need a cost.
_BARRED_METHODS = frozenset(
    ["encode", "to_bytes", "from_bytes", "fromkeys", "isdisjoint", "mapping"]
)
_STR_METHODS = frozenset(name for name in dir(str) if not name.startswith("_")) - _BARRED_METHODS
_TESTS = frozenset(["startswith", "endswith", "find", "rfind", "count"])
_CUTS = frozenset(["strip", "lstrip", "rstrip", "split", "rsplit", "splitlines"])
_DICT_NAMES = frozenset(dir(dict))
_DICT_READERS = frozenset(["get", "items", "keys", "values"])
_LOOP_NAMES = frozenset(["first", "last", "index", "index0"])


class Sandbox(ImmutableSandboxedEnvironment):
    """The environment of one template. Every operator, method and filter on text is traced."""

    intercepted_binops = frozenset(["+", "-", "*", "/", "//", "%", "**"])
    concat = staticmethod(join)

    def __init__(self, source: str, tracer: Tracer) -> None:
        super().__init__(
            trim_blocks=True,
            lstrip_blocks=True,
            extensions=[Generation, loopcontrols],
            finalize=_print,
            optimized=False,  # or Jinja would work out constants as it compiles, with no budget
        )
        self._tracer = tracer
        del self.globals["lipsum"], self.filters["urlize"]
        self.globals |= {"raise_exception": _raise, "strftime_now": _now}
        self.filters["tojson"] = _to_json
        tables: list[tuple[dict[str, Any], Set[str], dict[str, costs.Cost]]] = [
            (self.filters, _FREE_FILTERS, costs.FILTERS),
            (self.tests, _FREE_TESTS, costs.TESTS),
            (self.globals, self.globals.keys() - costs.FUNCTIONS.keys(), costs.FUNCTIONS),
        ]
        for table, free, prices in tables:
            for name in table.keys() - free:
                table[name] = _counted(table[name], prices.get(name), name in _SHALLOW_FILTERS)
        self.filters |= {"_join": join, "_step": step, "_read": read, "_in": _is_in}
        self.filters |= {"_made": made, "_made_whole": made_whole}
        self.filters |= {name: self._traced(self.filters[name]) for name in _TEXT_FILTERS}
        self.filters["trim"] = partial(self._trim, self.filters["trim"])
        rewriter = Rewriter()
        self._template = self.from_string(rewriter.visit(self.parse(source)).set_environment(self))
        for text, name in rewriter.names.items():
            setattr(self, name, traced(text))

    def render(self, variables: dict[str, Any]) -> Traced:
        """The template's text, for some variables among which are the `messages`."""
        context = Context(self, self.globals | variables, None, self._template.blocks)
        with Budget(variables):
            return join(self._template.root_render_func(context))

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Tell whether a template may have an attribute. Of a string it has `str`'s methods."""
        if isinstance(obj, str):
            return attr in _STR_METHODS
        if not isinstance(obj, _OPEN_TYPES) or attr in _BARRED_METHODS:
            return False
        return super().is_safe_attribute(obj, attr, value)

    def call(self, context: Context, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Call a macro, a method or a function for a template, and count what that takes."""
        keywords.pop("_loop_vars", None)  # for `pass_context` functions, of which there are none
        keywords.pop("_block_vars", None)
        if type(function) is partial:  # a string's method
            return function(*arguments, **keywords)
        if len(arguments) + len(keywords) > MAX_ARGUMENTS:
            raise TemplateError(f"a call's arguments are past the limit of {MAX_ARGUMENTS}")
        if type(function) is not Macro and type(function) is not LoopContext:
            for value in (*arguments, *keywords.values()):
                read(value)
            if isinstance(owner := getattr(function, "__self__", None), (list, tuple, range)):
                read(owner)
        spend(0)
        return made(function(*arguments, **keywords))

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Look up an attribute for a template. A string's methods are traced."""
        if type(obj) is dict:
            if attribute not in _DICT_NAMES:
                return self.getitem(obj, attribute)
            if attribute in _DICT_READERS:
                return getattr(obj, attribute)
        elif type(obj) is Namespace:
            if attribute in (fields := fields_of(obj)) and not attribute.startswith("_"):
                return fields[attribute]
        elif type(obj) is LoopContext and attribute in _LOOP_NAMES:
            return getattr(obj, attribute)
        elif isinstance(obj, str) and attribute in _STR_METHODS:
            return partial(self._call_method, attribute, obj)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Look up an item for a template."""
        if type(obj) is dict and isinstance(argument, str):
            if argument in obj:
                return obj[argument]
            if argument not in _DICT_NAMES:
                return self.undefined(obj=obj, name=argument)
        elif isinstance(obj, str) and isinstance(argument, str) and argument in _STR_METHODS:
            return self.getattr(obj, argument)
        return super().getitem(obj, argument if type(argument) is int else read(argument))

    def _call_method(self, name: str, subject: str, /, *arguments: Any, **keywords: Any) -> Any:
        if name in _TESTS:
            _check_search(name, subject, arguments, keywords)
            return getattr(subject, name)(*arguments, **keywords)
        if name in _CUTS and type(subject) is Traced:
            _check_search(name, subject, arguments, keywords)
            result = getattr(str.__str__(subject), name)(*arguments, **keywords)
            if type(result) is str:
                return parts_of(subject, [result], 0)[0]
            separator = (arguments[0] if arguments else keywords.get("sep")) or ""
            return made(parts_of(subject, result, 0 if name == "splitlines" else len(separator)))
        method = partial(self._untraced_method, name)
        return made(self._tracer.call(method, subject, *map(reusable, arguments), **keywords))

    def _untraced_method(self, name: str, text: str, /, *arguments: Any, **keywords: Any) -> Any:
        # The sandbox's `format` makes its result with the type of its subject.
        subject = str.__str__(text) if type(text) is Traced else text
        costs.check_call(costs.METHODS.get(name), (subject, *arguments), keywords)
        return made_whole(super().getattr(subject, name)(*arguments, **keywords))

    def _trim(self, general: Callable[..., Any], value: Any, chars: str | None = None) -> Any:
        if type(value) is Traced:
            return self._call_method("strip", value, *(() if chars is None else (chars,)))
        return general(value, chars)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """Apply an operator for a template. It keeps origins, and refuses a huge result."""
        if operator == "+":
            if isinstance(left, str) and isinstance(right, str):
                return add(left, right)
            return made(left + right)
        function = self.binop_table[operator]
        if operator == "-" and type(left) is int and type(right) is int:
            return made(left - right)
        costs.check_operator(operator, left, right)
        if not isinstance(left, str) and not isinstance(right, str):
            return made(function(left, right))
        return self._tracer.call(partial(_checked_operator, operator, function), left, right)

    def _traced(self, function: Callable[..., Any]) -> Callable[..., Any]:
        passed = int(hasattr(function, "jinja_pass_arg"))  # Jinja's context comes first

        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            bound = partial(function, *arguments[:passed])
            return self._tracer.call(bound, *map(reusable, arguments[passed:]), **keywords)

        return call


@cython.cfunc
def _check_search(
    name: str, text: str, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> None:
    """Count a search in a text. One for a short string, as most are, needs no price."""
    sought = arguments[0] if arguments else ""
    if keywords or not isinstance(sought, str) or len(sought) > _SHORT:
        costs.check_call(costs.METHODS.get(name), (text, *arguments), keywords)
    else:
        spend(len(text))


def _checked_operator(operator: str, function: Callable[..., Any], left: Any, right: Any) -> Any:
    """The tracer's stand-ins may cost more than the values that they stand for."""
    costs.check_operator(operator, left, right)
    return function(left, right)


def _counted(
    function: Callable[..., Any], cost: costs.Cost | None, is_shallow: bool
) -> Callable[..., Any]:
    """A filter, test or function that is refused if it costs too much, and whose result is held."""
    passed = int(hasattr(function, "jinja_pass_arg"))  # Jinja's context comes first

    @wraps(function, updated=["__dict__"] * passed)
    def call(*arguments: Any, **keywords: Any) -> Any:
        given = tuple([reusable(each) for each in arguments[passed:]])
        keywords = {name: reusable(each) for name, each in keywords.items()}
        costs.check_call(cost, given, keywords, is_shallow)
        return made_whole(function(*arguments[:passed], *given, **keywords))

    return call


@cython.ccall
def _is_in(item: Any, items: Any) -> bool:
    """The operator `in`, which reads only the item if it is sought among a dict's keys."""
    if isinstance(items, str):
        spend(len(items))
    elif not isinstance(items, dict):
        items = read(reusable(items))
    return read(item) in items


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
