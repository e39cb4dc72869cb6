"""The steps that `tokenizers` 1.x, which reads version 2.0, runs differently from 0.23."""

from typing import assert_never

from tokenry.errors import ConversionError
from tokenry.formats.tokenizer_json.oniguruma import to_oniguruma
from tokenry.spec import Pattern, Spec, decoders, normalizers, splitters

_NEWER_TABLES = "uses newer Unicode tables"


def require_same_in_version1(spec: Spec) -> None:
    """Refuse a spec from a file of version 2.0 whose ids could change under version 1.0."""
    differences = [
        *((step, _of_normalizer(step)) for step in spec.normalizers),
        *((step, _of_splitter(step)) for step in spec.splitters),
        *((s, _of_pattern(s.pattern)) for s in spec.decoders or () if type(s) is decoders.Replace),
    ]
    for step, difference in differences:
        if difference:
            raise ConversionError(
                f"the step {type(step).__name__} {difference} in version 2.0 of tokenizer.json"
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
        ):
            return None
        case _:
            assert_never(step)


def _of_pattern(pattern: Pattern) -> str | None:
    """1.x only imitates Oniguruma, so a pattern must mean the same in both dialects."""
    if pattern.dialect == "oniguruma" and to_oniguruma(pattern.source) != pattern.source:
        return "has its pattern read by another engine"
    return None
