"""The steps of a SentencePiece `.model`, restated in steps that tokenizer.json has."""

from msgspec.structs import replace

from tokenry.errors import ConversionError
from tokenry.spec import AddedToken, Pattern, Spec, decoders, normalizers
from tokenry.spec.base import MAX_COUNT
from tokenry.spec.models import BPE, Model, Unigram

_SPACE = "▁"


def without_sentencepiece(spec: Spec) -> Spec:
    """The spec with SentencePiece's own steps replaced, or a refusal if that would change ids."""
    model = spec.model
    if isinstance(model, Unigram) and (model.single_precision or model.reserved):
        raise _refusal("sums Unigram scores in single precision, and never matches some pieces")
    steps = tuple(plain for step in spec.normalizers for plain in _normalizers(step))
    spec = replace(spec, normalizers=steps)
    if spec.decoders is not None:
        spec = replace(spec, decoders=tuple(d for s in spec.decoders for d in _decoders(s, model)))
    if isinstance(model, BPE) and model.atoms:
        spec = replace(spec, model=replace(model, atoms=()), added=_with_atoms(spec, model))
    return spec


def _refusal(reason: str) -> ConversionError:
    return ConversionError(
        f"this SentencePiece model {reason}, which tokenizer.json cannot express;"
        " use the tokenizer.json that is published with the model"
    )


def _normalizers(step: normalizers.Normalizer) -> list[normalizers.Normalizer]:
    if not isinstance(step, normalizers.SentencePiece):
        return [step]
    if step.charsmap:
        raise _refusal("normalizes by the longest match in a character map")
    if step.remove_extra_whitespaces and any(" " in symbol for symbol in step.verbatim):
        raise _refusal("keeps the spaces inside user-defined symbols")
    space = _SPACE if step.escape_whitespaces else " "
    steps: list[normalizers.Normalizer] = []
    if step.remove_extra_whitespaces:
        steps.append(normalizers.Replace(Pattern(r"\A +"), ""))
        steps.append(normalizers.Replace(Pattern(" {2,}"), " "))
    if step.add_dummy_prefix:
        steps.append(normalizers.Prepend(space))
    if step.escape_whitespaces:
        steps.append(normalizers.Replace(Pattern(" ", "literal"), space))
    if step.remove_extra_whitespaces:
        steps.append(normalizers.Replace(Pattern(rf"{space}+\z"), ""))
    return steps


def _decoders(step: decoders.Decoder, model: Model) -> list[decoders.Decoder]:
    if not isinstance(step, decoders.SentencePiece):
        return [step]
    unescape = decoders.Replace(Pattern(_SPACE, "literal"), " ")
    space = " " if step.byte_fallback else _SPACE
    leading = MAX_COUNT if step.remove_extra_whitespaces else int(step.add_dummy_prefix)
    strip = [decoders.Strip(space, start=leading)] if leading else []
    if step.byte_fallback:  # so no text is unknown
        return [unescape, decoders.ByteFallback(), decoders.Fuse(), *strip]
    unknown = None if model.unk_id is None else model.tokens[model.unk_id]
    surface = [decoders.Replace(Pattern(unknown, "literal"), step.unk_surface)] if unknown else []
    return [*surface, decoders.Fuse(), *strip, unescape]


def _with_atoms(spec: Spec, model: BPE) -> tuple[AddedToken, ...]:
    """User-defined symbols become added tokens that are matched in the normalized text.

    Those are normalized themselves, so the normalizer has to leave them as they are.
    """
    symbols = {id: model.tokens[id] or "" for id in model.atoms}
    escape = normalizers.Replace(Pattern(" ", "literal"), _SPACE)
    if spec.splitters or spec.normalizers != (escape,) or " " in "".join(symbols.values()):
        raise _refusal("has user-defined symbols that stay whole with no space added after them")
    known = {token.id for token in spec.added}
    fresh = (AddedToken(id, s, normalized=True) for id, s in symbols.items() if id not in known)
    return (*spec.added, *fresh)
