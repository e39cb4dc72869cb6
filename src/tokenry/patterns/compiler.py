"""Chooses what runs a pattern."""

from functools import lru_cache

from tokenry.patterns.backtracker import Backtracker
from tokenry.patterns.dfa import Automaton, build_automaton
from tokenry.patterns.nfa import BeyondAutomaton
from tokenry.patterns.parser import parse
from tokenry.patterns.tree import Pattern


@lru_cache(maxsize=16)
def compile_pattern(pattern: Pattern, edition: str = "1.0") -> Automaton | Backtracker:
    """An automaton where there is one. A malformed or unsupported pattern is a `FormatError`."""
    try:
        return build_automaton(parse(pattern, edition))
    except BeyondAutomaton:
        return _backtracker(pattern, edition)


@lru_cache(maxsize=16)
def _backtracker(pattern: Pattern, edition: str) -> Backtracker:
    return Backtracker(parse(pattern, edition), pattern.source)


def replace(pattern: Pattern, text: str, content: str, edition: str = "1.0") -> str:
    """Put `content`, as it is, in place of each match. Nothing matches in an empty text.

    >>> from tokenry.spec import Pattern
    >>> replace(Pattern(" {2,}"), "a   b", " ")
    'a b'
    """
    if not text:
        return text
    if pattern.dialect == "literal":
        return text.replace(pattern.source, content)
    gaps = []
    position = 0
    for start, end in _backtracker(pattern, edition).spans(text):
        gaps.append(text[position:start])
        position = end
    return content.join([*gaps, text[position:]])
