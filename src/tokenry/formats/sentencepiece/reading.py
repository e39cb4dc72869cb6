"""Reads a SentencePiece `.model` of the type unigram, bpe or char.

In this module a "piece" is a token of the vocabulary, as SentencePiece calls it.
"""

import math
from array import array
from collections import Counter
from itertools import compress, count
from operator import not_
from typing import Any

from tokenry.errors import FormatError
from tokenry.formats.interface import TokenizerFile
from tokenry.formats.sentencepiece.proto import ModelType, parse
from tokenry.formats.settings import families
from tokenry.formats.settings.added_tokens import sentinel
from tokenry.formats.settings.applying import with_settings
from tokenry.formats.settings.model_types import PLAIN
from tokenry.formats.settings.reading import ModelSettings
from tokenry.formats.settings.steps import with_stated_steps
from tokenry.formats.vocabulary.kinds import Kind
from tokenry.spec import AddedToken, Config, Spec, decoders, normalizers
from tokenry.spec.base import require, require_vocab_size
from tokenry.spec.merges import pack_scored
from tokenry.spec.models import BPE, BYTE_TOKENS, Unigram, tokens_by_id

_UNKNOWN_PENALTY = 10.0


class _Pieces:
    """A model's vocabulary, checked as SentencePiece checks it.

    Nearly all pieces are of the kind NORMAL, so `ids` lists only those of each other kind.
    """

    def __init__(self, model: Any) -> None:
        self.byte_fallback: bool = model.trainer.byte_fallback
        require_vocab_size(len(model.pieces))
        pieces, normal = list(model.pieces), Kind.NORMAL.value
        texts: list[str] = [piece.text.decode() for piece in pieces]
        self.scores: list[float] = [piece.score for piece in pieces]
        self.tokens: list[str | None] = list(texts)
        self.is_normal: list[bool] = [piece.kind == normal for piece in pieces]
        self.ids: dict[int, dict[str, int]] = {kind: {} for kind in Kind if kind != Kind.NORMAL}
        if not all(texts) or "\0" in "".join(texts):
            self._drop_nul(texts)
        for id in compress(count(), map(not_, self.is_normal)):
            if text := self.tokens[id]:
                require(pieces[id].kind in self.ids, f"piece {id}, {text!r}, has no known type")
                self.ids[pieces[id].kind][text] = id
        self.unk_id = next(iter(self.ids[Kind.UNKNOWN].values()), None)
        self._check()

    def _drop_nul(self, texts: list[str]) -> None:
        for id, text in enumerate(texts):
            if text == "\0" and self.byte_fallback:  # converters add this; the reference skips it
                self.tokens[id], self.is_normal[id] = None, False
            elif not text or "\0" in text:
                raise FormatError(f"piece {id}, {text!r:.200}, is empty or holds NUL")

    def _check(self) -> None:
        if len(set(self.tokens)) < len(self.tokens):
            repeated = Counter(self.tokens).most_common(1)[0][0]
            raise FormatError(f"the piece {repeated!r:.200} is listed twice")
        require(math.isfinite(sum(self.scores)), "a piece's score is not a finite number")
        unknown = len(self.ids[Kind.UNKNOWN])
        require(
            unknown == 1 or (self.byte_fallback and not unknown),
            f"a model needs one unknown piece, not {unknown}",
        )
        require(
            self.ids[Kind.BYTE].keys() == {*(BYTE_TOKENS if self.byte_fallback else ())},
            "a model needs all 256 byte pieces with byte_fallback, and none without",
        )

    def of(self, *kinds: Kind) -> dict[str, int]:
        """The id of each piece of these kinds."""
        return {text: id for kind in kinds for text, id in self.ids[kind].items()}


def load(file: TokenizerFile) -> Spec:
    """The spec of a `.model`, with its settings applied."""
    spec = with_stated_steps(read(file.data, file.settings), file.settings)
    return with_settings(spec, file.settings)


def read(data: bytes, settings: ModelSettings) -> Spec:
    """The spec of a `.model`'s content. Of the settings, only those that name pieces apply."""
    model = parse(data)
    # Other classes of transformers renumber the pieces or rewrite the text.
    settings.require_class(families.SENTENCEPIECE, "SentencePiece's")
    trainer, normalizer = model.trainer, model.normalizer
    require(not trainer.treat_whitespace_as_suffix, "treat_whitespace_as_suffix is not supported")
    require(not model.denormalizer.charsmap, "a denormalizer is not supported")
    if trainer.algorithm == ModelType.BPE and settings.class_name == PLAIN:
        _rename_placeholders(model, settings)
    pieces = _Pieces(model)
    special = sorted((id, text) for text, id in pieces.of(Kind.UNKNOWN, Kind.CONTROL).items())
    special += enumerate(_sentinels(pieces, settings), len(pieces.tokens))
    return Spec(
        model=_model(trainer.algorithm, pieces),
        added=tuple(AddedToken(id, text, special=True) for id, text in special),
        normalizers=(
            normalizers.SentencePiece(
                charsmap=normalizer.charsmap,
                verbatim=tuple(pieces.ids[Kind.USER_DEFINED]),
                add_dummy_prefix=normalizer.add_dummy_prefix,
                remove_extra_whitespaces=normalizer.remove_extra_whitespaces,
                escape_whitespaces=normalizer.escape_whitespaces,
            ),
        ),
        decoders=(
            decoders.SentencePiece(
                add_dummy_prefix=normalizer.add_dummy_prefix,
                remove_extra_whitespaces=normalizer.remove_extra_whitespaces,
                byte_fallback=pieces.byte_fallback,
                unk_surface=trainer.unk_surface.decode(),
            ),
        ),
        config=Config(roles=_roles(trainer, pieces)),
    )


def _rename_placeholders(model: Any, settings: ModelSettings) -> None:
    """Give a reserved piece the text that the settings list for its id, as InternLM2's do."""
    listed = settings.listed_tokens
    names = {id: text.encode() for id, text in listed.items() if 0 <= id < len(model.pieces)}
    if names := {id: name for id, name in names.items() if name and name != model.pieces[id].text}:
        kept = {piece.text for id, piece in enumerate(model.pieces) if id not in names}
        for id, name in names.items():
            if name not in kept:
                model.pieces[id].text = name


def _sentinels(pieces: _Pieces, settings: ModelSettings) -> list[str]:
    """T5's tokens `<extra_id_N>`, which follow the pieces, from the highest N down."""
    if settings.named_class not in families.T5:
        return []
    numbers = reversed(range(100 if settings.extra_ids is None else settings.extra_ids))
    known = {*pieces.tokens}
    return [token for token in map(sentinel, numbers) if token not in known]


def _model(algorithm: int, pieces: _Pieces) -> BPE | Unigram:
    match algorithm:
        case ModelType.UNIGRAM:
            return _unigram(pieces)
        case ModelType.BPE:
            return _bpe(pieces, _merges(pieces))
        case ModelType.CHAR:
            return _bpe(pieces, merges=b"")
    # A word model joins unknown words across pieces, which no spec does.
    name = "word" if algorithm == ModelType.WORD else algorithm
    raise FormatError(f"the model type {name} is not supported; unigram, bpe and char are")


def _unigram(pieces: _Pieces) -> Unigram:
    require(any(pieces.is_normal), "a unigram model needs at least one normal piece")
    lowest = min(compress(pieces.scores, pieces.is_normal))
    largest = max(-lowest, *compress(pieces.scores, pieces.is_normal))
    require(largest <= 1e30, f"a score of size {largest:.3g} makes the sum for a text overflow")
    scores = pieces.scores.copy()
    for text, id in pieces.ids[Kind.USER_DEFINED].items():
        # SentencePiece scores a user-defined symbol above any other spelling of its text.
        scores[id] = _single(0.1 * (len(text.encode()) - 1))
    reserved = pieces.of(Kind.UNKNOWN, Kind.CONTROL, Kind.BYTE, Kind.UNUSED)
    return Unigram(
        tuple(pieces.tokens),
        pieces.unk_id,
        scores=tuple(scores),
        unk_score=_single(lowest - _UNKNOWN_PENALTY),
        byte_fallback=pieces.byte_fallback,
        reserved=tuple(sorted(reserved.values())),
        single_precision=True,
    )


def _single(score: float) -> float:
    """A score rounded to a 32-bit float, as SentencePiece holds it."""
    return array("f", [score])[0]


def _bpe(pieces: _Pieces, merges: bytes) -> BPE:
    for text in pieces.ids[Kind.UNUSED]:
        raise FormatError(f"unused pieces, such as {text!r}, are supported only in a unigram model")
    for text in pieces.of(Kind.CONTROL, Kind.UNKNOWN):
        if len(text) == 1:
            raise FormatError(
                f"an unknown or control piece of one character, {text!r}, is not supported"
            )
    return BPE(
        tuple(pieces.tokens),
        pieces.unk_id,
        merges=merges,
        fuse_unk=True,
        byte_fallback=pieces.byte_fallback,
        atoms=tuple(pieces.ids[Kind.USER_DEFINED].values()),
    )


def _merges(pieces: _Pieces) -> bytes:
    """Any two pieces merge if they spell a third, and the one of highest score goes first."""
    ids: dict[Any, int] = dict(compress(zip(pieces.tokens, count()), pieces.is_normal))
    letters = set("".join(ids)) - pieces.of(Kind.USER_DEFINED, Kind.UNUSED).keys()
    if strays := [letter for letter in letters if letter not in ids]:
        raise FormatError(
            f"BPE pieces that hold {min(strays)!r}, which is not itself a piece, are not supported"
        )
    # The reference compares the bits of two scores, so -0.0 comes after 0.0.
    keys = [score or math.copysign(1e-300, score) for score in pieces.scores]
    return pack_scored(tokens_by_id(ids), keys)


def _roles(trainer: Any, pieces: _Pieces) -> dict[str, str]:
    named = {
        "bos_token": trainer.bos_piece.decode() or "<s>",
        "eos_token": trainer.eos_piece.decode() or "</s>",
        "pad_token": trainer.pad_piece.decode() or "<pad>",
    }
    roles = {role: text for role, text in named.items() if text in pieces.ids[Kind.CONTROL]}
    for text in pieces.ids[Kind.UNKNOWN]:
        roles["unk_token"] = text
    return roles
