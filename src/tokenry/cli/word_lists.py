"""Reads the lists of words that options name, such as `--multiwords` and `--abbreviations`."""

import re
from itertools import filterfalse

_FIGURE = re.compile(r"-?[0-9.]+")


def entries(path: str | None) -> list[str] | None:
    """Return the entries of a file that has one on each line, however its lines end."""
    if path is None:
        return None
    from io import StringIO
    from pathlib import Path

    from tokenry.corpus import Reading, documents

    files = documents(Path(path), Reading(format="text"))
    return [_entry(line) for file in files for line in StringIO(file.text, newline=None)]


def _entry(line: str) -> str:
    """Return a line's first column that is no number, so that `ngrams` output can be used."""
    columns = line.strip().split("\t")
    return next(filterfalse(_FIGURE.fullmatch, columns), columns[-1]).strip()
