"""What the formats share: a record's text, or what is wrong with it."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import TypeVar

from tokenry.corpus.items import BLOCK, MAX_RECORD, Block, Skipped
from tokenry.corpus.slices import undecodable

T = TypeVar("T")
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


def text_of(record: object, field: str) -> str | ValueError:
    """A record is a mapping with the field, or the text itself."""
    if isinstance(record, str):
        return record
    if not isinstance(record, dict):
        return ValueError(f"the record is {_kind(record)}, not an object; check --input-format")
    if field not in record:
        return ValueError(missing(field, record))
    if isinstance(text := record[field], str):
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


def in_blocks(name: str, records: Iterable[Record]) -> Iterator[Block]:
    for run in runs(((record, _weight(record[1])) for record in records), BLOCK):
        yield Block.of(name, run)


def _weight(text: str | ValueError) -> int:
    return 64 + (len(text) if isinstance(text, str) else 0)


def runs(weighted: Iterable[tuple[T, int]], size: int) -> Iterator[list[T]]:
    """Consecutive items, in lists that end once they weigh `size`."""
    run: list[T] = []
    total = 0
    for item, weight in weighted:
        run.append(item)
        total += weight
        if total >= size:
            yield run
            run, total = [], 0
    if run:
        yield run


def whole_lines(name: str, blocks: Iterable[bytes]) -> Iterator[tuple[int, list[bytes]]]:
    """Each block's lines, with their ends, and the number of the first."""
    held: list[bytes] = []
    number = 1
    for block in blocks:
        lines = BytesIO(block).readlines()
        rest = lines.pop() if lines and not lines[-1].endswith(b"\n") else b""
        if lines:
            lines[0], held = b"".join([*held, lines[0]]), []
            yield number, lines
            number += len(lines)
        held.append(rest)
        if sum(map(len, held)) > MAX_RECORD:
            raise BadRecord(Skipped(name, number, TOO_LONG))
    if last := b"".join(held):
        yield number, [last]
