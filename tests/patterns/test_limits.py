"""Malformed, huge and runaway patterns end in a clear error or still work."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tokenry.errors import EncodeError, FormatError
from tokenry.patterns import Backtracker, backtracker, compile_pattern
from tokenry.spec.patterns import Pattern

SYNTAX = [*"()[]{}|?*+^$.\\-&:,<>=!#'019apxukiPb \0é\ud800", "(?", "[[:", r"\p{", r"\x{", r"\xc3"]


@pytest.mark.parametrize("dialect", ["oniguruma", "tiktoken"])
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("(a", r"closing '\)' is missing"),
        ("a)", "closes no group"),
        ("[a", "closing ']' is missing"),
        ("a\\", "after a backslash"),
        ("*a", "nothing to repeat"),
        ("[z-a]", "backwards"),
        ("a{2,1}", "backwards"),
        (r"[\w-a]", "starts with a class"),
        (r"\p{Klingon}", "'Klingon' is unknown"),
        (r"\x{110000}", "past the last code point"),
        (r"\G", "not supported"),
        (r"(a)\2", "no group 2"),
        ("(?(1)a|b)", "kind of group"),
        ("(?z)a", "option"),
        pytest.param("(" * 5000, "nested", id="deep groups"),
        pytest.param("[" * 5000, "nested", id="deep classes"),
        pytest.param("a" + "*" * 5000, "too many quantifiers", id="stacked"),
        pytest.param(r"[\p{L}]" * 2000, "more than 500,000 ranges", id="classes"),
        pytest.param("a" * 20_001, "longer than 20,000", id="long"),
        pytest.param("a{" + "9" * 5000 + "}", "above 100,000", id="count"),
        ("((a{1000}){1000}){1000}", "more than 200,000 parts"),
        pytest.param("(" * 40 + "a*" + ")+" * 40, "more than 200,000 parts", id="nested loops"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_cause(source, cause, dialect):
    with pytest.raises(FormatError, match=cause):
        compile_pattern(Pattern(source, dialect))


def test_a_quantifier_that_oniguruma_moves_into_a_group_is_refused():
    with pytest.raises(FormatError, match="after a group"):
        compile_pattern(Pattern("(?:ab){1}?"))


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from(SYNTAX), max_size=10).map("".join),
    st.sampled_from(["oniguruma", "tiktoken", "literal"]),
)
def test_any_source_compiles_or_is_a_format_error(spans, source, dialect):
    with suppress(FormatError):
        found = spans(compile_pattern(Pattern(source, dialect)), "a b")
        assert found == sorted(found)


def test_the_deepest_pattern_allowed_works(spans):
    source = "(a|b" * 40 + "c" + ")?+" * 40
    assert spans(compile_pattern(Pattern(source)), "ba") == [(0, 2)]


def test_a_pattern_with_too_many_states_backtracks():
    matcher = compile_pattern(Pattern("[ab]*a[ab]{20}"))
    assert isinstance(matcher, Backtracker)
    assert matcher.spans("ba" + "b" * 25) == [(0, 22)]


def test_runaway_backtracking_is_an_error(monkeypatch):
    monkeypatch.setattr(backtracker, "BASE_SECONDS", 0.05)
    with pytest.raises(EncodeError, match="backtracks too much"):
        compile_pattern(Pattern(r"(a|aa)+\1[bc]")).spans("a" * 100)
