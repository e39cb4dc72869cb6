"""Ways to list a pattern's matches: ours, in plain Python, and the references'."""

import pytest
import tiktoken
from tokenizers import Regex, pre_tokenizers

from tokenry.engine.patterns import Automaton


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
    def find(source, text):
        split = pre_tokenizers.Split(Regex(source), "removed", invert=True)
        return [piece for piece, _ in split.pre_tokenize_str(text)]

    return find


@pytest.fixture(scope="session")
def tiktoken_pieces():
    """With every substring in the vocabulary, each piece is one token."""

    def find(source, text):
        parts = {text[a:b].encode() for b in range(len(text) + 1) for a in range(b)}
        ranks = {part: rank for rank, part in enumerate(sorted(parts | {b"a"}))}
        encoding = tiktoken.Encoding("", pat_str=source, mergeable_ranks=ranks, special_tokens={})
        return [encoding.decode([id]) for id in encoding.encode_ordinary(text)]

    return find
