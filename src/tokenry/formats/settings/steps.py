"""The changes that a model's settings make to the steps of a tokenizer.json or a `.model`.

transformers builds most pipelines anew from the settings, and each class acts on a few of them.
Here the file's steps stay, except for those that such a setting contradicts.
"""

from typing import Any, TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from tokenry.formats.settings import families
from tokenry.formats.settings.reading import ModelSettings
from tokenry.spec import Pattern, Spec, decoders, normalizers, splitters
from tokenry.spec.splitters import PrependScheme
from tokenry.spec.template import Trim

Step = TypeVar("Step")

_SPACE = "▁"
_BERT_FIELDS = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
    "clean_text": "clean_text",
}
_MISTRAL_TYPES = (None, "mistral", "mistral3", "ministral", "pixtral", "voxtral")
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_TEKKEN_PATTERN = (
    rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}*{_LOWER}+|[^\r\n\p{{L}}\p{{N}}]?{_UPPER}+{_LOWER}*"
    r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def with_stated_steps(spec: Spec, settings: ModelSettings) -> Spec:
    """`spec` under the settings that the model states and its class acts on."""
    values = {name: getattr(settings, name) for name in settings.family.reads}
    stated = {
        name: value
        for name, value in values.items()
        if value is not UNSET and (value is not None or name == "strip_accents")
    }
    if "strip_accents" in values:
        spec = _with_bert_normalizer(spec, stated)
    else:
        spec = _with_casing(spec, stated.get("do_lower_case"), stated.get("keep_accents"))
    if "split_by_punct" in stated:
        splitting: list[splitters.Splitter] = [splitters.Punctuation()]
        steps = _switched(spec.splitters, splitting, stated["split_by_punct"])
        spec = replace(spec, splitters=steps)
    if _is_byte_level(spec):
        spec = _with_byte_prefix(spec, stated, settings.class_name)
    else:
        spec = _with_space_prefix(spec, stated, settings)
    return _with_tekken_pattern(spec) if _asks_for_tekken_pattern(spec, settings) else spec


def _is_byte_level(spec: Spec) -> bool:
    steps = (*spec.splitters, *(spec.decoders or ()))
    return any(isinstance(step, (splitters.ByteLevel, decoders.ByteLevel)) for step in steps)


def _edited(steps: tuple[Step, ...], kind: type, **fields: object) -> tuple[Step, ...]:
    """The steps, with new values for some fields in those of one kind."""
    return tuple(replace(s, **fields) if isinstance(s, kind) else s for s in steps)  # type: ignore[type-var]


def _switched(
    steps: tuple[Step, ...], group: list[Step], wanted: bool, at: int = 0
) -> tuple[Step, ...]:
    """The steps with or without a group of them. A group that is missing goes to the index `at`."""
    if (group[-1] in steps) == wanted:
        return steps
    if wanted:
        return (*steps[:at], *group, *steps[at:])
    return tuple(step for step in steps if step not in group)


def _with_bert_normalizer(spec: Spec, stated: dict[str, Any]) -> Spec:
    """Apply BERT's settings. Other normalizers give way to BERT's if they contradict them."""
    fields = {field: stated[name] for name, field in _BERT_FIELDS.items() if name in stated}
    steps = spec.normalizers
    if any(isinstance(step, normalizers.Bert) for step in steps):
        return replace(spec, normalizers=_edited(steps, normalizers.Bert, **fields))
    lowers, strips = normalizers.Lowercase() in steps, normalizers.StripAccents() in steps
    if fields.get("lowercase", lowers) == lowers and fields.get("strip_accents") in (None, strips):
        return spec
    return replace(spec, normalizers=(normalizers.Bert(**{"lowercase": lowers} | fields),))


def _with_casing(spec: Spec, lowercase: bool | None, keep_accents: bool | None) -> Spec:
    """Turn lowercasing and the stripping of accents on or off. None leaves a step as it is.

    As in ALBERT, accents are stripped first, then the text is lowercased, and then the character
    map is applied.
    """

    def index_of(*kinds: type) -> int:
        return next((i for i, step in enumerate(steps) if isinstance(step, kinds)), len(steps))

    steps = spec.normalizers
    if lowercase is not None:
        at = index_of(normalizers.Precompiled)
        steps = _switched(steps, [normalizers.Lowercase()], lowercase, at)
    if keep_accents is not None:
        at = index_of(normalizers.Lowercase, normalizers.Precompiled)
        stripping: list[normalizers.Normalizer] = [
            normalizers.Unicode("NFKD"),
            normalizers.StripAccents(),
        ]
        steps = _switched(steps, stripping, not keep_accents, at)
    return spec if steps == spec.normalizers else replace(spec, normalizers=steps)


def _with_byte_prefix(spec: Spec, stated: dict[str, Any], class_name: str) -> Spec:
    """Apply `add_prefix_space` and `trim_offsets` to a byte-level tokenizer."""
    has_prefix = any(getattr(step, "add_prefix_space", False) for step in spec.splitters)
    prefix = stated.get("add_prefix_space", has_prefix)
    trims = spec.template.trims
    if prefix != has_prefix:
        steps = _edited(spec.splitters, splitters.ByteLevel, add_prefix_space=prefix)
        # Each piece of an earlier split would get a space. Only these classes have such a split.
        has_own_split = class_name in (*families.QWEN, "cohere")
        spec = replace(spec, splitters=steps if has_own_split else (splitters.ByteLevel(prefix),))
        if class_name in (*families.ROBERTA, "layoutlmv3"):
            trims = _edited(trims, Trim, add_prefix_space=prefix)
    if stated.get("trim_offsets", bool(trims)) != bool(trims):
        trims = () if trims else (Trim(prefix),)
    if trims == spec.template.trims:
        return spec
    return replace(spec, template=replace(spec.template, trims=trims))


def _with_space_prefix(spec: Spec, stated: dict[str, Any], settings: ModelSettings) -> Spec:
    """Decide which segments get a "▁" before them: all, the first or none."""
    is_model_file = any(isinstance(step, normalizers.SentencePiece) for step in spec.normalizers)
    reads_legacy = "legacy" in settings.family.reads or (is_model_file and not settings.class_name)
    legacy = settings.legacy if reads_legacy else None
    present = _prepend_scheme(spec)
    wanted: PrependScheme
    if not stated.get("add_prefix_space", present != "never"):
        wanted = "first" if settings.class_name == "debertav2" else "never"
    elif legacy is not None:
        wanted = "always" if legacy else "first"
    elif settings.class_name in families.LLAMA:
        wanted = "first" if present == "never" else present
    else:
        wanted = "always" if "add_prefix_space" in stated else present
    return spec if wanted == present else _with_prepend_scheme(spec, wanted)


def _prepend_scheme(spec: Spec) -> PrependScheme:
    for step in (*spec.normalizers, *spec.splitters):
        match step:
            case normalizers.Prepend() | normalizers.SentencePiece(add_dummy_prefix=True):
                return "always"
            case splitters.Metaspace(prepend_scheme=scheme):
                return scheme
    return "never"


def _with_prepend_scheme(spec: Spec, scheme: PrependScheme) -> Spec:
    """Leave the prefix to a Metaspace, since no other step can tell which segment is first."""
    kept = tuple(step for step in spec.normalizers if not isinstance(step, normalizers.Prepend))
    steps = spec.splitters
    if any(isinstance(step, splitters.Metaspace) for step in steps):
        steps = _edited(steps, splitters.Metaspace, prepend_scheme=scheme)
    elif scheme != "never":
        steps = (splitters.Metaspace(_SPACE, scheme, split=False), *steps)
    return replace(
        spec,
        normalizers=_edited(kept, normalizers.SentencePiece, add_dummy_prefix=False),
        splitters=steps,
        decoders=spec.decoders and _decoders_for(spec.decoders, scheme),
    )


def _decoders_for(
    steps: tuple[decoders.Decoder, ...], scheme: PrependScheme
) -> tuple[decoders.Decoder, ...]:
    """Decoders that take off the first space only if the prefix put one there."""
    has_prefix = scheme != "never"
    steps = _edited(steps, decoders.Metaspace, prepend_scheme=scheme)
    steps = _edited(steps, decoders.SentencePiece, add_dummy_prefix=has_prefix)
    if decoders.Fuse() in steps:
        return _switched(steps, [decoders.Strip(" ", start=1)], has_prefix, at=len(steps))
    return steps


def _asks_for_tekken_pattern(spec: Spec, settings: ModelSettings) -> bool:
    """Whether to mend the pattern, which transformers 4 saved wrong for Mistral's large models."""
    if not (settings.fix_mistral_regex and settings.model and _is_byte_level(spec)):
        return False
    is_old = (settings.model.transformers_version or "4.").startswith("4.")
    return is_old and settings.model_type in _MISTRAL_TYPES and len(spec.model.tokens) > 100_000


def _with_tekken_pattern(spec: Spec) -> Spec:
    rest = spec.splitters[1:] or spec.splitters
    return replace(spec, splitters=(splitters.Split(Pattern(_TEKKEN_PATTERN)), *rest))
