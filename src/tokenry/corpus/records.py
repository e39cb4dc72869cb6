"""What the formats share: a record's text, or what is wrong with it."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from tokenry.corpus.items import MAX_RECORD, Reading, Skipped
from tokenry.corpus.slices import undecodable

Record = tuple[int, str | ValueError]

TOO_LONG = (
    f"a record is longer than the limit of {MAX_RECORD >> 20} MB; "
    "check that the file has the format that its name or --input-format says"
)


class BadRecord(Exception):
    """A fault that cannot be skipped, since the next record cannot be found."""

    def __init__(self, fault: Skipped) -> None:
        self.fault = fault


def decoded(data: bytes, line: int) -> Record:
    try:
        return line, data.decode()
    except UnicodeDecodeError as error:
        return line + data.count(b"\n", 0, error.start), ValueError(undecodable(error))


def text_of(record: object, reading: Reading) -> Any:
    """A record is a mapping with the field, or the text itself. A fault is a ValueError."""
    field = reading.field
    if isinstance(record, str):
        return record
    if not isinstance(record, dict):
        return ValueError(f"the record is {_kind(record)}, not an object; check --input-format")
    if field not in record:
        return ValueError(missing(field, record))
    if isinstance(text := record[field], reading.kinds):
        return text
    return ValueError(f"the field {field!r} is {_kind(text)}, not text; {found(record)}")


def missing(field: str, fields: Iterable[str]) -> str:
    return f"there is no field {field!r}; {found(fields)}"


def found(fields: Iterable[str]) -> str:
    names = [repr(name[:60]) for name in fields] or ["none"]
    more = ", ..." if len(names) > 20 else ""
    return f"the fields are {', '.join(names[:20])}{more} (choose with --field)"


def _kind(value: object) -> str:
    kinds = {type(None): "null", list: "a list", dict: "an object", bool: "a boolean"}
    return kinds.get(type(value), "a number")


def extended(held: bytes, blocks: Iterator[bytes]) -> tuple[bytes, bool]:
    """`held` with a block or more, and whether the input has ended.

    It grows by half at least, so that what waits for its end is searched only a few times.
    """
    parts, wanted = [held], len(held) // 2
    for block in blocks:
        parts.append(block)
        if (wanted := wanted - len(block)) <= 0:
            return b"".join(parts), False
    return b"".join(parts), True


def whole_lines(name: str, blocks: Iterable[bytes]) -> Iterator[tuple[int, list[bytes]]]:
    """Each block's lines, with their ends, and the number of the first."""
    held: list[bytes] = []
    number = 1
    for block in blocks:
        lines = BytesIO(block).readlines()
        rest = lines.pop() if lines and not lines[-1].endswith(b"\n") else b""
        held.append(lines[0] if lines else rest)
        if sum(map(len, held)) > MAX_RECORD:
            raise BadRecord(Skipped(name, number, TOO_LONG))
        if lines:
            lines[0], held = b"".join(held), [rest]
            yield number, lines
            number += len(lines)
    if last := b"".join(held):
        yield number, [last]
