"""The JSON objects that describe steps: flattening their sequences and typing their fields."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec

from tokenry.errors import FormatError
from tokenry.spec.base import MAX_STEPS, require

Node = dict[str, Any]
T = TypeVar("T")

MAX_NESTING = 32


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Name the part of the file in whatever is wrong with it."""
    try:
        yield
    except (msgspec.ValidationError, FormatError) as error:
        raise FormatError(f"{place}: {error}") from None


def flatten(node: Node | None, members: str, depth: int = 0) -> list[Node]:
    """The steps of a stage in order. `members` is the field in which a Sequence lists its own."""
    if node is None:
        return []
    if node.get("type", "Sequence" if members in node else None) != "Sequence":
        return [node]
    require(depth < MAX_NESTING, f"sequences are nested past the limit of {MAX_NESTING}")
    steps = [s for n in field(node, members, list[Node]) for s in flatten(n, members, depth + 1)]
    require(len(steps) <= MAX_STEPS, f"{len(steps)} steps are past the limit of {MAX_STEPS}")
    return steps


def field(node: Node, name: str, kind: type[T]) -> T:
    require(name in node, f"the field `{name}` is missing")
    with inside(name):
        return msgspec.convert(node[name], kind)


def type_of(node: Node, telltales: Mapping[str, str]) -> str:
    """Older files give some steps no `type`; `telltales` maps a field to the type that has it."""
    implied = next((name for key, name in telltales.items() if key in node), None)
    return implied if implied and "type" not in node else field(node, "type", str)


def unsupported(name: str) -> FormatError:
    return FormatError(f"the type {name!r:.80} is not supported")


def sequence(steps: list[Node], members: str) -> Node:
    """The inverse of `flatten`."""
    return steps[0] if len(steps) == 1 else {"type": "Sequence", members: steps}
