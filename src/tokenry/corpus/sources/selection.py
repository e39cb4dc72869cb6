"""Choosing the data among the files of a folder or a glob.

A dataset comes with a README, a licence, checksums and the marks of the job that wrote it. These
are passed over, and named in a warning. What cannot be told from data is an error.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tokenry.corpus.sources.identity import File
from tokenry.corpus.sources.listing import Entry
from tokenry.corpus.sources.naming import LEFTOVERS, MANIFEST, SHARD, SKIPPED_LIST, naming
from tokenry.errors import FormatError, Option
from tokenry.urls import public

# Files and folders that are never data, whatever lies beside them.
_BY_PRODUCT = re.compile(
    r"_SUCCESS|_temporary|_(?:started|committed)_\w+|_(?:common_|spark_)?metadata"
    r"|__MACOSX|Thumbs\.db|[dD]esktop\.ini|.*_\$folder\$"
)
# Text that tells of the records beside it. In a folder of plain text it is a document too.
_NOTES = re.compile(
    r"(?:read_?me|licen[cs]es?|copying|copyright|notice|citation|authors|change(?:log|s)"
    r"|data_?(?:set_?)?(?:card|sheet)|(?:md5|sha\d+|check)sums?)(?:[-_.].*)?"
    r"|.*\.(?:md5|sha\d+|crc)(?:sum)?|_.*",
    re.IGNORECASE,
)
# JSON that describes a dataset, and what `datasets` has cached beside the records of one.
_DESCRIPTION = re.compile(
    r"(?:dataset[-_](?:infos?|dict|metadata)|datapackage|croissant|manifest|metadata|state|_.*)"
    r"\.json|cache-[0-9a-f]{16}(?:_\d+_of_\d+)?\.arrow",
    re.IGNORECASE,
)
_LEFTOVER = re.compile(rf".*(?:~|\.(?:{'|'.join(LEFTOVERS)}))", re.IGNORECASE)
_BESIDE_SHARDS = (MANIFEST, SKIPPED_LIST)


class Selection(NamedTuple):
    """The files to read, and what lay among them but is not data."""

    files: list[File]
    passed_over: list[str]  # the names of files, or of whole folders


def select(name: str, entries: list[Entry], format: str | None) -> Selection:
    """Choose among the files of the folder or glob `name`. `format` is the user's, if any."""
    selection = without_extras(entries, format)
    if format is None:
        _refuse_mix(name, selection.files)
    return selection


def without_extras(entries: list[Entry], format: str | None) -> Selection:
    """Divide the entries into the data and what comes with it."""
    if format != "text":
        _refuse_delta_table(entries)
    extras = _own_output(entries) | {
        entry.file.name: extra
        for entry in entries
        if (extra := entry.file.name if entry.unwanted else _by_product(entry))
    }
    rest = [entry for entry in entries if entry.file.name not in extras]
    if format != "text" and (format or any(_holds_records(entry.file) for entry in rest)):
        companions = {entry.file.name: extra for entry in rest if (extra := _companion(entry))}
        data = [entry.file for entry in rest if entry.file.name not in companions]
        if any(format or _holds_records(file) for file in data):
            extras |= companions
    files = [entry.file for entry in entries if entry.file.name not in extras]
    return Selection(files, sorted(set(extras.values())))


def _holds_records(file: File) -> bool:
    return naming(file.name).format not in (None, "text", "archive")


def _own_output(entries: list[Entry]) -> dict[str, str]:
    """Map each shard that Tokenry wrote, and each manifest beside one, to a name for a warning."""
    own = {}
    for entry in entries:
        folder, slash, name = entry.file.name.rpartition("/")
        if shard := SHARD.fullmatch(name):
            own[entry.file.name] = f"{folder}{slash}{shard[1]}-*"
            own |= {folder + slash + each: folder + slash + each for each in _BESIDE_SHARDS}
    return {entry.file.name: own[entry.file.name] for entry in entries if entry.file.name in own}


def _by_product(entry: Entry) -> str | None:
    """Return the name of the by-product that the entry is, or lies in."""
    if "/" not in entry.below:
        return entry.file.name if _BY_PRODUCT.fullmatch(entry.below) else None
    return _first_part(entry, map(_BY_PRODUCT.fullmatch, entry.below.split("/")))


def _companion(entry: Entry) -> str | None:
    """Return the name of the file or folder that only goes with the records, if the entry is one.

    As in Spark and Arrow, a folder that starts with `_` holds no data, unless it is a partition.
    """
    *folders, name = entry.below.split("/")
    pattern = _DESCRIPTION if _holds_records(entry.file) else _NOTES
    is_extra = pattern.fullmatch(name) or _LEFTOVER.fullmatch(name)
    return _first_part(entry, [*(f.startswith("_") and "=" not in f for f in folders), is_extra])


def _first_part(entry: Entry, marks: Iterable[object]) -> str | None:
    """Return the entry's name up to the first part of `below` whose mark is true."""
    for index, mark in enumerate(marks):
        if mark:
            inside = "/".join(entry.below.split("/")[index + 1 :])
            return entry.file.name.removesuffix(inside)
    return None


def _refuse_mix(name: str, files: list[File]) -> None:
    records = next(filter(_holds_records, files), None)
    other = records and next((file for file in files if not _holds_records(file)), None)
    if records and other:
        raise FormatError(
            f"{public(name)!r} holds both records, such as {records.name!r}, and other files, such "
            f"as {other.name!r}; name the ones to read, as with a glob, or give ",
            Option("input_format", "..."),
            " to read all of them alike",
        )


def _refuse_delta_table(entries: list[Entry]) -> None:
    for log in (entry.file.name for entry in entries if "_delta_log/" in entry.below):
        raise FormatError(
            f"{log!r} shows a Delta table, whose files include rows that were deleted or "
            "replaced; export the table as Parquet, or name its current files"
        )
