"""Builds the stages around the model from the names that a user gives them."""

import re
from collections.abc import Iterator

from tokenry.errors import ArgumentError, FormatError, Option
from tokenry.formats.ranks.encodings import ENCODINGS
from tokenry.patterns import compile_pattern
from tokenry.spec import Pattern, Template, decoders, normalizers, splitters
from tokenry.spec.splitters import GPT2_PATTERN
from tokenry.spec.template import Fixed, Layout, Text
from tokenry.training.settings import Settings

# A word takes one sign or space before it, and keeps its marks and zero-width joiners.
DEFAULT_PATTERN = (
    "[^\\r\\n\\p{L}\\p{N}]?\\p{L}[\\p{L}\\p{M}\u200c\u200d]*|\\p{N}{1,3}\\p{M}*"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

SPLITS: dict[str, tuple[splitters.Splitter, ...]] = {
    "default": (splitters.Split(Pattern(DEFAULT_PATTERN)),),
    "gpt2": (splitters.Split(GPT2_PATTERN),),
    "cl100k": (splitters.Split(Pattern(ENCODINGS["cl100k_base"].pattern, "tiktoken")),),
    "o200k": (splitters.Split(Pattern(ENCODINGS["o200k_base"].pattern, "tiktoken")),),
    "bert": (splitters.Bert(),),
    "whitespace": (splitters.Whitespace(),),
    "sentencepiece": (splitters.Metaspace(),),
    "none": (),
}
DROPS_SPACES = ("bert", "whitespace")

NORMALIZERS: dict[str, tuple[normalizers.Normalizer, ...]] = {
    "nfc": (normalizers.Unicode("NFC"),),
    "nfd": (normalizers.Unicode("NFD"),),
    "nfkc": (normalizers.Unicode("NFKC"),),
    "nfkd": (normalizers.Unicode("NFKD"),),
    "lowercase": (normalizers.Lowercase(),),
    "strip-accents": (normalizers.Unicode("NFD"), normalizers.StripAccents()),
    "bert": (normalizers.Bert(),),
    "bert-cased": (normalizers.Bert(lowercase=False),),
    "none": (),
}

_SLOT = re.compile(r"(.+?)(?::([0-9]{1,9}))?")


def make_normalizers(names: str | tuple[str, ...]) -> Iterator[normalizers.Normalizer]:
    """The normalizers for some names, which may be one string with commas between them."""
    for name in re.findall(r"[^,\s]+", names if isinstance(names, str) else ",".join(names)):
        if (steps := NORMALIZERS.get(name.lower().replace("_", "-"))) is None:
            raise ArgumentError(
                Option("normalize"), f" takes {', '.join(NORMALIZERS)}, not {name!r:.80}"
            )
        yield from steps


def make_splitters(split: str, byte_level: bool) -> tuple[splitters.Splitter, ...]:
    """The splitters for a split's name or pattern, ending with ByteLevel if that is wanted."""
    if split == "gpt2" and byte_level:
        return (splitters.ByteLevel(),)
    steps = SPLITS[split] if split in SPLITS else (splitters.Split(_pattern(split)),)
    return (*steps, splitters.ByteLevel(use_regex=False)) if byte_level else steps


def _pattern(source: str) -> Pattern:
    if re.fullmatch(r"[\w-]{3,}", source):  # a mistyped name would make a useless pattern
        raise ArgumentError(
            Option("split"), f" takes {', '.join(SPLITS)} or a pattern, not {source!r:.80}"
        )
    try:
        compile_pattern(Pattern(source))
    except FormatError as error:
        raise ArgumentError(Option("split"), ": ", *error.parts) from None
    return Pattern(source)


def make_decoders(settings: Settings) -> tuple[decoders.Decoder, ...] | None:
    """The decoders that undo the spelling and the marks of these settings."""
    drops_spaces = settings.split in DROPS_SPACES
    steps: list[decoders.Decoder] = [decoders.Fuse()]
    if settings.byte_level:
        steps = [decoders.ByteLevel()]
    elif settings.byte_fallback:
        steps.insert(0, decoders.ByteFallback())
    elif drops_spaces:  # with no mark, nothing tells where words end: show a space after each token
        return (decoders.BPE(settings.end_of_word),) if settings.end_of_word else None
    if settings.end_of_word:
        steps.append(decoders.Replace(Pattern(settings.end_of_word, "literal"), " " * drops_spaces))
        steps += [decoders.Replace(Pattern(r" \z"), "")] * drops_spaces
    if settings.split == "sentencepiece":
        steps += decoders.Replace(Pattern("▁", "literal"), " "), decoders.Strip(" ", start=1)
    return tuple(steps)


def template_tokens(settings: Settings) -> list[str]:
    """The tokens that the two templates name."""
    slots = _slots(f"{settings.template or ''} {settings.pair_template or ''}")
    return [name for name, _ in slots if name not in ("$A", "$B")]


def make_template(settings: Settings, ids: dict[str, int]) -> Template:
    """The template of the settings, whose tokens have these `ids`.

    With no `pair_template`, the second text of a pair is followed by whatever follows the first.
    """

    def layout(option: str, slots: list[tuple[str, int]], texts: list[str]) -> Layout:
        if sorted(name for name, _ in slots if name in ("$A", "$B")) != texts:
            raise ArgumentError(
                Option(option),
                f" must hold {' and '.join(texts)} once, set off by spaces,"
                " as in '[CLS] $A [SEP]' or '[CLS] $A [SEP] $B:1 [SEP]:1'",
            )
        places = {"$A": lambda kind: Text(0, kind), "$B": lambda kind: Text(1, kind)}
        return tuple(places[n](kind) if n in places else Fixed(ids[n], kind) for n, kind in slots)

    slots = _slots(settings.template or "$A")
    single = layout("template", slots, ["$A"])
    names = [name for name, _ in slots]
    second = [(name, 1) for name in ("$B", *names[names.index("$A") + 1 :])]
    pair = _slots(settings.pair_template or "") or slots + second
    return Template(single, layout("pair_template", pair, ["$A", "$B"]))


def _slots(template: str) -> list[tuple[str, int]]:
    """Each word of a template with its type id, as in `[SEP]:1`."""
    found = filter(None, map(_SLOT.fullmatch, template.split()))
    return [(slot[1], int(slot[2] or 0)) for slot in found]
