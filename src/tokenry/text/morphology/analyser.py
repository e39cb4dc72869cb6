"""Analysis: the cheapest chain of morphemes that the rules would join into a word.

The search goes from the end of the word, because a morpheme's form depends on the next one.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import inf
from typing import NamedTuple

from tokenry.text.morphology.grammar import Entry, Grammar

LONGEST = 64  # code points; anything longer is no word, and stays whole
REMEMBERED = 1 << 15  # words

# A cost, and each morpheme with the sound at which it starts.
Chain = tuple[float, tuple[tuple[Entry, int], ...]]
# What may stand before a morpheme, by how it is said there, each with its cost.
Choices = dict[str, list[tuple[Entry, float]]]


class Part(NamedTuple):
    entry: Entry
    text: str
    start: int
    end: int


class Analyser:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.parts = lru_cache(REMEMBERED)(self._parts)
        self._choices: dict[object, tuple[Choices, list[int]]] = {}
        self._roots_come_first = all(kinds == {"start"} for kinds in grammar.before.values())

    def _parts(self, word: str) -> tuple[Part, ...]:
        """The morphemes of a word. Their spans join up to it."""
        grammar = self.grammar
        sounds, places = grammar.read(word) if len(word) <= LONGEST else ("", [])
        chain = self._best(grammar.trailing.sub("", sounds), grammar.end, {})[1] if sounds else ()
        if not chain:
            return (Part(Entry(sounds, "", frozenset(), guessed=True), word, 0, len(word)),)
        edges = [0, *([*places, len(word)][start] for _, start in chain[1:]), len(word)]
        return tuple(
            Part(entry, self._text(entry, word[start:end]), start, end)
            for (entry, _), (start, end) in zip(chain, pairwise(edges), strict=True)
        )

    def _text(self, entry: Entry, written: str) -> str:
        """The dictionary form. Of a name, or a root that no list has, it is as it was typed."""
        if entry.guessed or entry.kind == "name":
            for text in written, written[: len(entry.sounds)]:
                if self.grammar.read(text)[0] == entry.sounds:
                    return text
        return self.grammar.write(entry.sounds)

    def _best(self, sounds: str, next: Entry, solved: dict[object, Chain]) -> Chain:
        """The cheapest morphemes that are said as `sounds` before `next`."""
        if not sounds:
            return (0 if "start" in next.after else inf), ()
        key = len(sounds), next.after, self.grammar.join_before(next)
        if key not in solved:
            best: Chain = inf, ()
            for entry, start, cost in self._last(sounds, next):
                if cost < best[0]:
                    before, chain = self._best(sounds[:start], entry, solved)
                    if before + cost < best[0]:
                        best = before + cost, (*chain, (entry, start))
            solved[key] = best
        return solved[key]

    def _last(self, sounds: str, next: Entry) -> Iterator[tuple[Entry, int, float]]:
        """Each morpheme that `sounds` could end with: where it starts, and its cost."""
        affixes, sizes = self._affixes_before(next)
        for size in sizes:
            if (start := len(sounds) - size) >= 0:
                for entry, cost in affixes.get(sounds[start:], ()):
                    yield entry, start, cost
        if not next.after.isdisjoint(self.grammar.before):
            for start in range(1 if self._roots_come_first else len(sounds)):
                for entry, cost in self._roots_before(next, sounds[start:]):
                    yield entry, start, cost

    def _affixes_before(self, next: Entry) -> tuple[Choices, list[int]]:
        """Affixes are few, so the rules are run forwards on all of them, once."""
        join = self.grammar.join_before(next)
        if (key := (join, next.after)) not in self._choices:
            choices: Choices = {}
            for entries in self.grammar.affixes.values():
                for entry in entries:
                    for form, cost in join.forms(entry) if entry.kind in next.after else ():
                        choices.setdefault(form, []).append((entry, entry.cost + cost))
            self._choices[key] = choices, sorted({*map(len, choices)}, reverse=True)
        return self._choices[key]

    def _roots_before(self, next: Entry, said: str) -> Iterator[tuple[Entry, float]]:
        """Undo each change that could have made `said`, and check it by making it again."""
        grammar, join = self.grammar, self.grammar.join_before(next)
        undone = [said.removesuffix(new) + old for old, new in join.pairs if said.endswith(new)]
        for root in dict.fromkeys(undone):
            listed = [entry for entry in grammar.roots.get(root, ()) if entry.kind in next.after]
            for entry in listed or grammar.guesses(root, next.after):
                for form, cost in join.forms(entry):
                    if form == said:
                        yield entry, entry.cost + cost
