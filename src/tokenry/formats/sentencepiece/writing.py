"""Writes Unigram as a `.model`, or refuses if sentencepiece would then give other ids.

sentencepiece does not split a text into words, and it sums scores in 32-bit floats. That changes no
id if no token reaches over a space and every sum is exact.
"""

from pathlib import Path

from tokenry.errors import ConversionError
from tokenry.formats.exporting import plain_special_tokens
from tokenry.formats.sentencepiece.proto import ModelType, serialize
from tokenry.formats.vocabulary.kinds import Kind
from tokenry.spec import Spec
from tokenry.spec.models import BYTE_TOKENS, Unigram
from tokenry.spec.normalizers import Prepend
from tokenry.spec.splitters import Metaspace

_SPACE = "▁"
# Scores must be multiples of _STEP, and no larger than _LARGEST. Their sums are then exact:
# sentencepiece lets a sum run to 100,000, and a 32-bit float holds each such multiple up to
# 131,072.
_STEP, _LARGEST = 1 / 128, 100


def files(spec: Spec, path: Path) -> dict[Path, bytes]:
    """The content of the `.model`, by its path."""
    model = spec.model
    if not isinstance(model, Unigram):
        raise ConversionError("only Unigram is written as a .model")
    add_dummy_prefix = _adds_a_space(spec)
    kinds = _kinds(spec, model)
    tokens = [str(token) for token in spec.tokens()]
    scores = dict(zip(tokens, model.scores, strict=False))
    normal = {token: scores[token] for token in tokens if kinds[token] is Kind.NORMAL}
    _require_same_paths(normal)
    for token in sorted(scores.keys() - normal.keys()):
        if kinds[token] is not Kind.CONTROL:
            _require_unmatched(token, scores[token], normal)
    trainer = {"algorithm": ModelType.UNIGRAM, "vocab_size": len(tokens)}
    data = serialize(
        pieces=[{"text": t.encode(), "score": normal.get(t, 0), "kind": kinds[t]} for t in tokens],
        trainer=trainer | {"byte_fallback": model.byte_fallback} | _roles(spec, tokens, kinds),
        normalizer={"add_dummy_prefix": add_dummy_prefix, "remove_extra_whitespaces": False},
    )
    return {path: data}


def _adds_a_space(spec: Spec) -> bool:
    """Whether the pipeline puts a space before every text. Any other pipeline is refused."""
    match spec.normalizers, spec.splitters:
        case [Prepend("▁")], [Metaspace("▁")]:
            return True
        case [], [Metaspace("▁", "never")]:
            return False
        case [], [Metaspace("▁")]:
            raise ConversionError(
                "unlike Metaspace, sentencepiece adds a space to a text that starts with one"
            )
    raise ConversionError(
        'a .model is written only for a pipeline like that of split="sentencepiece", with no other'
        " normalization"
    )


def _kinds(spec: Spec, model: Unigram) -> dict[str, Kind]:
    tokens = spec.tokens()
    kinds = dict.fromkeys(filter(None, tokens), Kind.NORMAL)
    if len(kinds) < len(tokens) or any("\0" in token for token in kinds) or model.reserved:
        raise ConversionError("a .model has no place for a gap, or an empty, repeated or NUL token")
    if model.unk_id is None:
        raise ConversionError("a .model needs an unknown token")
    if model.byte_fallback and not kinds.keys() >= {*BYTE_TOKENS}:
        raise ConversionError("byte fallback in a .model needs all 256 bytes")
    kinds |= dict.fromkeys(plain_special_tokens(spec, "sentencepiece"), Kind.CONTROL)
    kinds |= dict.fromkeys(BYTE_TOKENS if model.byte_fallback else (), Kind.BYTE)
    return kinds | {str(tokens[model.unk_id]): Kind.UNKNOWN}


def _require_same_paths(normal: dict[str, float]) -> None:
    """Refuse tokens and scores with which sentencepiece could choose another spelling."""
    for token, score in normal.items():
        if _SPACE in token[1:]:
            raise ConversionError(f"the token {token!r:.80} reaches over a space")
        if score % _STEP or abs(score) > _LARGEST:
            raise ConversionError(
                f"sentencepiece would round sums of scores such as {score}, and so break ties"
                " differently"
            )
    # The two score an unknown letter differently, which matters only if a path can avoid it.
    for letter in sorted({_SPACE}.union(*normal) - normal.keys()):
        raise ConversionError(f"the letter {letter!r} is needed as a token of its own")


def _require_unmatched(token: str, score: float, normal: dict[str, float]) -> None:
    """Refuse an unknown or byte token that text can become, since in sentencepiece none can."""
    if not normal.keys() >= set(token) or score >= sum(map(normal.__getitem__, token)):
        raise ConversionError(f"the text {token!r:.80} can become that token here, but not there")


def _roles(spec: Spec, tokens: list[str], kinds: dict[str, Kind]) -> dict[str, int | bytes]:
    fields: dict[str, int | bytes] = {}
    for role in "unk", "bos", "eos", "pad":
        token = spec.config.roles.get(f"{role}_token", "")
        if role == "unk":
            token = tokens[spec.model.unk_id or 0]
        elif kinds.get(token) is not Kind.CONTROL:
            fields[f"{role}_id"] = -1
            continue
        fields |= {f"{role}_id": tokens.index(token), f"{role}_piece": token.encode()}
    return fields
