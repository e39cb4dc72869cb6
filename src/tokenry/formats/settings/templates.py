"""The tokens that a model's settings put around a text, as in transformers."""

from collections.abc import Sequence

from msgspec.structs import replace

from tokenry.errors import FormatError
from tokenry.formats.settings import families
from tokenry.formats.settings.reading import ModelSettings
from tokenry.formats.vocabulary.lookup import ids_among
from tokenry.spec import Spec
from tokenry.spec.base import require
from tokenry.spec.models import WordPiece
from tokenry.spec.template import Fixed, Layout, Text


def with_bos_and_eos(spec: Spec, settings: ModelSettings) -> Spec:
    """The spec with the template that `add_bos_token` and `add_eos_token` ask for, if it has none.

    This is for the formats that store no template. Beside a tokenizer.json, neither setting
    applies.
    """
    if any(spec.template.around()):
        return spec
    if settings.named_class in families.T5:
        return _surrounded(spec, [], [_role(spec, "eos_token")], each_text=True)
    before = [_role(spec, "bos_token")] if settings.add_bos_token else []
    after = [_role(spec, "eos_token")] if settings.add_eos_token else []
    return _surrounded(spec, before, after, each_text=True, second_type=1)


def with_stated_roles(spec: Spec, settings: ModelSettings) -> Spec:
    """The spec with each token that the settings give a role in the places that use that role.

    If they name another `cls_token`, for example, that one opens BERT's template.
    """
    template, roles = spec.template, spec.config.roles
    stated = {role: token for role, token in roles.items() if role in settings.roles}
    old_ids = [slot.id for slot in template.single if isinstance(slot, Fixed)]
    ends = settings.family.ends
    if len(old_ids) == len(ends) and stated.keys() & ends:
        pairs = zip(old_ids, ends, strict=True)
        new = {old: _id(spec, stated[role]) for old, role in pairs if role in stated}

        def renamed(layout: Layout) -> Layout:
            return tuple(
                replace(slot, id=new.get(slot.id, slot.id)) if isinstance(slot, Fixed) else slot
                for slot in layout
            )

        spec = _with_layouts(spec, renamed(template.single), renamed(template.pair))
    if isinstance(spec.model, WordPiece) and ends and "unk_token" in stated:
        unk_id = _id(spec, stated["unk_token"])
        if unk_id != spec.model.unk_id and spec.model.has(unk_id):
            spec = replace(spec, model=replace(spec.model, unk_id=unk_id))
    return spec


def with_language(spec: Spec, settings: ModelSettings) -> Spec:
    """The spec with the template of a translation or speech model, which names a language."""
    name, language = settings.class_name, settings.src_lang and str(settings.src_lang)
    if name == "whisper" and (settings.language or settings.task or settings.predict_timestamps):
        from tokenry.formats.settings.whisper import opening_tokens

        ending = [_role(spec, "eos_token")]
        return _surrounded(spec, opening_tokens(settings), ending, second_type=1)
    if name == "nllb" and settings.legacy_behaviour:
        name, language = "mbart", language or "eng_Latn"
    if not language or name not in ("mbart", "mbart50", "nllb", "seamlessm4t"):
        return spec
    if name == "seamlessm4t" and "__" not in language:
        language = f"__{language}__"
    eos = _role(spec, "eos_token")
    if name == "mbart":
        return _surrounded(spec, [], [eos, language])
    return _surrounded(spec, [language], [eos])


def _surrounded(
    spec: Spec,
    before: Sequence[str],
    after: Sequence[str],
    each_text: bool = False,
    second_type: int = 0,
) -> Spec:
    """Put tokens around one text, and around a pair as a whole or around each of its texts."""

    def fixed(tokens: Sequence[str], type_id: int = 0) -> Layout:
        return tuple(Fixed(_id(spec, token), type_id) for token in tokens)

    first, second = (*fixed(before), Text(0)), (Text(1, second_type), *fixed(after, second_type))
    between = (*fixed(after), *fixed(before, second_type)) if each_text else ()
    return _with_layouts(spec, (*first, *fixed(after)), (*first, *between, *second))


def _with_layouts(spec: Spec, single: Layout, pair: Layout) -> Spec:
    template = replace(spec.template, single=single, pair=pair)
    return spec if template == spec.template else replace(spec, template=template)


def _role(spec: Spec, role: str) -> str:
    require(role in spec.config.roles, f"the configuration beside it adds a {role}, but names none")
    return spec.config.roles[role]


def _id(spec: Spec, token: str) -> int:
    ids = {added.content: added.id for added in spec.added if added.content == token}
    if ids := ids or ids_among({token}, spec.model.tokens):
        return ids[token]
    raise FormatError(
        f"the configuration beside it puts {token!r:.80} around a text, but that is not a token"
    )
