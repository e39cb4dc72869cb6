"""SentencePiece's `.model` files, of the types unigram, bpe and char."""

import math
from array import array
from collections import Counter
from typing import Any

from tokenry.errors import FormatError
from tokenry.formats import families
from tokenry.formats.sentencepiece_proto import Algorithm, Kind, parse
from tokenry.formats.settings import Settings
from tokenry.spec import AddedToken, Config, Spec, decoders, normalizers
from tokenry.spec.base import require
from tokenry.spec.merges import pack_ranked
from tokenry.spec.models import BPE, Unigram

_UNKNOWN_PENALTY = 10.0


class _Pieces:
    """A model's vocabulary, checked as SentencePiece checks it."""

    def __init__(self, model: Any) -> None:
        self.byte_fallback: bool = model.trainer.byte_fallback
        self.tokens: list[str | None] = []
        self.scores: list[float] = []
        by_number: dict[int, dict[str, int]] = {kind.value: {} for kind in Kind}
        for id, piece in enumerate(model.pieces):
            text = piece.text.decode()
            self.scores.append(piece.score)
            if text == "\0" and self.byte_fallback:  # converters add this; the reference skips it
                self.tokens.append(None)
            elif text and "\0" not in text and piece.kind in by_number:
                self.tokens.append(text)
                by_number[piece.kind][text] = id
            else:
                raise FormatError(f"piece {id}, {text!r}, is empty, holds NUL or has no known type")
        self.ids = {Kind(number): ids for number, ids in by_number.items()}
        self.unk_id = next(iter(self.ids[Kind.UNKNOWN].values()), None)
        self._check()

    def _check(self) -> None:
        if len(set(self.tokens)) < len(self.tokens):
            repeated = Counter(self.tokens).most_common(1)[0][0]
            raise FormatError(f"the piece {repeated!r} is listed twice")
        require(all(map(math.isfinite, self.scores)), "a piece's score is not a finite number")
        unknown = len(self.ids[Kind.UNKNOWN])
        require(
            unknown == 1 or (self.byte_fallback and not unknown),
            f"a model needs one unknown piece, not {unknown}",
        )
        expected = {f"<0x{byte:02X}>" for byte in range(256) if self.byte_fallback}
        require(
            self.ids[Kind.BYTE].keys() == expected,
            "a model needs all 256 byte pieces with byte_fallback, and none without",
        )

    def of(self, *kinds: Kind) -> dict[str, int]:
        return {text: id for kind in kinds for text, id in self.ids[kind].items()}


def read(data: bytes, settings: Settings) -> Spec:
    model = parse(data)
    # Other classes of transformers renumber the pieces or rewrite the text.
    settings.require_family(families.LLAMA | families.T5, "SentencePiece's")
    trainer, normalizer = model.trainer, model.normalizer
    require(not trainer.treat_whitespace_as_suffix, "treat_whitespace_as_suffix is not supported")
    require(not model.denormalizer.charsmap, "a denormalizer is not supported")
    pieces = _Pieces(model)
    special = sorted((id, text) for text, id in pieces.of(Kind.UNKNOWN, Kind.CONTROL).items())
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


def _model(algorithm: int, pieces: _Pieces) -> BPE | Unigram:
    match algorithm:
        case Algorithm.UNIGRAM:
            return _unigram(pieces)
        case Algorithm.BPE:
            return _bpe(pieces, _merges(pieces))
        case Algorithm.CHAR:
            return _bpe(pieces, merges=b"")
    # A word model joins unknown words across pieces, which no spec does.
    name = "word" if algorithm == Algorithm.WORD else algorithm
    raise FormatError(f"the model type {name} is not supported; unigram, bpe and char are")


def _unigram(pieces: _Pieces) -> Unigram:
    scores = array("f", pieces.scores)  # which rounds as the reference does
    for text, id in pieces.ids[Kind.USER_DEFINED].items():
        scores[id] = 0.1 * (len(text.encode()) - 1)
    normal = pieces.ids[Kind.NORMAL].values()
    require(normal, "a unigram model needs at least one normal piece")
    lowest = min(map(pieces.scores.__getitem__, normal))
    reserved = pieces.of(Kind.UNKNOWN, Kind.CONTROL, Kind.BYTE, Kind.UNUSED)
    return Unigram(
        tuple(pieces.tokens),
        pieces.unk_id,
        scores=tuple(scores),
        unk_score=array("f", [lowest - _UNKNOWN_PENALTY])[0],
        byte_fallback=pieces.byte_fallback,
        reserved=tuple(sorted(reserved.values())),
        single_precision=True,
    )


def _bpe(pieces: _Pieces, merges: bytes) -> BPE:
    for text in pieces.ids[Kind.UNUSED]:
        raise FormatError(f"unused pieces, such as {text!r}, are supported only in a unigram model")
    for text in pieces.ids[Kind.CONTROL]:
        require(len(text) > 1, f"a control piece of one character, {text!r}, is not supported")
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
    ids = pieces.ids[Kind.NORMAL]
    if strays := set("".join(ids)) - ids.keys() - pieces.of(Kind.USER_DEFINED, Kind.UNUSED).keys():
        raise FormatError(
            f"BPE pieces that hold {min(strays)!r}, which is not itself a piece, are not supported"
        )
    # The reference compares the bits of two scores, so -0.0 comes after 0.0.
    keys = [(-score, -math.copysign(1, score)) for score in pieces.scores]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return pack_ranked(ids, {text: ranks[keys[id]] for text, id in ids.items()})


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
