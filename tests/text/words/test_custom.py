"""A user's pattern matches as it does on `regex`, whether or not an automaton runs it."""

import random
import re

import pytest
import regex

from tokenry import ArgumentError, word_spans, word_tokens, words

SPELLED = r"""
    a b é - . \. \- \w \W \d \s \S \n \p{L} \P{Lu} \u00e9 \< \h \b ^ $ & ~ ] } # ,
    [ab] [^a\s] [a-é] [\w-] [-a] [\w-a] [a&&b] [a--b] [+--] [[a] []a] [\]] [a^] [\b]
    ( ( (?: (?= (?! (?<= (?i) ) ) ) | | * + + ? *? ++ {2} {1,2} {,2} {1,2}+ {
"""
PARTS = [*SPELLED.split(), " "]
TEXT = "ab aab,b-a A.é\u0301 ² ٣1\n\x1c\x85_ a&b~]}<h\b [a^ {2} #\u200d, ba+\r\n"


def test_random_patterns_match_as_on_regex():
    chance, compared = random.Random(0), 0
    for _ in range(600):
        pattern = "".join(chance.choices(PARTS, k=chance.randint(1, 4)))
        try:
            matches = regex.finditer(pattern, TEXT, regex.M | regex.S)
        except regex.error:
            with pytest.raises(ArgumentError):
                words(TEXT, pattern=pattern)
            continue
        assert word_spans(TEXT, pattern=pattern) == [m.span() for m in matches if m[0]], pattern
        compared += 1
    assert compared > 300


def test_a_compiled_pattern_keeps_its_own_flags():
    assert words("a\nb", pattern=".+") == ["a\nb"]
    assert words("a\nb", pattern=re.compile(".+")) == ["a", "b"]
    assert words("café", pattern=re.compile(r"\w+", re.A)) == ["caf"]


@pytest.mark.parametrize("pattern", [r"\S+", r"(?<!\S)\S+"])
def test_matches_have_kinds(pattern):
    assert word_tokens("a 12", pattern=pattern) == [("a", 0, 1, "word"), ("12", 2, 4, "number")]
