"""The merge loop, which every kind of BPE and WordPiece share: take the best pair, and merge it."""

from array import array
from collections.abc import Callable, Iterable
from typing import Any

import cython
from cython.cimports.tokenry.engine.native import isize, u8p, u32
from cython.cimports.tokenry.engine.utf8 import is_continuation, is_escape, read_utf8
from msgspec.structs import replace

from tokenry.engine.tally import Tally
from tokenry.spec.models import BPE
from tokenry.training.alphabet import unspell
from tokenry.training.blank import BYTE_TOKENS
from tokenry.training.job import Job
from tokenry.training.pairs import PairCounts
from tokenry.training.ranking import ByFrequency, ByLikelihood

Rule = Callable[[bytes], object]  # true for a text that must not become a token


class Merger:
    """A BPE model that grows to `size` tokens. Every merge makes a token that is new.

    It leaves room for the `owed` tokens, until a merge makes them.
    """

    def __init__(self, start: BPE, job: Job, owed: Iterable[str] = ()) -> None:
        self.start, self.settings, self.progress = start, job.settings, job.progress
        self.tokens: list[Any] = list(start.tokens)
        self.taken = set(self.tokens)
        self.owed = dict.fromkeys(owed)
        self.size = job.size(len(self.tokens) + len(self.owed))
        self.merges = array("I", start.merges)
        self.rank = max(self.merges[3::4], default=-1) + 1
        self.rules: list[Rule] = []
        # The text of each token without its affixes; None for one that stands for no text.
        self.texts = [self._text(token) for token in self.tokens]
        for id in (start.unk_id, *start.atoms, *(token.id for token in job.blank.added)):
            if id is not None and len(self.texts[id] or b"") > 1:
                self.texts[id] = None

    def model(self) -> BPE:
        return replace(self.start, tokens=tuple(self.tokens), merges=self.merges.tobytes())

    def rank_pairs(self, pieces: Tally, least: int | None = None) -> ByFrequency:
        """The pairs of the pieces as they are encoded now, if they occur `least` times."""
        settings = self.settings
        counts = PairCounts(pieces, self.model(), bool(settings.byte_level), self.size)
        ranking = ByLikelihood if settings.score == "likelihood" else ByFrequency
        return ranking(counts, least or settings.min_frequency, settings.ties == "first-seen")

    def learn(self, pieces: Tally, size: int | None = None, least: int | None = None) -> None:
        """Merge until there are `size` tokens, or no pair is left."""
        size = min(size or self.size, self.size)
        if len(self.tokens) < size:
            ranking = self.rank_pairs(pieces, least)
            while len(self.tokens) + len(self.owed) < size and self.step(ranking):
                ranking.merge(len(self.tokens) - 1)

    def step(self, ranking: ByFrequency) -> tuple[int, int] | None:
        """Make a token of the best pair that may be one."""
        while best := ranking.pop():
            left, right, count = best
            first, second = self.texts[left], self.texts[right]
            if first is None or second is None or not self._allows(first + second):
                continue
            token = self.tokens[left] + self.tokens[right].removeprefix(self.start.prefix)
            if token in self.taken:
                continue
            self.merges.extend((left, right, len(self.tokens), self.rank))
            self.rank += 1
            self.tokens.append(token)
            self.taken.add(token)
            self.owed.pop(token, None)
            self.texts.append(first + second)
            self.progress.merged(self.tokens[left], self.tokens[right], count)
            self.progress.learned(len(self.tokens), self.size)
            return left, right
        return None

    def _allows(self, text: bytes) -> bool:
        settings = self.settings
        if settings.byte_level and settings.respect_characters and _straddles(text):
            return False
        limit = settings.max_token_length
        if limit and len(text if settings.byte_level else text.decode()) > limit:
            return False
        return not (self.rules and any(rule(text) for rule in self.rules))

    def _text(self, token: Any) -> bytes | None:
        if token is None or (self.start.byte_fallback and token in _BYTE_TOKENS):
            return None
        text = token.removeprefix(self.start.prefix).removesuffix(self.start.suffix) or token
        return unspell(text) if self.settings.byte_level else text.encode()


_BYTE_TOKENS = frozenset(BYTE_TOKENS)


@cython.cfunc
def _straddles(text: bytes) -> cython.bint:
    """Whether a text holds a part of one character, and something of another."""
    data: u8p = text
    broken: cython.bint = False
    starts: isize = 0
    c: u32 = 0
    at: isize = 0
    while at < len(text):
        starts += at == 0 or not is_continuation(data[at])
        at += read_utf8(data + at, len(text) - at, cython.address(c))
        broken |= is_escape(c)
    return broken and starts > 1
