"""Joins morphemes into a word, making the sound changes that the analyser undoes."""

from collections.abc import Sequence
from itertools import pairwise

from tokenry.text.morphology.grammar import Entry, Grammar

OUT_OF_PLACE = 20  # the cost of a morpheme after one that the table does not let it follow


def join(grammar: Grammar, entries: Sequence[Entry]) -> str:
    """The word that the morphemes make, by the regular change at each join."""
    pairs = pairwise(entries)
    forms = [grammar.join_before(next).forms(one.sounds, one.kind)[-1][0] for one, next in pairs]
    return grammar.write("".join(forms) + entries[-1].sounds)


def identify(grammar: Grammar, morphemes: Sequence[tuple[str, str]]) -> list[Entry]:
    """The entry for each text and label, chosen so that the whole row is the cheapest.

    A label of "" fits any entry. This is Viterbi's algorithm over each text's possible entries.
    """
    chains = [(0.0, [Entry("", "start", frozenset())])]
    for text, label in morphemes:
        sounds = grammar.read(text)[0]
        known = [*grammar.affixes.get(sounds, ()), *grammar.roots.get(sounds, ())]
        entries = [*known, *grammar.guesses(sounds)]
        entries = [entry for entry in entries if entry.label == label] or entries
        chains = [_extended(chains, entry) for entry in entries or [Entry(sounds, "", frozenset())]]
    return _extended(chains, grammar.end)[1][1:-1]


def _extended(chains: list[tuple[float, list[Entry]]], entry: Entry) -> tuple[float, list[Entry]]:
    """The cheapest of the chains, with one more entry at its end."""
    costs = [cost + OUT_OF_PLACE * (chain[-1].kind not in entry.after) for cost, chain in chains]
    return min(costs) + entry.cost, [*chains[costs.index(min(costs))][1], entry]
