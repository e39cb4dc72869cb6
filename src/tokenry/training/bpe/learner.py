"""The merge loop, which every kind of BPE and WordPiece share: take the best pair, and merge it."""

from collections.abc import Iterable

import cython
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.merges import Merge, MergeList, Merges
from cython.cimports.tokenry.native.types import isize, u8p, u32
from cython.cimports.tokenry.native.utf8 import is_continuation, is_escape, read_utf8
from msgspec.structs import replace

from tokenry.spec.models import BPE, BYTE_TOKENS
from tokenry.training.alphabet import unspell
from tokenry.training.bpe.pairs import PairCounts
from tokenry.training.bpe.ranking import ByFrequency, ByLikelihood
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.interface import Effort, Job, Progress
from tokenry.training.settings import Settings

# Unchecked, a piece that is seen once can give tokens that add up to the square of its length.
LONG = cython.declare(cython.const[isize], 256)  # bytes
LONG_TOTAL = 4 << 20  # of all the tokens that are longer

_BYTE_TOKENS = frozenset(BYTE_TOKENS)


@cython.final
@cython.cclass
class Merger:
    """A BPE model that grows to `size` tokens. Every merge makes a token that is new.

    It leaves room for the `owed` tokens, until a merge makes them. Its `rules` are functions
    that are true for the bytes of a text that must not become a token.
    """

    tokens = cython.declare(list, visibility="readonly")
    owed = cython.declare(dict, visibility="readonly")
    size = cython.declare(isize, visibility="readonly")
    rules = cython.declare(list, visibility="public")
    texts: list[bytes | None]  # of each token without its affixes; None if it stands for no text
    taken: set[str | None]
    start: BPE
    settings: Settings
    progress: Progress
    effort: Effort
    merges: Buffer
    rank: u32
    spare: isize  # bytes for long tokens

    def __init__(self, start: BPE, job: Job, owed: Iterable[str] = ()) -> None:
        self.start, self.settings, self.progress = start, job.settings, job.progress
        self.effort = job.effort
        self.tokens = list(start.tokens)
        self.taken = set(self.tokens)
        self.owed = dict.fromkeys(owed)
        self.size = job.size(len(self.tokens) + len(self.owed))
        self.merges = Buffer(cython.sizeof(Merge))
        first: MergeList = MergeList(start.merges)
        self.merges.append(first.items, first.count)
        self.rank = max(first.ranks, default=-1) + 1
        self.rules, self.spare = [], LONG_TOTAL
        self.texts = [self._text(token) for token in self.tokens]
        for id in (start.unk_id, *start.atoms, *(token.id for token in job.blank.added)):
            if id is not None and len(self.texts[id] or b"") > 1:
                self.texts[id] = None

    def model(self) -> BPE:
        return replace(self.start, tokens=tuple(self.tokens), merges=bytes(self.merges))

    def rank_pairs(self, pieces: PieceCounts, least: int | None = None) -> ByFrequency:
        """The pairs of the pieces as they are encoded now, if they occur `least` times."""
        settings = self.settings
        counts = PairCounts(pieces, self.model(), bool(settings.byte_level), self.size)
        ranking = ByLikelihood if settings.score == "likelihood" else ByFrequency
        return ranking(counts, least or settings.min_frequency, settings.ties == "first-seen")

    def learn(self, pieces: PieceCounts, size: int | None = None, least: int | None = None) -> None:
        """Merge until there are `size` tokens, or no pair is left."""
        size = min(size or self.size, self.size)
        if len(self.tokens) < size:
            ranking = self.rank_pairs(pieces, least)
            while len(self.tokens) + len(self.owed) < size and self.step(ranking):
                ranking.merge(len(self.tokens) - 1)

    @cython.ccall
    def step(self, ranking: ByFrequency) -> tuple[int, int, int] | None:
        """Make a token of the best pair that may be one, and give the ids of all three."""
        left: isize
        right: isize
        while best := ranking.pop():
            left, right, count = best
            first, second = self.texts[left], self.texts[right]
            if first is None or second is None or not self._allows(text := first + second):
                continue
            tail: str = self.tokens[right]
            if self.start.prefix:
                tail = tail.removeprefix(self.start.prefix)
            if (token := self.tokens[left] + tail) not in self.taken:
                self._add(token, text, left, right)
                self.progress.merged(self.tokens[left], self.tokens[right], count)
                self.progress.learned(len(self.tokens), self.size)
                return left, right, len(self.tokens) - 1
        return None

    @cython.cfunc
    def _add(self, token: str, text: bytes, left: u32, right: u32) -> cython.int:
        cython.cast(Merges, push(self.merges))[0] = Merge(left, right, len(self.tokens), self.rank)
        self.rank += 1
        self.effort.merges += 1
        self.spare -= len(text) * (len(text) > LONG)
        self.tokens.append(token)
        self.texts.append(text)
        self.taken.add(token)
        self.owed.pop(token, None)
        return 0

    @cython.cfunc
    def _allows(self, text: bytes) -> cython.bint:
        settings = self.settings
        if settings.byte_level and settings.respect_characters and _straddles(text):
            return False
        if len(text) > max(LONG, self.spare):
            return False
        limit = settings.max_token_length
        if limit and len(text if settings.byte_level else text.decode()) > limit:
            return False
        return not (self.rules and [rule for rule in self.rules if rule(text)])

    def _text(self, token: str | None) -> bytes | None:
        if token is None or (self.start.byte_fallback and token in _BYTE_TOKENS):
            return None
        text = token.removeprefix(self.start.prefix).removesuffix(self.start.suffix) or token
        return unspell(text) if self.settings.byte_level else text.encode()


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
