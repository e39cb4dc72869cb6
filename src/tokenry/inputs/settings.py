"""Changes a tokenizer's settings, for `Tokenizer.with_settings`."""

from collections.abc import Mapping
from typing import Any, TypedDict

import msgspec
from msgspec.structs import replace

from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.inputs.arguments import one_of, whole_number
from tokenry.spec.config import Config, Side


class Settings(TypedDict, total=False):
    """The keywords of `with_settings`, under transformers' names. None takes a setting away.

    - A role such as `pad_token` is one of the special tokens.
    - `chat_template` is Jinja source, or a dict of several by name, one of them "default".
    - `model_max_length` and the sides apply where a call asks for truncation or padding.
    - `model_input_names` are the keys that a call gives.
    """

    bos_token: str | None
    eos_token: str | None
    pad_token: str | None
    cls_token: str | None
    sep_token: str | None
    mask_token: str | None
    chat_template: str | dict[str, str] | None
    model_max_length: int | None
    padding_side: Side
    truncation_side: Side
    model_input_names: tuple[str, ...] | list[str]


def changed_config(engine: Engine, settings: Mapping[str, Any]) -> Config:
    """An engine's config with these settings, each of which is checked."""
    config = engine.spec.config
    for name, given in settings.items():
        value = _checked(name, given)
        if name.endswith("_token"):
            config = replace(config, roles=_with_role(engine, config.roles, name, value))
        elif name == "chat_template":
            config = replace(config, chat_templates=_by_name(value))
        else:
            config = replace(config, **{name: value})
    return config


def _checked(name: str, value: object) -> Any:
    if name not in (kinds := Settings.__annotations__):
        raise ArgumentTypeError(f"there is no setting {name!r}; there are {', '.join(kinds)}")
    if name == "model_max_length" and value is not None:
        return whole_number(name, value, 1)
    if name.endswith("_side"):
        return one_of(name, value, ("right", "left"))
    try:
        kind = tuple[str, ...] if name == "model_input_names" else kinds[name]
        # By way of JSON, as it is saved. That makes NumPy's strings plain, and refuses surrogates.
        as_json = msgspec.json.encode(msgspec.convert(value, kind), enc_hook=str.__str__)
        return msgspec.json.decode(as_json, type=kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ArgumentError(Option(name), f" cannot be {value!r:.60}: {error}") from None


def _with_role(
    engine: Engine, roles: dict[str, str], role: str, token: str | None
) -> dict[str, str]:
    """Whoever loads a saved role makes its token special, which would change the ids of text."""
    if token is None:
        return {other: kept for other, kept in roles.items() if other != role}
    if token not in engine.tables.special and token not in roles.values():
        raise ArgumentError(
            Option(role, token),
            f" is not a special token; add it first, by with_tokens([{token!r}], special=True)",
        )
    return roles | {role: token}


def _by_name(templates: str | dict[str, str] | None) -> dict[str, str]:
    named = {"default": templates} if isinstance(templates, str) else templates or {}
    for source in named.values():
        if "{" not in source:
            raise ArgumentError(
                Option("chat_template"), f" must be Jinja source, not {source!r:.60}"
            )
    return named
