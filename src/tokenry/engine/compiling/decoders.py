"""Lowers the decoders of a spec to a chain of steps, and compiles that with the tokens."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import assert_never

from tokenry import patterns
from tokenry.engine.decoding import steps
from tokenry.engine.decoding.chain import Chain, StepMaker
from tokenry.engine.decoding.decoder import Decoder
from tokenry.engine.decoding.table import spell
from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.spec import Pattern, Spec, decoders


def decoder_of(spec: Spec, normalized: Mapping[int, str] = {}) -> Decoder:
    """`normalized` gives the text of the added tokens that the normalizer changes."""
    chain, listed = _chain(spec), spec.tokens()
    tokens = [token or "" for token in listed]
    gaps = [id for id, token in enumerate(listed) if token is None]
    for added in spec.added:
        text = normalized.get(added.id, added.content)
        # A model's own token keeps its meaning when it is added too, since merges yield it.
        # But a GGUF file lists all its added tokens in the model, and spells them as plain text.
        own = not added.special and spec.model.tokens[added.id : added.id + 1] == (text,)
        own &= spec.edition != "llama.cpp"
        tokens[added.id] = _as_itself(text) if chain.byte_level and not own else text
    return Decoder(chain, tokens, {added.id for added in spec.added if added.special}, gaps)


def _as_itself(text: str) -> str:
    """The token that ByteLevel decodes to this text."""
    data = spell(text, False)
    return text if spell(text, True) == data else "".join([BYTE_ALPHABET[byte] for byte in data])


def _chain(spec: Spec) -> Chain:
    """The decoders, divided at the first that joins the tokens."""
    if spec.decoders is None:
        return Chain([steps.Spaces], False, [])
    parts = list(_expand(spec.decoders))
    joins = (i for i, p in enumerate(parts) if isinstance(p, decoders.Fuse | decoders.ByteLevel))
    join = next(joins, len(parts))
    byte_level = parts[join : join + 1] == [decoders.ByteLevel()]
    before = [_maker(part, spec) for part in parts[:join]]
    after = [_maker(part, spec) for part in parts[join + 1 :] if part != decoders.Fuse()]
    if before[-1:] == [steps.ByteRuns] and not byte_level:
        before[-1] = steps.Bytes
    return Chain(before, byte_level, after)


def _expand(parts: tuple[decoders.Decoder, ...]) -> Iterator[decoders.Decoder]:
    for part in parts:
        yield part
        if isinstance(part, decoders.SentencePiece) and part.byte_fallback:
            yield decoders.ByteFallback()


def _maker(part: decoders.Decoder, spec: Spec) -> StepMaker:
    match part:
        case decoders.Fuse():
            return steps.Step
        case decoders.ByteLevel():
            return steps.ByteLevel
        case decoders.ByteFallback():
            return steps.ByteRuns
        case decoders.WordPiece():
            return partial(steps.WordPiece, part.prefix, part.cleanup)
        case decoders.Metaspace():
            return partial(steps.Metaspace, part.replacement, part.prepend_scheme)
        case decoders.BPE():
            return partial(steps.BPE, part.suffix)
        case decoders.CTC():
            return partial(steps.CTC, part.pad_token, part.word_delimiter_token, part.cleanup)
        case decoders.Replace(Pattern(source, "literal"), content) if source:
            return partial(steps.Replace, source, content)
        case decoders.Replace(pattern, content):
            replace = partial(patterns.replace, pattern, content=content, edition=spec.edition)
            return partial(steps.Rewrite, replace)
        case decoders.Strip():
            return partial(steps.Strip, part.content, part.start, part.stop)
        case decoders.SentencePiece():
            unk_id = spec.model.unk_id
            unknown = None if unk_id is None else spec.model.tokens[unk_id]
            flags = part.add_dummy_prefix, part.remove_extra_whitespaces
            return partial(steps.SentencePiece, unknown, part.unk_surface, *flags)
        case _:
            assert_never(part)
