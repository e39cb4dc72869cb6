"""Models: the vocabulary, and the rule that turns one piece into ids."""

import math
from collections.abc import Collection
from itertools import count
from operator import eq
from typing import Literal, get_args

from tokenry.errors import FormatError
from tokenry.spec.base import (
    MAX_VOCAB_SIZE,
    Part,
    require,
    require_count,
    require_id,
    require_vocab_size,
)
from tokenry.spec.merges import check_merges

# The token of each id; None where the ids have a gap.
Tokens = tuple[str | None, ...]
Strategy = Literal["greedy", "conquer", "rollback", "branching"]

BYTE_TOKENS = tuple(f"<0x{byte:02X}>" for byte in range(256))


def tokens_by_id(ids: dict[str, int]) -> Tokens:
    """Turn a vocabulary around."""
    return tokens_at(ids, list(ids.values()))


def tokens_at(tokens: Collection[str], ids: list[int]) -> Tokens:
    """Put each token at its id. Ids may have gaps, but no two tokens may share one."""
    if not ids or (0 <= ids[0] <= MAX_VOCAB_SIZE - len(ids) and all(map(eq, ids, count(ids[0])))):
        return (None,) * sum(ids[:1]) + tuple(tokens)
    if max(ids) >= MAX_VOCAB_SIZE or min(ids) < 0:
        for token, id in zip(tokens, ids, strict=True):
            require_id(id, f"the token {token!r:.200}")
    placed: list[str | None] = [None] * (max(ids) + 1)
    for token, id in zip(tokens, ids, strict=True):
        if placed[id] is not None:
            raise FormatError(
                f"the tokens {placed[id]!r:.200} and {token!r:.200} both have the id {id};"
                " give each an id of its own"
            )
        placed[id] = token
    return tuple(placed)


class Vocabulary(Part, frozen=True):
    """What every model has: the token of each id, with None in a gap."""

    tokens: Tokens
    unk_id: int | None = None

    def __post_init__(self) -> None:
        require_vocab_size(len(self.tokens))
        if self.unk_id is not None:
            self._require_known((self.unk_id,), "the unknown id")

    def has(self, id: int) -> bool:
        return 0 <= id < len(self.tokens) and self.tokens[id] is not None

    def _require_known(self, ids: tuple[int, ...], role: str) -> None:
        for id in ids:
            require(self.has(id), f"{role} {id} is not in the vocabulary")


class BPE(Vocabulary, frozen=True):
    """Merge the neighbouring pair of lowest rank, the leftmost of equals, until none is left.

    `merges` are the bytes of a `MergeList`. Ranks may tie. A repeated pair counts as its last copy.
    """

    merges: bytes = b""
    prefix: str = ""  # on every symbol of a piece but the first
    suffix: str = ""  # on the last symbol of a piece
    fuse_unk: bool = False
    byte_fallback: bool = False
    ignore_merges: bool = False  # a piece that is a token skips the merges
    atoms: tuple[int, ...] = ()  # SentencePiece's user-defined symbols: whole, and never merged

    def __post_init__(self) -> None:
        super().__post_init__()
        check_merges(self.merges, self.tokens)
        self._require_known(self.atoms, "the user-defined symbol")
        require(all(self.tokens[id] for id in self.atoms), "a user-defined symbol is empty")


class WordPiece(Vocabulary, frozen=True):
    """The longest token at each place. Inside a word, tokens start with `prefix`."""

    prefix: str = "##"
    max_input_chars_per_word: int = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count(self.max_input_chars_per_word, "WordPiece's max_input_chars_per_word")


class WordLevel(Vocabulary, frozen=True):
    """One token for each piece, or else the unknown id."""


class Unigram(Vocabulary, frozen=True):
    """The spelling with the highest sum of scores. A repeated token counts as its last copy."""

    scores: tuple[float, ...] = ()
    unk_score: float = -10.0  # of a character that no token spells
    byte_fallback: bool = False
    reserved: tuple[int, ...] = ()  # ids that text never matches
    single_precision: bool = False  # sum as SentencePiece does, in 32-bit floats

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            len(self.scores) == len(self.tokens),
            f"Unigram has {len(self.tokens)} tokens but {len(self.scores)} scores",
        )
        if not all(map(math.isfinite, self.scores)):
            id = [*map(math.isfinite, self.scores)].index(False)
            raise FormatError(f"the token {self.tokens[id]!r:.200} has the score {self.scores[id]}")
        require(math.isfinite(self.unk_score), f"the unknown score is {self.unk_score}")
        self._require_known(self.reserved, "the reserved id")


class Entropy(Vocabulary, frozen=True):
    """The entropy tokenizer. A character that no token spells becomes its bytes.

    `weights` are the tokens' counts or, for "branching", their log probabilities.
    """

    strategy: Strategy = "branching"
    weights: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.strategy in get_args(Strategy), f"{self.strategy!r:.80} is not a strategy")
        require(len(self.weights) == len(self.tokens), "each token needs one weight")
        require(all(abs(weight) < 2**53 for weight in self.weights), "a weight is out of range")
        require(len({*self.tokens}) == len(self.tokens), "a token is in the vocabulary twice")
        require({*BYTE_TOKENS} <= {*self.tokens}, "a token of <0x00> to <0xFF> is missing")
        if self.strategy != "branching":
            require(min(self.weights) >= 0, "a count is negative")


Model = BPE | WordPiece | WordLevel | Unigram | Entropy
