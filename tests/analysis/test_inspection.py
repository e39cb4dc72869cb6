import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import models

import tokenry
from tokenry.analysis.faults import Fault


def test_a_code_point_is_shown_in_each_encoding():
    tilde, emoji = (grapheme.code_points[0] for grapheme in tokenry.inspect("ñ😀").graphemes)
    assert (tilde.code, tilde.utf8, tilde.script) == ("U+00F1", "C3 B1", "Latin")
    assert (emoji.name, emoji.utf16, emoji.utf32) == ("GRINNING FACE", "D83D DE00", "0001F600")


def test_both_ways_to_type_an_accent_are_equal_under_nfc():
    one, two = tokenry.inspect("\xe9e\u0301").graphemes
    assert (len(one.code_points), len(two.code_points), two.start) == (1, 2, 2)
    assert one.normal_forms == two.normal_forms
    assert (two.normal_forms["NFC"], one.normal_forms["NFD"]) == ("\xe9", "e\u0301")


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ("C3 A9 A9", Fault(2, 3, "A9", "a stray continuation byte")),
        ("E2 82 41", Fault(0, 2, "E2 82", "a character that is cut short")),
        ("41 C0 AF", Fault(1, 3, "C0 AF", "an overlong form")),
        ("ED A0 80", Fault(0, 3, "ED A0 80", "a surrogate")),
        ("F4 90 80 80", Fault(0, 4, "F4 90 80 80", "past U+10FFFF")),
    ],
)
def test_invalid_bytes_are_located_and_explained(data, fault):
    assert tokenry.inspect(bytes.fromhex(data)).faults == [fault]


@given(st.binary(max_size=30))
def test_graphemes_and_faults_account_for_every_byte(data):
    found = tokenry.inspect(data)
    assert "".join(g.text for g in found.graphemes) == data.decode(errors="ignore")
    assert sum(f.end - f.start for f in found.faults) == found.invalid_bytes
    assert all(data.startswith(g.text.encode(), g.start) for g in found.graphemes)


@given(st.binary(max_size=12), st.integers(1, 4))
def test_a_limit_shortens_the_lists_and_not_the_totals(data, limit):
    found, whole = tokenry.inspect(data, limit=limit), tokenry.inspect(data)
    text = data.decode(errors="ignore")
    assert (found.bytes, found.code_points) == (len(data), len(text))
    assert "".join(grapheme.text for grapheme in found.graphemes) == text[:limit]
    assert found.faults == whole.faults[:limit]
    assert found.complete == (len(text) <= limit and len(whole.faults) <= limit)


def test_a_large_file_is_searched_whole_and_keeps_its_mark(tmp_path):
    (tmp_path / "big.txt").write_bytes("\ufeff\r\n".encode() + "த".encode() * 10**6 + b"\xff")
    found = tokenry.inspect(tmp_path / "big.txt", limit=4)
    assert [grapheme.text for grapheme in found.graphemes] == ["\ufeff", "\r\n", "த"]
    assert ([fault.start for fault in found.faults], found.complete) == ([3_000_005], False)


def test_only_bytes_that_utf8_forbids_are_out_of_gpt2s_reach(gpt2):
    found = tokenry.audit(gpt2)
    assert {int(entry.bytes, 16) for entry in found.unreachable} == {0xC0, 0xC1, *range(0xF5, 256)}
    straddling = {entry.bytes for entry in found.straddling}
    assert "20 E2 80" in straddling
    assert "E2 80" in {entry.bytes for entry in found.invalid_utf8} - straddling
    assert sum(found.scripts.values()) == 50_256


def test_a_token_that_merges_or_the_splitter_forestall_is_unreachable(saved):
    vocabulary = {token: id for id, token in enumerate(["a", "b", "c", "ab", "bc", "abc", "a b"])}
    tokenizer = saved(models.BPE(vocabulary, [("b", "c"), ("a", "b"), ("ab", "c")]))
    assert [entry.token for entry in tokenry.audit(tokenizer).unreachable] == ["abc", "a b"]


def test_berts_placeholders_are_unreachable_and_its_endings_are_not(bert):
    unreachable = {entry.token for entry in tokenry.audit(bert).unreachable}
    assert {"[unused0]", "##!"} <= unreachable
    assert not {"##ing", "##s", "##ization", "the"} & unreachable
