"""Lowers each normalizer, splitter and model of a spec to the engine's steps."""

from collections.abc import Iterator
from typing import assert_never

from tokenry import patterns, unicode
from tokenry.engine.pipeline.models.byte_bpe import ByteBPE
from tokenry.engine.pipeline.models.char_bpe import CharBPE
from tokenry.engine.pipeline.models.unigram import Unigram
from tokenry.engine.pipeline.models.wordpiece import WordPiece
from tokenry.engine.pipeline.stages import Stages
from tokenry.engine.pipeline.steps.added import Added
from tokenry.engine.pipeline.steps.base import Step
from tokenry.engine.pipeline.steps.canonical import Compose, Reorder
from tokenry.engine.pipeline.steps.edits import EnsurePrefix, Prepend, Replace, Strip
from tokenry.engine.pipeline.steps.maps import Map, PadWithSpaces, Remove, ToByteAlphabet
from tokenry.engine.pipeline.steps.rules import GraphemeRules, LongestRules
from tokenry.engine.pipeline.steps.split import FixedLength, Split
from tokenry.spec import AddedToken, Edition, Pattern, Spec, models, normalizers, splitters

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


def lower(spec: Spec) -> Stages:
    """The steps that carry out a spec."""
    edition = spec.edition
    normalize = [step for part in spec.normalizers for step in _normalizer(part, edition)]
    split = [step for part in spec.splitters for step in _splitter(part, edition)]
    special = {token.id for token in spec.added if token.special}
    model: Step
    match spec.model:
        case models.BPE(prefix="", suffix="", atoms=(), byte_fallback=False) as bpe if (
            split and isinstance(split[-1], ToByteAlphabet)
        ):
            model = ByteBPE(bpe, special)
        case models.BPE() as bpe:
            if atoms := [AddedToken(id, str(bpe.tokens[id])) for id in bpe.atoms]:
                split.append(Added(atoms, edition))
            model = CharBPE(bpe, special)
        case models.Unigram() as unigram:
            model = Unigram(unigram)
        case models.Entropy() as entropy:
            from tokenry.engine.pipeline.models.entropy import (
                lower_entropy,  # few tokenizers need it
            )

            model = lower_entropy(entropy, special)
        case models.WordPiece() | models.WordLevel() as words:
            model = WordPiece(words)
        case other:
            assert_never(other)
    return Stages(normalize, split, model).finding(spec.added, edition)


def _normalizer(part: normalizers.Normalizer, edition: Edition) -> Iterator[Step]:
    match part:
        case normalizers.Unicode(form):
            classes = unicode.combining_classes(edition)
            yield Map(unicode.mapping("nfkd" if "K" in form else "nfd", edition))
            yield Reorder(classes)
            if form.endswith("C"):
                yield Compose(classes, unicode.compositions(edition))
        case normalizers.Lowercase():
            yield Map(unicode.mapping("lowercase", edition))
        case normalizers.Strip(left, right):
            if left or right:
                yield Strip(unicode.ranges("whitespace", edition), left=left, right=right)
        case normalizers.StripAccents():
            yield Remove(unicode.ranges("combining_mark", edition))
        case normalizers.Nmt():
            yield Remove(NMT_REMOVED)
            yield Map(dict.fromkeys(map(ord, NMT_SPACES), " "))
        case normalizers.ByteLevel():
            yield ToByteAlphabet()
        case normalizers.Prepend(prefix):
            yield Prepend(prefix)
        case normalizers.Replace(Pattern(source, "literal"), content) if len(source) == 1:
            yield Map({ord(source): content})
        case normalizers.Replace(pattern, content):
            yield Replace(patterns.compile_pattern(pattern, edition), content)
        case normalizers.Precompiled(charsmap):
            yield GraphemeRules(charsmap, patterns.graphemes(edition))
        case normalizers.Bert():
            yield from _bert(part, edition)
        case normalizers.SentencePiece():
            yield from _sentencepiece(part)
        case _:
            assert_never(part)


def _bert(part: normalizers.Bert, edition: Edition) -> Iterator[Step]:
    if part.clean_text:
        yield Remove(unicode.ranges("bert_control", edition))
        spaces = unicode.ranges("whitespace", edition)
        yield Map({c: " " for first, last in spaces for c in range(first, last + 1) if c != 0x20})
    if part.handle_chinese_chars:
        yield PadWithSpaces(IDEOGRAPHS)
    if part.lowercase if part.strip_accents is None else part.strip_accents:
        yield from _normalizer(normalizers.Unicode("NFD"), edition)
        yield Remove(unicode.ranges("nonspacing_mark", edition))
    if part.lowercase:
        yield from _normalizer(normalizers.Lowercase(), edition)


def _sentencepiece(part: normalizers.SentencePiece) -> Iterator[Step]:
    space = "▁" if part.escape_whitespaces else " "
    if part.charsmap:
        yield LongestRules(part.charsmap, part.verbatim)
    if part.remove_extra_whitespaces:
        yield Strip(_only(" "), left=True)
        yield Replace(patterns.compile_pattern(Pattern("  +")), " ")
    if part.add_dummy_prefix:
        yield Prepend(space, always=True)
    yield Map({ord(" "): space})
    if part.remove_extra_whitespaces:
        yield Strip(_only(space), right=True)


def _splitter(part: splitters.Splitter, edition: Edition) -> Iterator[Step]:
    def one_of(name: str) -> patterns.Automaton:
        return patterns.one_of(unicode.ranges(name, edition))

    match part:
        case splitters.Split(pattern, behavior, invert):
            yield Split(patterns.compile_pattern(pattern, edition), behavior, invert)
        case splitters.ByteLevel(add_prefix_space, use_regex):
            if add_prefix_space:
                yield EnsurePrefix(" ")
            if use_regex:
                yield Split(patterns.compile_pattern(splitters.GPT2_PATTERN, edition), "Isolated")
            yield ToByteAlphabet()
        case splitters.Metaspace(replacement, scheme, splits):
            yield Map({ord(" "): replacement})
            if scheme != "never":
                yield EnsurePrefix(replacement, scheme)
            if splits:
                yield Split(patterns.one_of(_only(replacement)), "MergedWithNext")
        case splitters.Bert():
            yield Split(one_of("whitespace"), "Removed")
            yield Split(one_of("punctuation"), "Isolated")
        case splitters.Whitespace():
            yield Split(patterns.words(edition), "Removed", invert=True)
        case splitters.WhitespaceSplit():
            yield Split(one_of("whitespace"), "Removed")
        case splitters.UnicodeScripts():
            yield Split(patterns.script_runs(edition), "Removed", invert=True)
        case splitters.Punctuation(behavior):
            # `tokenizers` 1.x has its newer table only where punctuation joins no neighbour.
            tables: Edition = edition if behavior in ("Isolated", "Removed") else "1.0"
            yield Split(patterns.one_of(unicode.ranges("punctuation", tables)), behavior)
        case splitters.Digits(individual):
            yield Split(one_of("numeric"), "Isolated" if individual else "Contiguous")
        case splitters.CharDelimiterSplit(delimiter):
            yield Split(patterns.one_of(_only(delimiter)), "Removed")
        case splitters.FixedLength(length):
            yield FixedLength(length)
        case _:
            assert_never(part)


def _only(character: str) -> unicode.Ranges:
    return ((ord(character), ord(character)),)
