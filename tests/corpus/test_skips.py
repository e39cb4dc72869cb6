"""Skipped records are all kept, in very little memory."""

import pickle
import warnings

from tokenry.corpus import Skipped
from tokenry.corpus.skips import Skips, warn_skipped
from tokenry.errors import Option


def test_each_record_takes_under_a_byte():
    advice = "; set ", Option("encoding", "utf-16")
    records = [Skipped("a\udcff", 3 * n + n % 2, f"reason {n % 5}", advice) for n in range(50_000)]
    skips = Skips()
    skips.extend(records)
    assert list(skips) == records
    assert len(pickle.dumps(skips)) < len(skips) == 50_000


def test_warning_of_a_record_keeps_nothing():
    with warnings.catch_warnings(record=True, action="default") as caught:
        warn_skipped([Skipped("a", 1, "why")] * 2)
    assert [str(each.message) for each in caught] == ["skipped 'a', line 1: why"] * 2
