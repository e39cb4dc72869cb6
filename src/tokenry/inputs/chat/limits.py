# cython: annotation_typing=False
# (or Cython would take `str` to mean no subclass of it)
"""Bounds the size of a template's values, the memory that they hold, and its time.

A template comes from a stranger, and nothing can stop one of Python's operations halfway. So each
is checked before it starts: what it reads has a `weight`, and what it makes has a size (`costs`).
Each is then short, and the `Budget` of the render adds up time and memory between them.
"""

from collections.abc import Iterator, MappingView
from contextvars import ContextVar
from functools import partial
from sys import getrefcount, getsizeof, maxsize
from time import thread_time
from typing import Any

import cython
from cython.cimports.cpython.contextvars import get_value
from cython.cimports.cpython.iterator import PyIter_Check
from jinja2 import TemplateError, UndefinedError
from jinja2.runtime import LoopContext, Undefined
from jinja2.utils import Cycler, Joiner, Namespace

# The limits for a short chat. `Budget._widen` raises the first four for a long one.
STEPS = 1_000_000  # turns of loops and calls of macros
SECONDS = 1.0  # of the thread's processor time, and more on a slow machine
SIZE = 1 << 20  # of one value, in characters or items
MEMORY = 1 << 26  # bytes, of all the values that the template holds at once
MAX_BITS = 1 << 16  # of a number
MAX_DEPTH = 500  # of lists and dicts in one another; far more would overflow the stack

_OPERATION = cython.declare(cython.Py_ssize_t, 64)  # the least work, counted in characters
_WORK_PER_CHECK = cython.declare(cython.Py_ssize_t, 1 << 15)
_MADE_PER_SWEEP = cython.declare(cython.Py_ssize_t, 1 << 20)
_WORK_PER_NODE = cython.declare(cython.Py_ssize_t, 4)  # of the syntax tree of a loop's body
_OTHER_WEIGHT = 32  # about what a float or a macro prints as
_USUAL_TURNS_PER_SECOND = 5e6  # of an empty loop, on a laptop
_TIMING_SECONDS = 0.03  # two ticks of Windows' clock

_current: ContextVar["Budget | None"] = ContextVar("budget", default=None)


class OutOfTime(TemplateError):
    """A template has run too long. Unlike its other errors, this says nothing of the chat."""


@cython.final
@cython.cclass
class Budget:
    """What one render has used. Inside its `with`, the functions below charge it."""

    _variables: Any
    _token: Any
    _held: list[Any]
    _steps = cython.declare(cython.longlong)
    _size = cython.declare(cython.Py_ssize_t)
    _memory = cython.declare(cython.longlong)
    _work = cython.declare(cython.Py_ssize_t)
    _made = cython.declare(cython.Py_ssize_t)
    _seconds = cython.declare(cython.double)
    _spent = cython.declare(cython.double)
    _longest = cython.declare(cython.double)
    _clock = cython.declare(cython.double)
    _slowness = cython.declare(cython.double)  # 0 until it is measured

    def __init__(self, variables: dict[str, Any], seconds: float = SECONDS) -> None:
        self._variables, self._held, self._clock = variables, [], -1
        self._steps, self._size, self._memory, self._seconds = STEPS, SIZE, MEMORY, seconds

    def __enter__(self) -> None:
        self._token = _current.set(self)

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    @cython.cfunc
    def _widen(self) -> bool:
        """Allow for the chat's length, or tell that this was done. Few renders need weigh it."""
        if self._variables is None:
            return False
        size = _weight(self._variables, maxsize, 0, 0)
        count, self._variables = len(self._variables.get("messages", ())), None
        steps = size + 4 * count**2  # a template may look through the chat for each message
        self._steps += steps
        self._seconds += steps / 1e6
        self._size += 8 * size + 1024 * count
        self._memory += 64 * size + 4096 * count
        return True

    @cython.cfunc
    @cython.locals(work=cython.Py_ssize_t)
    def _spend(self, work: int) -> None:
        self._work += _OPERATION + work
        if self._work > _WORK_PER_CHECK:
            self._work, now = 0, thread_time()
            stretch, self._clock = now - self._clock if self._clock >= 0 else 0, now
            # The longest stretch is free, as Python may have collected the whole program's garbage.
            self._spent, self._longest = self._spent + stretch, max(self._longest, stretch)
            if self._spent - self._longest > self._seconds:
                self._check_time()

    @cython.cfunc
    def _check_time(self) -> None:
        self._widen()
        self._slowness = self._slowness or slowness()
        if self._spent - self._longest > (seconds := self._seconds * self._slowness):
            raise OutOfTime(f"it runs past the limit of {seconds:.1f} seconds")

    @cython.cfunc
    def _check(self, size: Any) -> None:
        while size > self._size:
            if not self._widen():
                raise TemplateError(f"it needs a text or list past the limit of {self._size} items")

    @cython.cfunc
    def _sweep(self) -> None:
        """Let go of the values that nobody else refers to, and add up the sizes of the others."""
        values = [*{id(value): value for value in self._held}.values(), object()]
        self._held, self._made, alone, total = [], 0, 0, 0
        while values:  # from the last, so that a list goes before its items
            value = values.pop()
            references = getrefcount(value)
            alone = alone or references  # the count for the new object, which is surely unused
            if references > alone:
                self._held.append(value)
                total += getsizeof(value) + _OPERATION + 8 * _count_runs(value)
        self._held.reverse()
        self._made = -_OPERATION * len(self._held) // 2  # so that sweeps take linear time in all
        while total > self._memory:
            if not self._widen():
                raise TemplateError(
                    f"its values take memory past the limit of {self._memory} bytes"
                )


def slowness() -> float:
    """How many times as long as usual a template takes here, as under an emulator. At least 1."""
    start, turns = thread_time(), 0
    while (seconds := thread_time() - start) < _TIMING_SECONDS:
        turns += len(list(LoopContext(range(1000), Undefined)))
    return max(_USUAL_TURNS_PER_SECOND * seconds / max(turns, 1000), 1)


@cython.locals(nodes=cython.Py_ssize_t)
def step(value: Any, nodes: int) -> Any:
    """Count a turn of a loop or a call of a macro that has so many nodes. Give the value back."""
    budget = cython.cast(Budget, get_value(_current), typecheck=True)
    budget._steps -= 1
    if budget._steps < 0 and not budget._widen():
        raise OutOfTime(f"its loops and macros run past the limit of {STEPS} steps")
    budget._spend(_WORK_PER_NODE * max(nodes, 0))
    return value


@cython.ccall
def spend(work: int) -> None:
    """Count an operation on so many characters or items, and look at the clock now and then."""
    if (budget := get_value(_current)) is not None:
        cython.cast(Budget, budget)._spend(work)


@cython.ccall
def check_size(size: float) -> None:
    """Refuse a text or a list that is past the limit, before a template makes it."""
    if (budget := get_value(_current)) is not None:
        cython.cast(Budget, budget)._check(size)


@cython.ccall
def check_bits(bits: int) -> None:
    """Refuse a number that is past the limit."""
    if bits > MAX_BITS:
        raise TemplateError(f"it makes a number past the limit of {MAX_BITS} bits")


@cython.ccall
@cython.locals(size=cython.Py_ssize_t)
def hold(value: object, size: int) -> None:
    """Count a new value's memory for as long as the template has it."""
    if (current := get_value(_current)) is not None:
        budget = cython.cast(Budget, current)
        if size > budget._size:
            budget._check(size)
        budget._spend(size)
        budget._held.append(value)
        budget._made += _OPERATION + size
        if budget._made > _MADE_PER_SWEEP:
            budget._sweep()


@cython.ccall
def made(value: Any) -> Any:
    """Hold a value whose items, if it has any, are not new. Give it back."""
    if isinstance(value, (str, list, tuple, dict)):
        hold(value, len(value))
    elif isinstance(value, int) and (bits := value.bit_length()) > 64:
        check_bits(bits)
        hold(value, bits)
    elif isinstance(value, range):
        read(value)
    elif type(value) is Namespace:
        made(fields_of(value))
    elif type(value) is Cycler:
        made(value.items)
    return value


@cython.ccall
def made_whole(value: Any) -> Any:
    """Hold a value and its items, and give it back. An iterator is run to its end now."""
    if isinstance(value, (list, tuple)):
        for item in value:
            made(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            made(key)
            made(item)
    elif not isinstance(value, str) and is_lazy(value):
        return _Replay(value)
    return made(value)


@cython.ccall
def fields_of(namespace: Namespace) -> dict[str, Any]:
    """The dict in which one of Jinja's namespaces keeps its attributes."""
    return object.__getattribute__(namespace, "_Namespace__attrs")  # type: ignore[no-any-return]


@cython.ccall
def is_lazy(value: object) -> bool:
    """Tell whether a value is an iterator, other than a template's `loop`."""
    return bool(PyIter_Check(value)) and type(value) is not LoopContext


class _Replay:
    """An iterator's items, and then its error if it had one. They are made now, to be counted."""

    def __init__(self, iterator: Iterator[Any]) -> None:
        self._items: list[Any] = []
        self._failure: Exception | None = None
        try:
            for item in iterator:
                spend(0)
                self._items.append(made_whole(item) if type(item) is list else made(item))
        except (TypeError, ValueError, LookupError, UndefinedError) as error:
            self._failure = error.with_traceback(None)
        self._rest = iter(made(self._items))

    def __iter__(self) -> "_Replay":
        return self

    def __next__(self) -> Any:
        for item in self._rest:
            return item
        raise self._failure or StopIteration


@cython.ccall
def read(value: Any) -> Any:
    """Count an operation that may go through all of a value, such as `==`. Give the value back."""
    if isinstance(value, str):
        spend(len(value))
    else:
        weight(value)
    return value


@cython.ccall
def weight(value: object, indent: int = 0) -> int:
    """About how long a value is in print, if each item has `indent` for each level of its depth.

    It is refused past the limit. A part counts each time it occurs: after forty rounds of
    `x = [x, x]`, a list takes a few kilobytes of memory and terabytes to print.
    """
    if (current := get_value(_current)) is None:
        return 0
    budget = cython.cast(Budget, current)
    if indent:
        budget._check(indent)
    size = _weight(value, budget._size, indent, 0)
    if size > budget._size:
        budget._widen()
        size = _weight(value, budget._size, indent, 0)
        budget._check(size)
    budget._spend(size)
    return size


@cython.cfunc
@cython.locals(room=cython.longlong, indent=cython.longlong, depth=cython.int, size=cython.longlong)
def _weight(value: Any, room: int, indent: int, depth: int) -> int:
    """The weight, or any number past `room` as soon as it is known not to fit."""
    if isinstance(value, str):
        return len(value) + _count_runs(value)
    if isinstance(value, int):
        check_bits(bits := value.bit_length())
        return bits // 3
    if depth > MAX_DEPTH:
        raise TemplateError(f"it nests lists or dicts past the limit of {MAX_DEPTH} levels")
    size = 2
    for item in _parts(value):
        size += 2 + indent * (depth + 1) + _weight(item, room - size, indent, depth + 1)
        if size > room:
            break
    return size if size > 2 or isinstance(value, (list, tuple, dict)) else _OTHER_WEIGHT


@cython.cfunc
def _parts(value: Any) -> Any:
    """All that a template can reach from a value."""
    if isinstance(value, (list, tuple, range)):
        return value
    if isinstance(value, dict):
        return [*value, *value.values()]
    if value is None or isinstance(value, float):
        return ()
    if type(value) is Namespace:
        return [fields_of(value)]
    if type(value) in (Cycler, Joiner, LoopContext):
        return [vars(value)]
    if type(value) is _Replay:
        return value._items
    if type(value) is partial:  # a string's method
        return value.args
    return value if isinstance(value, MappingView) else ()


@cython.cfunc
def _count_runs(value: Any) -> int:
    return len(getattr(value, "_runs", ())) if type(value) is not str else 0
