"""Packing merges."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenry.errors import FormatError
from tokenry.spec import merges
from tokenry.spec.merges import pack_by_id, pack_pairs, pack_ranked
from tokenry.spec.models import tokens_by_id

IDS = {"a": 0, "b": 1, "ab": 2, "##b": 3, "abb": 5}


def unpack(packed):
    return list(struct.iter_unpack("4I", packed))


def test_pairs_and_strings_take_ranks_in_order():
    packed = pack_pairs(IDS, [("a", "b"), "ab b"], first_rank=7)
    assert unpack(packed) == [(0, 1, 2, 7), (2, 1, 5, 8)]


def test_the_right_token_loses_its_prefix():
    assert unpack(pack_pairs(IDS, ["a ##b"], prefix="##")) == [(0, 3, 2, 0)]


@pytest.mark.parametrize(
    ("pair", "message"),
    [("a x", "merge 2, 'a x'.*'x'"), ("b a", "merge 2.*'ba'"), ("a b c", "merge 2.*not a pair")],
)
def test_a_bad_merge_is_named(pair, message):
    with pytest.raises(FormatError, match=message):
        pack_pairs(IDS, ["a b", pair])


@given(st.lists(st.text("aé語😀", max_size=4), unique=True, max_size=40))
def test_ranked_tokens_merge_from_every_two_that_spell_them(tokens):
    ids = {token: id for id, token in enumerate(tokens)}
    ranks = {token: id // 2 for token, id in ids.items() if id % 3}
    expected = [
        (ids[a], ids[b], ids[a + b], ranks[a + b])
        for a in ids
        for b in ids
        if a and b and a + b in ranks
    ]
    assert sorted(unpack(pack_ranked(tokens_by_id(ids), ranks))) == sorted(expected)


def test_a_huge_token_is_split_only_where_both_halves_are_tokens():
    ids = {"a": 0, "a" * 1_000_000: 1, "a" * 2_000_000: 2}
    assert unpack(pack_ranked(tokens_by_id(ids), ids)) == [(1, 1, 2, 2)]


@pytest.mark.parametrize(
    ("ids", "ranks"), [(IDS, {"x": 0}), (IDS, {"ab": -1}), (IDS, {"ab": 2**31}), ({"a": -1}, {})]
)
def test_ranked_tokens_need_ids_and_ranks_in_range(ids, ranks):
    with pytest.raises(FormatError):
        pack_ranked(tokens_by_id(ids), ranks)


def test_tokens_with_too_many_cuts_are_refused(monkeypatch):
    tokens = tuple("a" * size for size in range(1, 101))
    assert len(unpack(pack_by_id(tokens))) == 99 * 100 // 2
    monkeypatch.setattr(merges, "MAX_EFFORT", 100_000)
    with pytest.raises(FormatError, match="too many ways"):
        pack_by_id(tokens)
