"""Ways to list a pattern's matches: ours, in plain Python, and the references'."""

import pytest

from tokenry.patterns import Automaton
from tools.fuzz.targets import patterns as references


def match_end(automaton, columns, start):
    state, end = 1, None
    for position in range(start, len(columns)):
        state, accepts = divmod(automaton.table[state * automaton.width + columns[position]], 2)
        end = position if accepts else end
        if not state:
            break
    return end


@pytest.fixture(scope="session")
def spans():
    """Every match of an automaton or a backtracker, by the rule of Rust's `find_iter`."""

    def find(matcher, text):
        if not isinstance(matcher, Automaton):
            return matcher.spans(text)
        columns = [*(matcher.classes[ord(c)] for c in text), matcher.width - 1]
        found, start = [], 0
        while start <= len(text):
            end = match_end(matcher, columns, start)
            if end is not None and (not found or end > found[-1][1]):
                found.append((start, end))
            start = max(end or 0, start + 1)
        return found

    return find


@pytest.fixture(scope="session")
def pieces(spans):
    """The text of each match that is not empty."""
    return lambda matcher, text: [text[a:b] for a, b in spans(matcher, text) if a < b]


@pytest.fixture(scope="session")
def oniguruma_pieces():
    return references.oniguruma_pieces


@pytest.fixture(scope="session")
def tiktoken_pieces():
    return references.tiktoken_pieces
