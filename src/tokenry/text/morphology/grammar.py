"""A table made ready for use: its morphemes by their sounds, and the changes at their joins."""

import re
import string
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec

from tokenry.text.morphology import letters
from tokenry.text.morphology.tables import Rule, Table

ROOT = "root"
_LOWER = str.maketrans(string.ascii_uppercase + "’", string.ascii_lowercase + "'")


class Entry(msgspec.Struct, frozen=True, gc=False, cache_hash=True):
    """A morpheme, as sounds. An analysis costs the sum of its entries and changes."""

    sounds: str
    kind: str
    after: frozenset[str]
    label: str = ROOT
    cost: float = 0
    features: str = ""
    guessed: bool = False


class Change(NamedTuple):
    old: str
    new: str
    kept: re.Pattern[str]
    of: frozenset[str]
    cost: float


class Join:
    """What can happen to the end of a morpheme, before some other."""

    def __init__(self, changes: tuple[Change, ...]) -> None:
        self.changes = changes
        self.pairs = list(dict.fromkeys([("", ""), *((one.old, one.new) for one in changes)]))

    def forms(self, entry: Entry) -> Iterator[tuple[str, float]]:
        """Each way to say the morpheme here, with its cost. The last is the regular one."""
        sounds = entry.sounds
        for old, new, kept, of, cost in self.changes:
            if sounds.endswith(old) and (not of or entry.kind in of):
                stem = sounds.removesuffix(old)
                if kept.search(stem):
                    yield stem + new, cost
                    if not cost:
                        return
        yield sounds, 0


class Grammar:
    def __init__(self, table: Table, induced: Mapping[str, list[str]]) -> None:
        self.table, self.tamil = table, table.script == "tamil"
        self.before = {stems.kind: self._kinds(stems.after) for stems in table.stems}
        self.end = Entry("", "end", self._kinds(table.before_end))
        self.trailing = self._pattern(table.trailing)
        self.shapes = [
            (stems.kind, [(self._pattern(f"(?:{s})$"), cost) for s, cost in stems.shapes.items()])
            for stems in table.stems
            if stems.shapes
        ]
        self.affixes: dict[str, list[Entry]] = {}
        self.roots: dict[str, list[Entry]] = {}
        for affix in self._affixes():
            self.affixes.setdefault(affix.sounds, []).append(affix)
        for stems in table.stems:
            self.add_roots(stems.kind, stems.forms.split(), stems.cost)
        for kind, roots in induced.items():
            self.add_roots(kind, roots, table.induced_cost)
        self._rules = [
            (self._pattern(rule.next), self._kinds(rule.to), [*self._changes(rule)])
            for rule in table.rules
        ]
        self._joins: dict[tuple[str, str], Join] = {}

    def read(self, word: str) -> tuple[str, list[int]]:
        """The sounds of a word, and where each starts."""
        return letters.sounds(word) if self.tamil else (word.translate(_LOWER), [*range(len(word))])

    def write(self, sounds: str) -> str:
        return letters.spell(sounds) if self.tamil else sounds

    def add_roots(self, kind: str, roots: list[str], cost: float) -> None:
        for sounds in self._sounds(" ".join(roots)).split():
            entry = Entry(sounds, kind, self.before[kind], cost=cost)
            self.roots.setdefault(sounds, []).append(entry)

    def guesses(self, sounds: str, kinds: frozenset[str] | None = None) -> Iterator[Entry]:
        """What an unlisted root could be. Each sound costs 1, so that affixes come off it."""
        for kind, shapes in self.shapes:
            if kinds is None or kind in kinds:
                for shape, cost in shapes:
                    if shape.search(sounds):
                        cost += len(sounds)
                        yield Entry(sounds, kind, self.before[kind], cost=cost, guessed=True)
                        break

    def join_before(self, entry: Entry) -> Join:
        # Rules look no further into a root than its first sound, which bounds the cache.
        key = sounds, kind = entry.sounds[: 1 if entry.label == ROOT else None], entry.kind
        if key not in self._joins:
            self._joins[key] = Join(
                tuple(
                    change._replace(new=change.new.replace("_", sounds[:1]))
                    for start, to, changes in self._rules
                    if start.match(sounds) and (not to or kind in to)
                    for change in changes
                )
            )
        return self._joins[key]

    def _affixes(self) -> Iterator[Entry]:
        for group in self.table.affixes:
            after = self._kinds(group.after)
            for item in group.forms.split():
                form, _, own = item.partition(":")
                features = "|".join(filter(None, [group.features, own]))
                yield Entry(
                    self._sounds(form), group.kind, after, group.label, group.cost, features
                )

    def _changes(self, rule: Rule) -> Iterator[Change]:
        kept, of = self._pattern(f"(?:{rule.kept})$"), self._kinds(rule.of)
        for change in self._sounds(rule.change).split():
            old, new = change.split(">")
            yield Change(old, new, kept, of, rule.cost)

    def _kinds(self, names: str) -> frozenset[str]:
        groups = self.table.groups
        return frozenset().union(
            *(self._kinds(groups[name]) if name in groups else [name] for name in names.split())
        )

    def _sounds(self, text: str) -> str:
        return letters.sounds(text)[0] if self.tamil else text

    def _pattern(self, source: str) -> re.Pattern[str]:
        return re.compile(self._sounds(source.translate(str.maketrans(self.table.sets))))
