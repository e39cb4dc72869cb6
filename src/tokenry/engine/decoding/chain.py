"""The definition of decoding: steps on the tokens, a join into bytes, then steps on the text."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import assert_never

from tokenry.engine.decoding import steps
from tokenry.engine.decoding.table import spell
from tokenry.spec import Spec, decoders


class Chain:
    """A spec's decoders, divided at the first that joins the tokens."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        parts = list(_expand(spec.decoders or ()))
        joins = (
            i for i, p in enumerate(parts) if isinstance(p, decoders.Fuse | decoders.ByteLevel)
        )
        join = next(joins, len(parts))
        before = parts[:join]
        after = [part for part in parts[join + 1 :] if part != decoders.Fuse()]

        self.byte_level = parts[join : join + 1] == [decoders.ByteLevel()]
        # The error handler that turns bad bytes into U+FFFD as the reference counts them.
        self.errors = "replace" if self.byte_level else steps.REPLACE_EACH_BYTE
        self.token_steps = [_maker(part, spec) for part in before]
        self.text_steps = [_maker(part, spec) for part in after]
        if spec.decoders is None:
            self.token_steps = [steps.Spaces]
        elif before[-1:] == [decoders.ByteFallback()] and not self.byte_level:
            self.token_steps[-1] = steps.Bytes

        made = [make() for make in self.token_steps]
        # Whether, once a text has begun, each further token gives just what `middle` says.
        self.tabular = not any(
            isinstance(step, steps.BPE | steps.CTC | steps.ByteRuns) for step in made
        ) and all(isinstance(part, decoders.Strip) and not part.stop for part in after)
        # Whether that holds from the first token on.
        self.uniform = not after and all(
            type(step) in (steps.Replace, steps.Strip, steps.Bytes) for step in made
        )

    def middle(self, tokens: list[str]) -> list[str]:
        """Each token as it reaches the join, far from both ends of a text."""
        for make in self.token_steps:
            tokens = make().middle(tokens)
        return tokens

    def middle_text(self, data: bytes) -> bytes:
        """What the steps after the join make of some bytes far from both ends of a text."""
        for make in self.text_steps:
            if isinstance(step := make(), steps.Replace):
                data = spell(step.middle([data.decode(errors="surrogateescape")])[0], False)
        return data


def _expand(parts: tuple[decoders.Decoder, ...]) -> Iterator[decoders.Decoder]:
    for part in parts:
        yield part
        if isinstance(part, decoders.SentencePiece) and part.byte_fallback:
            yield decoders.ByteFallback()


def _maker(part: decoders.Decoder, spec: Spec) -> Callable[[], steps.Step]:
    match part:
        case decoders.Fuse():
            return steps.Step
        case decoders.ByteLevel():
            return steps.ByteLevel
        case decoders.ByteFallback():
            return steps.ByteRuns
        case decoders.WordPiece():
            return partial(steps.WordPiece, part)
        case decoders.Metaspace():
            return partial(steps.Metaspace, part)
        case decoders.BPE():
            return partial(steps.BPE, part)
        case decoders.CTC():
            return partial(steps.CTC, part)
        case decoders.Replace():
            return partial(steps.Replace, part, spec.edition)
        case decoders.Strip():
            return partial(steps.Strip, part)
        case decoders.SentencePiece():
            unk_id = spec.model.unk_id
            unknown = None if unk_id is None else spec.model.tokens[unk_id]
            return partial(steps.SentencePiece, part, unknown)
        case _:
            assert_never(part)
