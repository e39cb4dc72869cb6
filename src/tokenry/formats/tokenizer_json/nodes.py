"""Helpers for nodes, the JSON objects that each describe one step or a Sequence of steps."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from tokenry.errors import FormatError
from tokenry.formats.finding.files import inside
from tokenry.spec.base import MAX_STEPS, require

Node = dict[str, Any]
T = TypeVar("T")

MAX_NESTING = 32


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
    """The value of a field that a node must have, checked against a type."""
    require(name in node, f"the field `{name}` is missing")
    with inside(name):
        return msgspec.convert(node[name], kind)


def type_of(node: Node, type_by_field: Mapping[str, str]) -> str:
    """A node's type. Older files omit some, and `type_by_field` then tells it from a field."""
    implied = next((name for key, name in type_by_field.items() if key in node), None)
    return implied if implied and "type" not in node else field(node, "type", str)


def unsupported(name: str) -> FormatError:
    """The error for a step or a model of a type that we do not know."""
    return FormatError(f"the type {name!r:.80} is not supported")


def sequence(steps: list[Node], members: str) -> Node:
    """One node for the steps of a stage, which undoes `flatten`."""
    return steps[0] if len(steps) == 1 else {"type": "Sequence", members: steps}
