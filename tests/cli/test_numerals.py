"""Ids as decimal text, against Python's own `str` and `int`."""

import json
from array import array
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenry import FormatError
from tokenry.cli.numerals import RowReader, write_rows

LIMIT = 1 << 31
IDS = st.integers(1, 10).flatmap(lambda digits: st.integers(0, min(10**digits, LIMIT - 1)))
ROWS = st.lists(st.lists(IDS, max_size=8), min_size=1, max_size=5)


def read(text, size=1000, limit=LIMIT):
    ids, ends = [], [0]
    parts = (text[start : start + size] for start in range(0, len(text), size))
    for found, found_ends in RowReader(limit).read(parts):
        ends += [len(ids) + end for end in found_ends]
        ids += found
    assert ends[-1] == len(ids)
    return [ids[start:end] for start, end in pairwise(ends)]


def as_lines(rows):
    return "\n".join(" ".join(map(str, row)) for row in rows)


@given(ROWS)
def test_rows_are_written_as_python_writes_them(rows):
    ids = array("i", [id for row in rows for id in row])
    bounds = array("q", accumulate(map(len, rows), initial=0))
    assert write_rows(ids.tobytes(), bounds.tobytes(), ord(" "), b"\n").decode() == as_lines(rows)


@given(ROWS, st.integers(1, 60))
def test_rows_are_read_wherever_the_parts_end(rows, size):
    assert read(as_lines(rows), size) == list(filter(None, rows))
    assert read("\r\n".join(map(json.dumps, rows)), size) == rows
    assert read(json.dumps(rows, indent=2), size) == rows


@given(st.text("0123456789 ,[]\n-/:é"))
def test_any_text_is_read_alike_whole_and_by_characters(text):
    def outcome(size):
        try:
            return read(text, size)
        except FormatError:
            return None

    assert outcome(1) == outcome(1000)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1\n2 x3 4", "line 2: 'x3' is not an id"),
        ("1.5", "'1.5' is not an id"),
        ("5 -100", "the id -100 is not in the vocabulary"),
        ("999 1000", "the id 1000 is not in the vocabulary"),
        (str(2**64 + 1), "is not in the vocabulary"),
        ('{"ids": [1]}', "is not an id"),
        ("[1, 2", "never closed"),
        ("1]", "brackets"),
        ("[1, [2]]", "brackets"),
        ("[[1], 2]", "brackets"),
        ("[[[1]]]", "brackets"),
    ],
)
def test_what_is_not_rows_of_ids_is_named(text, words):
    with pytest.raises(FormatError, match=words):
        read(text, limit=1000)
