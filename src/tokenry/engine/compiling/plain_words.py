"""Proves which words reach byte-level BPE just as they are, so that they can skip the pipeline.

The words in question are an *opening*, such as " C", and then any small letters from a to z. Each
step has a rule that takes a set of openings, and gives those whose words it passes on unchanged and
as one piece. What all the rules leave is proved.
"""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import product
from string import ascii_letters, ascii_lowercase

from tokenry.engine.cuts.automata import AT_END, FAILS, is_analysable, rows_of
from tokenry.engine.pipeline.models.base import Model
from tokenry.engine.pipeline.models.byte_bpe import ByteBPE
from tokenry.engine.runtime.plain_words import PlainWords
from tokenry.patterns import Automaton, Backtracker
from tokenry.patterns.dfa import START
from tokenry.spec import AddedToken

Openings = set[str]
Rule = Callable[[Openings], Openings]

CHARACTERS = "".join(map(chr, range(128)))
WORD_OR_PART = re.compile(r"(?s)[\0-\x7f]?[A-Za-z]?[a-z]*")


def plain_words(rules: Iterable[Rule], model: Model) -> PlainWords | None:
    """The words that these steps leave to the model's merges, or None if there are none."""
    if not isinstance(model, ByteBPE) or model.tables is None:
        return None
    openings = {first + second for first in CHARACTERS for second in ascii_letters}
    openings = kept_by_rewriter(model.missing_bytes, openings - model.whole_openings)
    for rule in rules:
        openings = rule(openings)
    return PlainWords(openings, model.tables) if openings else None


def keeps_none(openings: Openings) -> Openings:
    """The rule of a step about which nothing is proved."""
    return set()


def kept_by_rewriter(changed: Container[int], openings: Openings) -> Openings:
    """The rule of a step that leaves a text alone unless it has one of these code points."""
    touched = {character for character in CHARACTERS if ord(character) in changed}
    if not touched.isdisjoint(ascii_lowercase):
        return set()
    return set(filter(touched.isdisjoint, openings)) if touched else openings


def kept_by_added(tokens: Sequence[AddedToken], openings: Openings) -> Openings:
    """An added token that could lie inside a word rules out those with its first character."""
    inside = {ord(token.content[0]) for token in tokens if WORD_OR_PART.fullmatch(token.content)}
    return kept_by_rewriter(inside, openings) if inside else openings


def kept_by_split(pattern: Automaton | Backtracker, openings: Openings) -> Openings:
    """A word stays whole if it is one match however it goes on, or if no match can start in it."""
    if not is_analysable(pattern):
        return set()
    rows = rows_of(pattern)
    class_of = dict(zip(CHARACTERS, pattern.classes, strict=False))
    small = {class_of[letter] for letter in ascii_lowercase}

    def stays_whole(first: int, second: int) -> bool:
        if all(rows[START][kind] == FAILS for kind in {first, second, *small}):
            return True
        reached = {rows[rows[START][first].state][second].state}
        while more := {rows[state][kind].state for state in reached for kind in small} - reached:
            reached |= more
        return all(rows[state][AT_END].accepts for state in reached)

    letters = {class_of[letter] for letter in ascii_letters}
    whole = {pair for pair in product(set(class_of.values()), letters) if stays_whole(*pair)}
    return {one for one in openings if (class_of[one[0]], class_of[one[1]]) in whole}
