# cython: annotation_typing=False
# (or Cython would take `str` to mean no subclass of it)
"""Tells from its arguments how much an operation will make, where that can dwarf what it reads.

`'a'|center(3000000000)` reads next to nothing. A cost is a number of characters or items, which
must fit the limit on a value's size. An operation that is slow, and makes little, is priced by its
comparisons. Each function here takes the arguments of the operation that it prices.
"""

import re
from collections.abc import Callable, Mapping
from operator import length_hint
from string import Formatter
from typing import Any

import cython
from jinja2 import TemplateError

from tokenry.inputs.chat.limits import check_bits, check_size, read, spend, weight

Cost = Callable[..., float]

_COMPARISONS_PER_ITEM = 256
_COST_PER_CALL = 8  # of Python code for an item; the limit is 8 for each character of a chat
_NUMBER = re.compile(r"\d+")
_PERCENT_WIDTHS = re.compile(r"[%)]([-+ #\d.*]+)")


@cython.ccall
def check_call(
    cost: Cost | None,
    arguments: tuple[Any, ...],
    keywords: dict[str, Any],
    is_shallow: bool = False,
) -> None:
    """Refuse a call that would read or make too much.

    One that `is_shallow` does not look into the items of its first argument.
    """
    if is_shallow and arguments:
        spend(length_hint(arguments[0]))
    for value in (*arguments[is_shallow:], *keywords.values()):
        read(value)
    if cost:
        try:
            size = cost(*arguments, **keywords)
        except (TypeError, ValueError) as error:
            raise TemplateError(f"it gives a filter or method wrong arguments: {error}") from None
        check_size(size)
        spend(max(int(size), 0))


def check_operator(operator: str, left: Any, right: Any) -> None:
    """Refuse `*`, `**`, `%`, `-`, `/` or `//` if it would make too much."""
    if isinstance(left, int) and isinstance(right, int):
        check_bits(left.bit_length() * right if operator == "**" else 0)
        check_bits(max(left.bit_length(), right.bit_length()))
        spend(left.bit_length())
    elif operator == "*":
        for items, times in (left, right), (right, left):
            if isinstance(items, str | list | tuple) and isinstance(times, int):
                check_size(len(items) * times)
    elif operator == "%":
        check_call(_percent, (left, right), {})
    elif operator == "-" and (length_hint(left) or length_hint(right)):
        raise TemplateError("it subtracts what is not a number")


@cython.cfunc
def _length(value: Any) -> int:
    """The length of a value, as text."""
    return len(value) if isinstance(value, str) else weight(value)


def _count(value: Any) -> int:
    return abs(value) if isinstance(value, int) else 0


def _total(widths: str) -> float:
    """The sum of the numbers in a text. Unlike `int`, `float` reads any number of digits."""
    return sum(map(float, _NUMBER.findall(widths)))


def _padded(text: Any, width: Any = 80, *_: Any) -> int:
    return _count(width)


def _tabs(text: str, tabsize: Any = 8) -> int:
    return text.count("\t") * _count(tabsize)


def _indented(s: Any, width: Any = 4, first: Any = False, blank: Any = False) -> int:
    return (len(str(s).splitlines()) + 1) * (_count(width) or _length(width))


def _replaced(s: Any, old: Any, new: Any, count: Any = None) -> int:
    found = str(s).count(str(old))
    if hasattr(old, "__html__") or hasattr(s, "__html__"):  # escaping may make more matches
        found = _length(s) + 1
    return (min(found, count) if isinstance(count, int) and count >= 0 else found) * _length(new)


def _translated(text: str, table: Any) -> int:
    values = table.values() if isinstance(table, Mapping) else table
    return len(text) * max((len(value) for value in values if isinstance(value, str)), default=1)


def _joined(value: Any, d: Any = "", attribute: Any = None) -> float:
    return length_hint(value) * _length(d) + _looked_up(value, attribute=attribute)


def _looked_up(value: Any, /, *arguments: Any, **keywords: Any) -> int:
    """A path such as `a.b,c` is followed for each item."""
    paths = [each for each in (*arguments, *keywords.values()) if isinstance(each, str)]
    return length_hint(value) * sum(path.count(".") + path.count(",") for path in paths)


def _keyed(value: Any, /, *arguments: Any, **keywords: Any) -> int:
    """Jinja calls a function of its own for each item, or for each word of a text."""
    return _COST_PER_CALL * length_hint(value) + _looked_up(value, *arguments, **keywords)


def _searched(text: Any, /, *arguments: Any, **keywords: Any) -> float:
    """A search from the right, or for a set of characters, may compare each with each."""
    sought = [each for each in (*arguments, *keywords.values()) if isinstance(each, str)]
    return _length(text) * sum(map(len, sought)) / _COMPARISONS_PER_ITEM


def _hashed(value: Any = (), /, *arguments: Any, **keywords: Any) -> float:
    """Keys whose hashes collide are compared each with each. Those of strings never do."""
    count = length_hint(value)
    if not count or isinstance(value, str | dict) or all(isinstance(x, str) for x in value):
        return _looked_up(value, *arguments, **keywords)
    return count * weight(value) / _COMPARISONS_PER_ITEM + _looked_up(value, *arguments, **keywords)


def _summed(iterable: Any, attribute: Any = None, start: Any = 0) -> float:
    copied = length_hint(iterable) * weight([iterable, start]) * isinstance(start, list | tuple)
    return copied / _COMPARISONS_PER_ITEM + _looked_up(iterable, attribute)


def _wrapped(
    s: Any,
    width: Any = 79,
    break_long_words: Any = True,
    wrapstring: Any = None,
    break_on_hyphens: Any = True,
) -> float:
    """The rest of a long word is copied for each line."""
    lines = _length(s) / max(width, 1)
    return _length(s) * (_COST_PER_CALL + _length(wrapstring or "")) + lines * _length(s) / 4096


def _tags_stripped(value: Any) -> float:
    return str(value).count("<") * _length(value) / 1024


def _rounded(value: Any, precision: Any = 0, method: Any = "common") -> int:
    """Rounding up multiplies the value, whatever it is, by a power of ten."""
    check_bits(4 * _count(precision))
    return length_hint(value) * int(10 ** min(_count(precision), 18))


def _json(
    value: Any,
    ensure_ascii: Any = False,
    indent: Any = None,
    separators: Any = None,
    sort_keys: Any = False,
) -> int:
    """With any `indent`, even 0, each item is handed up through every level above it."""
    gap = _count(indent) or length_hint(indent) or int(indent is not None)
    gap += sum(map(_length, separators or ()))
    return weight(value, gap) if gap else 0


def _percent(text: Any, values: Any) -> float:
    """The widths, which `*` takes from the values, and a value again for each named field."""
    if not isinstance(text, str):
        return 0
    widths = " ".join(_PERCENT_WIDTHS.findall(text))
    size = _total(widths) + text.count("%(") * weight(values)
    if "*" in widths:
        size += sum(map(_count, values if isinstance(values, tuple) else [values]))
    return size


def _braces(text: str, /, *arguments: Any, **keywords: Any) -> float:
    """The widths, and the heaviest value again for each field that repeats a name."""
    fields = [
        (name, spec or "") for _, name, spec, _ in Formatter().parse(text) if name is not None
    ]
    if any("{" in spec for _, spec in fields):
        raise TemplateError("it nests fields in a format, which has no limit on its width")
    names = [re.split(r"[.\[]", name)[0] for name, _ in fields if name]
    repeats = len(names) - len({int(name) if name.isdecimal() else name for name in names})
    return _total(" ".join(spec for _, spec in fields)) + repeats * weight([arguments, keywords])


METHODS: dict[str, Cost] = {
    **dict.fromkeys(["center", "ljust", "rjust", "zfill"], _padded),
    **dict.fromkeys(["strip", "lstrip", "rstrip"], _searched),
    **dict.fromkeys(["rfind", "rindex", "rpartition", "rsplit"], _searched),
    **dict.fromkeys(["format", "format_map"], _braces),
    "expandtabs": _tabs,
    "join": lambda text, items: _joined(items, text),
    "replace": _replaced,
    "translate": _translated,
}
FILTERS: dict[str, Cost] = {
    **dict.fromkeys(["groupby", "max", "min", "sort", "title", "urlencode"], _keyed),
    **dict.fromkeys(["map", "reject", "rejectattr", "select", "selectattr"], _looked_up),
    "batch": lambda value, linecount, fill_with=None: _count(linecount) * (fill_with is not None),
    "center": lambda value, width=80: _count(width),
    "format": lambda value, /, *values, **named: _percent(str(value), named or values),
    "indent": _indented,
    "join": _joined,
    "pprint": lambda value: weight(value) ** 2 / 64,  # each line may be indented by a long key
    "replace": _replaced,
    "round": _rounded,
    "slice": lambda value, slices, fill_with=None: _count(slices),
    "striptags": _tags_stripped,
    "sum": _summed,
    "tojson": _json,
    "trim": _searched,
    "unique": _hashed,
    "wordwrap": _wrapped,
}
TESTS: dict[str, Cost] = {  # for a string, `%` formats
    "even": lambda value: _percent(value, 2),
    "odd": lambda value: _percent(value, 2),
    "divisibleby": lambda value, num: _percent(value, num),
}
FUNCTIONS: dict[str, Cost] = {
    **dict.fromkeys(["dict", "namespace"], _hashed),
    "strftime_now": lambda format: 1024 * len(format),  # a field may have a width
}
