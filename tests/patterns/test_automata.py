"""Automata agree with backtracking engines on random patterns, and are as small as can be."""

import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tokenry.patterns import Automaton, Backtracker, compile_pattern
from tokenry.spec.patterns import Pattern

SETS = st.sampled_from(["a", "b", "c", " ", "[ab]", "[^a]", ".", r"\s", r"\S"])
COUNTS = st.sampled_from(["?", "*", "+", "{1,2}", "{0,2}", "{2,}"])
LOOKS = st.sampled_from(["(?!a)", "(?=[ab])", r"(?!\S)", r"(?=b|\z)", r"\z"])
REPEATS = st.builds("{}{}{}".format, SETS, COUNTS, st.sampled_from(["", "?", "+"]))
ITEMS = SETS | REPEATS | st.builds("{}{}".format, SETS | REPEATS, LOOKS)
SOURCES = st.recursive(
    ITEMS,
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("(?:{}|{})".format, inner, inner)
        | st.builds("(?:{}{}){}{}".format, SETS, inner, COUNTS, st.sampled_from(["", "?"]))
    ),
    max_leaves=6,
)
TEXTS = st.lists(st.text("aabbc \n", max_size=10), min_size=5, max_size=5)


def rows(source):
    automaton = compile_pattern(Pattern(source, "tiktoken"))
    table, width = automaton.table.tolist(), automaton.width
    return automaton, [table[at : at + width] for at in range(0, len(table), width)]


@settings(max_examples=300)
@given(SOURCES, TEXTS)
def test_automaton_agrees_with_regex(pieces, source, texts):
    automaton = compile_pattern(Pattern(source, "tiktoken"))
    assume(isinstance(automaton, Automaton))
    # The lookahead stops `regex` from trying for a longer match after an empty one.
    reference = regex.compile(rf"(?=({source}))(?:\1)".replace(r"\z", r"\Z"))
    for text in texts:
        assert pieces(automaton, text) == [match for match in reference.findall(text) if match]


@settings(max_examples=300)
@given(SOURCES, TEXTS)
def test_random_patterns_agree_with_tokenizers(pieces, oniguruma_pieces, source, texts):
    matcher = compile_pattern(Pattern(source))
    for text in texts:
        assert pieces(matcher, text) == oniguruma_pieces(source, text)


@given(SOURCES, TEXTS)
def test_random_patterns_agree_with_tiktoken(pieces, tiktoken_pieces, source, texts):
    source = f"[^c]{source}"  # tiktoken cannot take an empty match
    matcher = compile_pattern(Pattern(source, "tiktoken"))
    for text in texts:
        assert pieces(matcher, text) == tiktoken_pieces(source, text)


@given(SOURCES, TEXTS)
def test_backtracker_and_automaton_agree_on_empty_matches_too(spans, source, texts):
    plain = compile_pattern(Pattern(source, "tiktoken"))
    backtracker = compile_pattern(Pattern(f"(?<!x){source}", "tiktoken"))
    assert isinstance(backtracker, Backtracker)
    for text in texts:
        assert spans(plain, text) == backtracker.spans(text)


def test_the_textbook_pattern_has_its_four_states():
    _, table = rows("(?:a|b)*abb")
    assert len(table) == 1 + 4
    assert not any(table[0])


@pytest.mark.parametrize("source", ["ab(?=c)d|a", "a|ab", "ab++b|a", "a+?b??"])
def test_a_character_that_no_match_can_include_leads_to_the_dead_state(source):
    automaton, table = rows(source)
    after_a = table[1][automaton.classes[ord("a")]] >> 1
    assert table[after_a] == [1] * automaton.width


def test_a_pattern_that_never_matches_keeps_its_start_state():
    assert rows(r"a\zb")[1] == [[0, 0], [0, 0]]
