"""The four kinds of tokenizer that `tokenizer.ggml.model` names, as llama.cpp runs them."""

import math
import warnings
from array import array
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tokenry.caching import facts
from tokenry.errors import FormatError, TokenryWarning
from tokenry.formats.gguf.arrays import usable_merges
from tokenry.formats.gguf.families import family_named
from tokenry.formats.gguf.header import Header
from tokenry.formats.gguf.tokens import PREFIX, Vocabulary
from tokenry.formats.vocabulary.kinds import Kind
from tokenry.spec import AddedToken, Pattern, decoders, models, normalizers, splitters
from tokenry.spec.base import MAX_COUNT, require
from tokenry.spec.merges import pack_scored

_SPACE = "▁"
_ESCAPE = normalizers.Replace(Pattern(" ", "literal"), _SPACE)
_UNESCAPE = decoders.Replace(Pattern(_SPACE, "literal"), " ")
_UNKNOWN_PENALTY = 10.0


class Pipeline(NamedTuple):
    """The stages of a tokenizer, and what goes around a text."""

    model: models.Model
    normalizers: tuple[normalizers.Normalizer, ...]
    splitters: tuple[splitters.Splitter, ...]
    decoders: tuple[decoders.Decoder, ...]
    ids: Mapping[str, int]  # of the roles, such as "bos"
    adds: frozenset[str]  # of "bos", "eos" and "sep"


def _flag(header: Header, name: str, default: bool = False) -> bool:
    stated = header.get(PREFIX + name, bool)
    return default if stated is None else stated


def _adds(header: Header, *defaults: str) -> frozenset[str]:
    roles = "bos", "eos", "sep"
    return frozenset(role for role in roles if _flag(header, f"add_{role}_token", role in defaults))


def _unescaping(strips_space: bool) -> tuple[decoders.Decoder, ...]:
    strip = [decoders.Strip(" ", start=1)] if strips_space else []
    return (_UNESCAPE, decoders.ByteFallback(), decoders.Fuse(), *strip)


def _listed_bpe(header: Header, vocabulary: Vocabulary, added: tuple[AddedToken, ...]) -> Pipeline:
    """BPE with a list of merges, whose split depends on its family."""
    is_gemma = header.get(f"{PREFIX}model", str) == "gemma4"
    family = family_named("gemma4" if is_gemma else _family_name(header))
    tokens, special = vocabulary.tokens, [token.id for token in added if token.special]
    model = models.BPE(
        tokens,
        merges=usable_merges(header.merges(f"{PREFIX}merges", tokens), len(tokens), special),
        byte_fallback=not family.byte_level,
        ignore_merges=family.ignore_merges,
    )
    ids = vocabulary.role_ids({} if is_gemma else {"bos": 11, "eos": 11})
    adds = _adds(header, *family.adds) | ({"bos"} if family.always_adds_bos else set())
    if not family.byte_level:
        return Pipeline(model, (_ESCAPE,), (*family.splits(),), _unescaping(False), ids, adds)
    to_bytes = splitters.ByteLevel(use_regex=False)
    return Pipeline(model, (), (*family.splits(), to_bytes), (decoders.ByteLevel(),), ids, adds)


def _family_name(header: Header) -> str:
    if name := header.get(f"{PREFIX}pre", str):
        return name
    facts.note_unrepeatable()
    warnings.warn(
        f"the GGUF file names no pre-tokenizer ({PREFIX}pre), so it gets llama.cpp's default,"
        " whose ids may not be those that the model was trained on; convert the model again",
        TokenryWarning,
        stacklevel=2,
    )
    return "default"


def _scored_bpe(header: Header, vocabulary: Vocabulary, added: tuple[AddedToken, ...]) -> Pipeline:
    """SentencePiece's BPE: any two tokens merge if they spell a third, whatever its type."""
    tokens, scores = vocabulary.tokens, vocabulary.scores()
    require(not any(map(math.isnan, scores)), "a token's score is not a number")
    _require_known_halves(tokens, added)
    model = models.BPE(tokens, merges=pack_scored(tokens, scores), byte_fallback=True)
    adds_space = _flag(header, "add_space_prefix", True)
    steps = (normalizers.Prepend(_SPACE), _ESCAPE) if adds_space else (_ESCAPE,)
    ids = vocabulary.role_ids({"unk": 0, "bos": 1, "eos": 2})
    return Pipeline(model, steps, (), _unescaping(adds_space), ids, _adds(header, "bos"))


def _require_known_halves(tokens: tuple[str, ...], added: tuple[AddedToken, ...]) -> None:
    """Refuse a token that llama.cpp could merge from a character which has no id."""
    known = set(tokens)
    if not (strays := set("".join(tokens)) - known - {" "}):
        return
    known |= strays
    matched_first = {token.content for token in added}
    for token in tokens:
        for end, rest in (token[0], token[1:]), (token[-1], token[:-1]):
            if end in strays and rest in known and token not in matched_first:
                raise FormatError(
                    f"the token {token!r:.80} holds {end!r}, which is not itself a token;"
                    " that is not supported"
                )


def _wordpiece(header: Header, vocabulary: Vocabulary, added: tuple[AddedToken, ...]) -> Pipeline:
    """The tokens mark a word's start with `▁`, where BERT's mark its other parts with `##`."""
    ids = vocabulary.role_ids({"pad": 0, "unk": 100, "bos": 101, "sep": 102, "mask": 103})
    lowercase = _flag(header, "normalizer.lowercase", True)
    strip_accents = _flag(header, "normalizer.strip_accents", lowercase)
    return Pipeline(
        models.WordPiece(vocabulary.tokens, ids.get("unk"), "", MAX_COUNT),
        (normalizers.Bert(strip_accents=strip_accents, lowercase=lowercase),),
        (splitters.Bert(), splitters.Prefix(_SPACE)),
        (_UNESCAPE, decoders.WordPiece(""), decoders.Fuse(), decoders.Strip(" ", start=1)),
        ids,
        frozenset(["bos", "sep"]),
    )


def _unigram(header: Header, vocabulary: Vocabulary, added: tuple[AddedToken, ...]) -> Pipeline:
    """Unigram, whose scores are summed in double precision, unlike those of a `.model`."""
    ids = vocabulary.role_ids({"pad": 0, "eos": 1, "unk": 2})
    kinds, scores = vocabulary.kinds, vocabulary.scores()
    require(len(kinds) < len(scores), "a Unigram vocabulary needs at least one normal token")
    normal_scores = scores.copy()
    for id, kind in kinds.items():
        normal_scores[id] = math.inf
        if kind == Kind.USER_DEFINED:
            scores[id] = 0.0
    model = models.Unigram(
        vocabulary.tokens,
        ids.get("unk"),
        scores=tuple(scores),
        unk_score=array("f", [min(normal_scores) - _UNKNOWN_PENALTY])[0],
        reserved=tuple(id for id in kinds if kinds[id] not in (Kind.USER_DEFINED, Kind.UNUSED)),
    )
    charsmap = bytes(header.numbers(f"{PREFIX}precompiled_charsmap", "Bb") or b"")
    squeezes = _flag(header, "remove_extra_whitespaces")
    steps: list[normalizers.Normalizer] = [
        normalizers.SentencePiece(charsmap, (), False, squeezes, escape_whitespaces=False)
    ]
    adds_space = squeezes or _flag(header, "add_space_prefix")
    if squeezes:
        steps.append(normalizers.Prepend(_SPACE))
    elif adds_space:  # but not to a text that has only spaces
        steps.append(normalizers.Replace(Pattern(r"\A(?= *[^ ])"), _SPACE))
    split = splitters.Metaspace(_SPACE, "never", split=_words_are_independent(model))
    return Pipeline(model, (*steps,), (split,), _unescaping(adds_space), ids, _adds(header, "eos"))


def _words_are_independent(model: models.Unigram) -> bool:
    """Whether each word gets the same tokens alone as in its text, so that it can be cached.

    llama.cpp searches a whole text. No path joins two words if `▁` is a token and starts every
    token that holds it. And sums in double precision of 32-bit scores that are not tiny are exact,
    so the words before cannot change a tie.
    """
    tokens = [token or "" for token in model.tokens]
    for id in model.reserved if model.unk_id is None else (*model.reserved, model.unk_id):
        tokens[id] = ""
    text = "\0".join(["", *tokens])  # no token holds a NUL
    return (
        _SPACE in tokens
        and text.count(_SPACE) == text.count("\0" + _SPACE)
        and min(map(abs, filter(None, (*model.scores, model.unk_score))), default=1) >= 0.5
    )


PIPELINES: dict[str, Callable[[Header, Vocabulary, tuple[AddedToken, ...]], Pipeline]] = {
    "gpt2": _listed_bpe,
    "gemma4": _listed_bpe,
    "llama": _scored_bpe,
    "bert": _wordpiece,
    "t5": _unigram,
}
