"""Other spellings than the best: BPE dropout, Unigram sampling and Unigram's n best."""

import math
import random
from collections.abc import Sequence
from hashlib import blake2b
from numbers import Integral, Real
from typing import Any, NamedTuple

from tokenry.engine.pipeline.steps.base import Step
from tokenry.engine.runtime.encoder import Encoder
from tokenry.engine.runtime.options import CallOptions
from tokenry.engine.sampling.base import Draw
from tokenry.engine.sampling.dropout import Dropout
from tokenry.engine.sampling.spellings import Spellings
from tokenry.errors import ArgumentError
from tokenry.forking import cached_property
from tokenry.spec import Spec, models
from tokenry.unicode import well_formed

DEFAULT_DROPOUT = DEFAULT_ALPHA = 0.1
MAX_ALPHA = 1e6
MAX_NBEST = 10_000


class Spelling(NamedTuple):
    """`score` is the sum of the tokens' log probabilities."""

    ids: list[int]
    score: float


class Sampler:
    """Draws and lists the spellings of a text.

    `steps` are those before the model, and `encoder` is the ordinary one of the same spec.
    """

    def __init__(self, spec: Spec, steps: Sequence[Step], encoder: Encoder, retries: bool) -> None:
        self._spec, self._steps, self._encoder, self._retries = spec, steps, encoder, retries

    @cached_property
    def _model(self) -> Any:
        spec = self._spec
        match spec.model:
            case models.BPE():
                return Dropout(spec, spec.model)
            case models.Unigram():
                return Spellings(spec.model, self._steps)
        name = type(spec.model).__name__
        raise ArgumentError(f"{name} spells a text in one way only; sampling needs BPE or Unigram")

    def sample(
        self,
        text: Any,
        seed: int | None,
        dropout: float | None,
        alpha: float | None,
        nbest: int | None,
        *call: Any,
    ) -> list[int]:
        """`call` holds the three options of `encode`."""
        options, data = self._encoder.special_tokens.options(*call), self._utf8(text)
        state = _state(seed, data)
        if isinstance(self._model, Dropout):
            if alpha is not None or nbest is not None:
                raise ArgumentError(
                    "alpha and nbest are for Unigram; a BPE tokenizer takes dropout"
                )
            rate = _number("dropout", DEFAULT_DROPOUT if dropout is None else dropout, 1)
            if not rate:  # with no dropout, a piece that is a token may skip the merges
                return self._encoder.encode(text, *call)
        else:
            if dropout is not None:
                raise ArgumentError("dropout is for BPE; a Unigram tokenizer takes alpha and nbest")
            rate = _number("alpha", DEFAULT_ALPHA if alpha is None else alpha, MAX_ALPHA)
        if nbest is None:
            ids = self._model.sample(data, options, Draw(state, rate, self._retries))
            return self._framed(ids, options)
        best = self.nbest(text, nbest, *call)
        weights = [math.exp(rate * min(one.score - best[0].score, 0)) for one in best]
        return random.Random(state).choices(best, weights)[0].ids

    def nbest(self, text: Any, n: int, *call: Any) -> list[Spelling]:
        if not isinstance(self._spec.model, models.Unigram):
            name = type(self._spec.model).__name__
            raise ArgumentError(f"{name} has no scores to rank spellings by; nbest needs Unigram")
        if not (isinstance(n, Integral) and 1 <= n <= MAX_NBEST):
            raise ArgumentError(f"nbest takes from 1 to {MAX_NBEST:,} spellings, not {n!r:.60}")
        options = self._encoder.special_tokens.options(*call)
        found = self._model.nbest(self._utf8(text), options, n)
        return [Spelling(self._framed(ids, options), score) for ids, score in found]

    def _utf8(self, text: Any) -> bytes:
        if isinstance(text, str):
            return well_formed(text).encode()
        self._encoder.count(text, False, False, "skip")  # refuses what is no text
        return bytes(text)

    @cached_property
    def _template(self) -> tuple[list[int], list[int]]:
        return self._spec.template.around()

    def _framed(self, ids: list[int], options: CallOptions) -> list[int]:
        before, after = self._template
        return before + ids + after if options.add_special_tokens else ids


def _number(name: str, value: Any, most: float) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= most):
        raise ArgumentError(f"{name} must be a number from 0 to {most:,.0f}, not {value!r:.60}")
    return float(value)


def _state(seed: Any, text: bytes) -> int:
    """The text has a part in it, so that one seed does not give every text the same luck."""
    if seed is None:
        return random.getrandbits(64)
    if not isinstance(seed, Integral):
        raise ArgumentError(f"seed must be a whole number or None, not {seed!r:.60}")
    return int.from_bytes(blake2b(b"%x %b" % (int(seed), text), digest_size=8).digest())
