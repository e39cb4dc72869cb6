"""Reads the model of a tokenizer.json."""

from typing import Any

import msgspec

from tokenry.errors import FormatError
from tokenry.formats.finding.files import inside
from tokenry.formats.tokenizer_json.nodes import unsupported
from tokenry.formats.tokenizer_json.scores import parse_scores
from tokenry.formats.vocabulary.json_merges import read_merges
from tokenry.formats.vocabulary.json_tokens import JsonVocabulary
from tokenry.spec.base import require
from tokenry.spec.models import BPE, Entropy, Model, Tokens, Unigram, WordLevel, WordPiece

_UNK_PENALTY = 10.0
ENTROPY_VERSION = 1  # of our own addition to the format


class _Scored(msgspec.Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    token: str
    score: msgspec.Raw


class ModelFields(msgspec.Struct):
    """The fields of all models, since older files do not say which one they hold."""

    vocab: msgspec.Raw
    type: str | None = None
    merges: msgspec.Raw = msgspec.Raw()
    unk_token: str | None = None
    unk_id: int | None = None
    continuing_subword_prefix: str | None = None
    end_of_word_suffix: str | None = None
    max_input_chars_per_word: int | None = None
    dropout: float | None = None
    fuse_unk: bool | None = None
    byte_fallback: bool | None = None
    ignore_merges: bool | None = None
    byte_level: bool | None = None  # version 2.0
    version: Any = None  # TokenryEntropy
    strategy: Any = None

    def is_scored(self) -> bool:
        """Whether `vocab` is a list of tokens with numbers, as Unigram's is, and not an object."""
        return memoryview(self.vocab)[0] == ord("[")

    def scored(self, numbers: str) -> list[_Scored]:
        """The entries of such a list. A message calls their numbers `numbers`."""
        require(self.is_scored(), f"`vocab` must be a list of tokens and their {numbers}")
        with inside("vocab"):
            return msgspec.json.decode(self.vocab, type=list[_Scored])


def read_model(fields: ModelFields) -> Model:
    """The model that the fields describe."""
    with inside("model"):
        match fields.type or _implied_type(fields):
            case "BPE":
                return _bpe(fields)
            case "WordPiece":
                return _word_piece(fields)
            case "WordLevel":
                require(fields.unk_token is not None, "the field `unk_token` is missing")
                return WordLevel(*_tokens_and_unk_id(JsonVocabulary(fields.vocab), fields))
            case "Unigram":
                return _unigram(fields)
            case "TokenryEntropy":
                return _entropy(fields)
            case other:
                raise unsupported(other)


def _implied_type(fields: ModelFields) -> str:
    if fields.is_scored():
        return "Unigram"
    if len(fields.merges):
        return "BPE"
    return "WordLevel" if fields.max_input_chars_per_word is None else "WordPiece"


def _tokens_and_unk_id(vocab: JsonVocabulary, fields: ModelFields) -> tuple[Tokens, int | None]:
    """The unknown id is None if its token is missing, which `tokenizers` accepts at load too."""
    known = fields.unk_token is not None and fields.unk_token in vocab.tokens
    return vocab.tokens, vocab.tokens.index(fields.unk_token) if known else None


def _bpe(fields: ModelFields) -> BPE:
    require(len(fields.merges), "the field `merges` is missing")
    require(0 <= (fields.dropout or 0) <= 1, f"dropout must be from 0 to 1, not {fields.dropout}")
    prefix = fields.continuing_subword_prefix or ""
    vocab = JsonVocabulary(fields.vocab)
    return BPE(
        *_tokens_and_unk_id(vocab, fields),
        merges=read_merges(fields.merges, vocab, prefix),
        prefix=prefix,
        suffix=fields.end_of_word_suffix or "",
        fuse_unk=bool(fields.fuse_unk),
        byte_fallback=bool(fields.byte_fallback),
        ignore_merges=bool(fields.ignore_merges),
    )


def _word_piece(fields: ModelFields) -> WordPiece:
    prefix, longest = fields.continuing_subword_prefix, fields.max_input_chars_per_word
    if prefix is None or longest is None or fields.unk_token is None:
        raise FormatError(
            "WordPiece needs `unk_token`, `continuing_subword_prefix` and"
            " `max_input_chars_per_word`"
        )
    return WordPiece(*_tokens_and_unk_id(JsonVocabulary(fields.vocab), fields), prefix, longest)


def _unigram(fields: ModelFields) -> Unigram:
    entries = fields.scored("scores")
    scores = parse_scores([entry.score for entry in entries])
    return Unigram(
        tuple([entry.token for entry in entries]),
        fields.unk_id,
        scores,
        unk_score=unk_score_of(scores),
        byte_fallback=bool(fields.byte_fallback),
    )


def _entropy(fields: ModelFields) -> Entropy:
    require(
        fields.version == ENTROPY_VERSION,
        f"TokenryEntropy has version {fields.version!r:.40}, and this Tokenry reads"
        f" {ENTROPY_VERSION}; upgrade Tokenry",
    )
    entries = fields.scored("weights")
    weights = tuple([msgspec.json.decode(entry.score, type=float) for entry in entries])
    return Entropy(tuple([entry.token for entry in entries]), None, fields.strategy, weights)


def unk_score_of(scores: tuple[float, ...]) -> float:
    """The score that `tokenizers` gives a character that no Unigram token spells."""
    return min(scores, default=0.0) - _UNK_PENALTY
