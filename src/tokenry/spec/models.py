"""Models: the vocabulary, and the rule that turns one piece into ids."""

from tokenry.spec.base import MAX_VOCAB_SIZE, Part, require

# The token of each id; None where the ids have a gap.
Tokens = tuple[str | None, ...]


class Vocabulary(Part, frozen=True):
    tokens: Tokens
    unk_id: int | None = None

    def __post_init__(self) -> None:
        size = len(self.tokens)
        require(size <= MAX_VOCAB_SIZE, f"{size} tokens are past the limit of {MAX_VOCAB_SIZE}")
        require(
            self.unk_id is None
            or (0 <= self.unk_id < size and self.tokens[self.unk_id] is not None),
            f"the unknown id {self.unk_id} is not in the vocabulary",
        )


class BPE(Vocabulary, frozen=True):
    """Merge the neighbouring pair of lowest rank, the leftmost of equals, until none is left.

    `merges` packs four native unsigned 32-bit numbers for each merge: the left id, the right id,
    the id of the two joined, and the rank. Ranks may tie. A repeated pair counts as its last copy.
    """

    merges: bytes = b""
    prefix: str = ""  # on every symbol of a piece but the first
    suffix: str = ""  # on the last symbol of a piece
    fuse_unk: bool = False
    byte_fallback: bool = False
    ignore_merges: bool = False  # a piece that is a token skips the merges
    atoms: tuple[int, ...] = ()  # SentencePiece's user-defined symbols: whole, and never merged


class WordPiece(Vocabulary, frozen=True):
    prefix: str = "##"
    max_input_chars_per_word: int = 100


class WordLevel(Vocabulary, frozen=True):
    pass


class Unigram(Vocabulary, frozen=True):
    """The spelling with the highest sum of scores. A repeated token counts as its last copy."""

    scores: tuple[float, ...] = ()
    unk_score: float = -10.0  # of a character that no token spells
    byte_fallback: bool = False
    reserved: tuple[int, ...] = ()  # ids that text never matches
    single_precision: bool = False  # sum as SentencePiece does, in 32-bit floats


Model = BPE | WordPiece | WordLevel | Unigram
