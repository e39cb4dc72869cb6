"""Fills a spec's `Config` from a model's settings, and writes it back as tokenizer_config.json."""

import msgspec
from msgspec.structs import replace

from tokenry.formats.settings.reading import ModelSettings, as_token
from tokenry.spec import Config, Spec
from tokenry.spec.template import Fixed

_USUAL_TOKENS = {
    "bos_token": ("<s>", "<bos>", "<|begin_of_text|>", "<|startoftext|>"),
    "eos_token": ("</s>", "<eos>", "<|end_of_text|>", "<|endoftext|>"),
    "unk_token": ("[UNK]", "<unk>"),
    "pad_token": ("[PAD]", "<pad>"),
    "cls_token": ("[CLS]",),
    "sep_token": ("[SEP]",),
    "mask_token": ("[MASK]", "<mask>"),
}
USUAL_SPECIAL_TOKENS = frozenset(token for tokens in _USUAL_TOKENS.values() for token in tokens)

_NO_LIMIT = 1e20  # transformers writes 1e30 for a model whose length it does not know


def configure(spec: Spec, settings: ModelSettings) -> Spec:
    """`spec` with its config filled in, and nothing else changed."""
    limit, controls = settings.model_max_length, settings.chat_control_tokens
    templates = _chat_templates(settings)
    config = Config(
        roles=_roles(spec, settings, templates),
        model_max_length=int(limit) if limit and 1 <= limit < _NO_LIMIT else None,
        padding_side=settings.padding_side or settings.family.padding_side,
        truncation_side=settings.truncation_side or spec.config.truncation_side,
        model_input_names=settings.model_input_names or _input_names(spec, settings),
        chat_templates=templates,
        chat_control_tokens=msgspec.UNSET if controls is None else controls,
    )
    return replace(spec, config=config)


def _roles(spec: Spec, settings: ModelSettings, templates: dict[str, str]) -> dict[str, str]:
    """The token of each role, such as "pad_token", if the vocabulary has that token.

    The first of these that names one decides: the settings, the model's class, the tokenizer's own
    file, and the usual names such as "[PAD]".
    """
    added = {token.content for token in spec.added}
    # A chat template that uses a role prints nothing for it in transformers, which guesses no
    # roles. So such a role is not guessed here either.
    sources = "".join(templates.values())
    usual = {role: token for role, token in _usual_roles(spec).items() if role not in sources}
    assumed = {role: token for role, token in settings.family.roles.items() if token in added}
    stated = {role: token and as_token(token).content for role, token in settings.roles.items()}
    return {
        role: token
        for role, token in (usual | spec.config.roles | assumed | stated).items()
        if token and (token in added or token in spec.model.tokens)
    }


def _usual_roles(spec: Spec) -> dict[str, str]:
    special = {token.content for token in spec.added if token.special}
    return {
        role: found[0]
        for role, tokens in _USUAL_TOKENS.items()
        if (found := [token for token in tokens if token in special])
    }


def _input_names(spec: Spec, settings: ModelSettings) -> tuple[str, ...]:
    if settings.tokenizer_class or settings.model_type:
        return settings.family.input_names
    # BERT's template gives the second text's separator a type of its own.
    typed = any(isinstance(slot, Fixed) and slot.type_id for slot in spec.template.pair)
    typed &= any(token.content == "[SEP]" for token in spec.added)
    return ("input_ids", *["token_type_ids"] * typed, "attention_mask")


def _chat_templates(settings: ModelSettings) -> dict[str, str]:
    match settings.chat_template:
        case str(template):
            return {"default": template}
        case list(templates):
            return {entry.name: entry.template for entry in templates}
        case templates:
            return templates or {}


def write_config(spec: Spec) -> bytes:
    """A tokenizer_config.json from which `configure` gives `spec.config` again."""
    config, templates = spec.config, spec.config.chat_templates
    flags = ("content", "special", "normalized", "single_word", "lstrip", "rstrip")
    fields: dict[str, object] = {
        "tokenizer_class": "PreTrainedTokenizerFast",  # which runs tokenizer.json as it stands
        **dict.fromkeys(_usual_roles(spec)),
        **{role: token for role, token in config.roles.items() if role.endswith("_token")},
        "padding_side": config.padding_side,
        "truncation_side": config.truncation_side,
        "model_input_names": config.model_input_names,
        "added_tokens_decoder": {t.id: {f: getattr(t, f) for f in flags} for t in spec.added},
    }
    if others := {role: t for role, t in config.roles.items() if not role.endswith("_token")}:
        fields["extra_special_tokens"] = others
    if config.chat_control_tokens is not msgspec.UNSET:
        fields["chat_control_tokens"] = config.chat_control_tokens
    if config.model_max_length is not None:
        fields["model_max_length"] = config.model_max_length
    if templates.keys() == {"default"}:
        fields["chat_template"] = templates["default"]
    elif templates:
        fields["chat_template"] = [{"name": n, "template": t} for n, t in templates.items()]
    return msgspec.json.format(msgspec.json.encode(fields)) + b"\n"
