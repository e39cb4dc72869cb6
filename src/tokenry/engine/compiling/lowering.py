"""Lowers each normalizer and splitter of a spec to the engine's steps."""

from collections.abc import Iterator
from typing import assert_never

from tokenry import patterns, unicode
from tokenry.engine.compiling import steps
from tokenry.engine.compiling.models import lower_model
from tokenry.engine.compiling.stages import Stages
from tokenry.engine.compiling.steps import Lowered
from tokenry.engine.pipeline.models.base import Model
from tokenry.spec import (
    AddedToken,
    Edition,
    Pattern,
    Spec,
    decoders,
    models,
    normalizers,
    splitters,
)

# BERT's "Chinese characters", and the characters that the Nmt normalizer removes or makes spaces.
IDEOGRAPHS = (
    (0x3400, 0x4DBF),
    (0x4E00, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x2A6DF),
    (0x2A700, 0x2B81F),
    (0x2B920, 0x2CEAF),
    (0x2F800, 0x2FA1F),
)
NMT_REMOVED = ((0x01, 0x08), (0x0B, 0x0B), (0x0E, 0x1F), (0x7F, 0x7F), (0x8F, 0x8F), (0x9F, 0x9F))
NMT_SPACES = "\t\n\f\r\u1680\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2581\ufeff\ufffd"


def lower(spec: Spec, model: Model | None = None) -> Stages:
    """The steps that carry out a spec. `model` is the last of them, if it is compiled already."""
    edition = spec.edition
    for part in spec.decoders or ():  # they are compiled later, but a bad pattern is refused now
        if isinstance(part, decoders.Replace):
            patterns.replace(part.pattern, " ", part.content, edition)
    normalize = [step for part in spec.normalizers for step in _normalizer(part, edition)]
    split = [step for part in spec.splitters for step in _splitter(part, edition)]
    if isinstance(bpe := spec.model, models.BPE) and bpe.atoms:
        split.append(
            steps.added([AddedToken(id, str(bpe.tokens[id])) for id in bpe.atoms], edition)
        )
    return Stages(normalize, split, lower_model(spec, model)).finding(spec.added, edition)


def _normalizer(part: normalizers.Normalizer, edition: Edition) -> Iterator[Lowered]:
    match part:
        case normalizers.Unicode(form):
            classes = unicode.combining_classes(edition)
            yield steps.mapping(unicode.mapping("nfkd" if "K" in form else "nfd", edition))
            yield steps.reorder(classes)
            if form.endswith("C"):
                yield steps.compose(classes, unicode.compositions(edition))
        case normalizers.Lowercase():
            yield steps.mapping(unicode.mapping("lowercase", edition))
        case normalizers.Strip(left, right):
            if left or right:
                yield steps.strip(unicode.ranges("whitespace", edition), left=left, right=right)
        case normalizers.StripAccents():
            yield steps.remove(unicode.ranges("combining_mark", edition))
        case normalizers.Nmt():
            yield steps.remove(NMT_REMOVED)
            yield steps.mapping(dict.fromkeys(map(ord, NMT_SPACES), " "))
        case normalizers.ByteLevel():
            yield steps.to_byte_alphabet()
        case normalizers.Prepend(prefix):
            yield steps.prepend(prefix)
        case normalizers.Replace(Pattern(source, "literal"), content) if len(source) == 1:
            yield steps.mapping({ord(source): content})
        case normalizers.Replace(pattern, content):
            yield steps.replace(patterns.compile_pattern(pattern, edition), content)
        case normalizers.Precompiled(charsmap):
            yield steps.grapheme_rules(charsmap, patterns.graphemes(edition))
        case normalizers.Bert():
            yield from _bert(part, edition)
        case normalizers.SentencePiece():
            yield from _sentencepiece(part)
        case _:
            assert_never(part)


def _bert(part: normalizers.Bert, edition: Edition) -> Iterator[Lowered]:
    if part.clean_text:
        yield steps.remove(unicode.ranges("bert_control", edition))
        spaces = unicode.ranges("whitespace", edition)
        yield steps.mapping(
            {c: " " for first, last in spaces for c in range(first, last + 1) if c != 0x20}
        )
    if part.handle_chinese_chars:
        yield steps.pad_with_spaces(IDEOGRAPHS)
    if part.lowercase if part.strip_accents is None else part.strip_accents:
        yield from _normalizer(normalizers.Unicode("NFD"), edition)
        yield steps.remove(unicode.ranges("nonspacing_mark", edition))
    if part.lowercase:
        yield from _normalizer(normalizers.Lowercase(), edition)


def _sentencepiece(part: normalizers.SentencePiece) -> Iterator[Lowered]:
    space = "▁" if part.escape_whitespaces else " "
    if part.charsmap:
        yield steps.longest_rules(part.charsmap, part.verbatim)
    if part.remove_extra_whitespaces:
        yield steps.strip(_only(" "), left=True)
        yield steps.replace(patterns.compile_pattern(Pattern("  +")), " ")
    if part.add_dummy_prefix:
        yield steps.prepend(space, always=True)
    yield steps.mapping({ord(" "): space})
    if part.remove_extra_whitespaces:
        yield steps.strip(_only(space), right=True)


def _splitter(part: splitters.Splitter, edition: Edition) -> Iterator[Lowered]:
    def one_of(name: str) -> patterns.Automaton:
        return patterns.one_of(unicode.ranges(name, edition))

    match part:
        case splitters.Split(pattern, behavior, invert):
            yield steps.split(patterns.compile_pattern(pattern, edition), behavior, invert)
        case splitters.ByteLevel(add_prefix_space, use_regex):
            if add_prefix_space:
                yield steps.ensure_prefix(" ")
            if use_regex:
                yield steps.split(
                    patterns.compile_pattern(splitters.GPT2_PATTERN, edition), "Isolated"
                )
            yield steps.to_byte_alphabet()
        case splitters.Metaspace(replacement, scheme, splits):
            yield steps.mapping({ord(" "): replacement})
            if scheme != "never":
                yield steps.ensure_prefix(replacement, scheme)
            if splits:
                yield steps.split(patterns.one_of(_only(replacement)), "MergedWithNext")
        case splitters.Bert():
            yield steps.split(one_of("whitespace"), "Removed")
            yield steps.split(one_of("punctuation"), "Isolated")
        case splitters.Whitespace():
            yield steps.split(patterns.words(edition), "Removed", invert=True)
        case splitters.WhitespaceSplit():
            yield steps.split(one_of("whitespace"), "Removed")
        case splitters.UnicodeScripts():
            yield steps.split(patterns.script_runs(edition), "Removed", invert=True)
        case splitters.Punctuation(behavior):
            # `tokenizers` 1.x has its newer table only where punctuation joins no neighbour.
            tables: Edition = edition if behavior in ("Isolated", "Removed") else "1.0"
            yield steps.split(patterns.one_of(unicode.ranges("punctuation", tables)), behavior)
        case splitters.Digits(individual):
            yield steps.split(one_of("numeric"), "Isolated" if individual else "Contiguous")
        case splitters.CharDelimiterSplit(delimiter):
            yield steps.split(patterns.one_of(_only(delimiter)), "Removed")
        case splitters.FixedLength(length):
            yield steps.fixed_length(length)
        case splitters.Prefix(prefix):
            yield steps.prefix_pieces(prefix)
        case _:
            assert_never(part)


def _only(character: str) -> unicode.Ranges:
    return ((ord(character), ord(character)),)
