"""Makes the last step of the pipeline, together with its rule for safe cuts."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, assert_never

from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.steps.models import in_byte_bpe, in_char_bpe, in_no_piece, outside_tokens
from tokenry.engine.pipeline.models.base import Model
from tokenry.engine.pipeline.models.byte_bpe import ByteBPE
from tokenry.engine.pipeline.models.char_bpe import CharBPE
from tokenry.engine.pipeline.models.unigram import Unigram
from tokenry.engine.pipeline.models.word_level import WordLevel
from tokenry.engine.pipeline.models.wordpiece import WordPiece
from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.native.strings import Strings
from tokenry.spec import Spec, models


class LoweredModel(NamedTuple):
    """`cuts` says where a piece may be cut inside. A model that reads bytes has `token_bytes`."""

    step: Model
    cuts: Callable[[], Cuts] = in_no_piece
    token_bytes: Strings | None = None


def lower_model(spec: Spec, compiled: Model | None = None) -> LoweredModel:
    """The model takes longest to compile, so one that is `compiled` already is used again."""
    special = {token.id for token in spec.added if token.special}
    match model := spec.model:
        case models.BPE(prefix="", suffix="", atoms=(), byte_fallback=False) if spec.reads_bytes():
            tokens = Strings(model.tokens, BYTE_ALPHABET)
            step = compiled or ByteBPE(model, special, tokens)
            return LoweredModel(step, partial(in_byte_bpe, step, tokens), tokens)
        case models.BPE():
            step = compiled or CharBPE(model, special)
            return LoweredModel(step, partial(in_char_bpe, step, model, special))
        case models.Unigram():
            return LoweredModel(compiled or Unigram(model))
        case models.WordPiece():
            longest = model.max_input_chars_per_word
            return LoweredModel(compiled or WordPiece(model, model.prefix, longest))
        case models.WordLevel():
            return LoweredModel(compiled or WordLevel(model))
        case models.Entropy():
            return _entropy(model, special, compiled)
        case _:
            assert_never(model)


def _entropy(model: models.Entropy, special: set[int], compiled: Model | None) -> LoweredModel:
    """Text never matches a special token, or the name of a byte."""
    from tokenry.engine.pipeline.models.entropy import Entropy  # few tokenizers need it

    names = set(models.BYTE_TOKENS)
    reserved = special | {id for id, token in enumerate(model.tokens) if token in names}
    if model.strategy == "branching":
        lowest, barred = min(model.weights) - 10, tuple(filter(model.has, reserved))
        unigram = models.Unigram(model.tokens, None, model.weights, lowest, True, barred)
        return LoweredModel(compiled or Unigram(unigram))
    texts = [None if id in reserved else token for id, token in enumerate(model.tokens)]
    return LoweredModel(compiled or Entropy(model, texts), partial(outside_tokens, texts))
