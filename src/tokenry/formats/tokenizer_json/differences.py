"""The steps that `tokenizers` 1.x and llama.cpp run differently from `tokenizers` 0.23."""

import re
from typing import assert_never

from msgspec.structs import replace

from tokenry.errors import ConversionError
from tokenry.formats.tokenizer_json.oniguruma import to_oniguruma
from tokenry.spec import Pattern, Spec, decoders, models, normalizers, splitters
from tokenry.unicode import difference
from tokenry.unicode.tables import property_ranges

_NEWER_TABLES = "uses newer Unicode tables"


def in_version1(spec: Spec) -> Spec:
    """A spec that gives the same ids under the rules of version 1.0, or a refusal."""
    if spec.edition == "llama.cpp":
        return _without_llama_cpp(spec)
    if spec.edition == "2.0":
        _require_same_in_version1(spec)
    return spec


def _without_llama_cpp(spec: Spec) -> Spec:
    """Only BPE carries over, once its patterns leave out what llama.cpp's Unicode lacks."""
    if isinstance(spec.model, models.WordPiece):
        raise _llama_cpp_only("WordPiece has a normalizer and a mark for words of its own")
    if isinstance(spec.model, models.Unigram):
        raise _llama_cpp_only("Unigram has a normalizer of its own, and never matches some tokens")
    for token in spec.added:
        if token.lstrip or token.rstrip:
            raise _llama_cpp_only(f"token {token.content!r:.80} strips only ASCII's spaces")
    steps = (
        replace(step, pattern=Pattern(re.sub(r"\\p\{(\w+)\}", _older_class, step.pattern.source)))
        if isinstance(step, splitters.Split)
        else step
        for step in spec.splitters
    )
    return replace(spec, splitters=tuple(steps), edition="1.0")


def _llama_cpp_only(what: str) -> ConversionError:
    return ConversionError(
        f"llama.cpp's {what}, which no other format can express;"
        " use the tokenizer.json that is published with the model"
    )


def _older_class(found: re.Match[str]) -> str:
    """A property such as `\\p{L}` as a class, less the characters that llama.cpp does not know."""
    name = found[1].lower()
    newer = difference(property_ranges(name), property_ranges(name, "llama.cpp"))
    members = "".join(rf"\x{{{low:X}}}-\x{{{high:X}}}" for low, high in newer)
    return f"[{found[0]}&&[^{members}]]" if members else found[0]


def _require_same_in_version1(spec: Spec) -> None:
    """Refuse a spec from a file of version 2.0 whose ids could change under version 1.0."""
    differences = [
        *((step, _of_normalizer(step)) for step in spec.normalizers),
        *((step, _of_splitter(step)) for step in spec.splitters),
        *((s, _of_pattern(s.pattern)) for s in spec.decoders or () if type(s) is decoders.Replace),
    ]
    for step, problem in differences:
        if problem:
            raise ConversionError(
                f"the step {type(step).__name__} {problem} in version 2.0 of tokenizer.json"
                " than in 1.0, so ids could change; keep the file of version 2.0"
            )


def _of_normalizer(step: normalizers.Normalizer) -> str | None:
    match step:
        case normalizers.Bert():
            return _NEWER_TABLES if step.lowercase or step.strip_accents else None
        case normalizers.Unicode() | normalizers.Lowercase():
            return _NEWER_TABLES
        case normalizers.Replace(pattern):
            return _of_pattern(pattern)
        case (
            normalizers.Strip()
            | normalizers.StripAccents()
            | normalizers.Nmt()
            | normalizers.ByteLevel()
            | normalizers.Prepend()
            | normalizers.Precompiled()
            | normalizers.SentencePiece()
        ):
            return None
        case _:
            assert_never(step)


def _of_splitter(step: splitters.Splitter) -> str | None:
    match step:
        case splitters.Bert() | splitters.Punctuation() | splitters.Digits():
            return _NEWER_TABLES
        case splitters.Split(pattern):
            return _of_pattern(pattern)
        case (
            splitters.ByteLevel()
            | splitters.Metaspace()
            | splitters.Whitespace()
            | splitters.WhitespaceSplit()
            | splitters.UnicodeScripts()
            | splitters.CharDelimiterSplit()
            | splitters.FixedLength()
            | splitters.Prefix()
        ):
            return None
        case _:
            assert_never(step)


def _of_pattern(pattern: Pattern) -> str | None:
    """1.x only imitates Oniguruma, so a pattern must mean the same in both dialects."""
    if pattern.dialect == "oniguruma" and to_oniguruma(pattern.source) != pattern.source:
        return "has its pattern read by another engine"
    return None
