"""Reads the files of settings that transformers keeps beside a tokenizer."""

import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, UnsetType

from tokenry.errors import FormatError
from tokenry.formats.finding.files import (
    Finder,
    bad_json,
    names_in,
    naming,
    read_bytes,
    read_content,
)
from tokenry.formats.settings.families import FAMILIES, Family
from tokenry.formats.settings.model_types import PLAIN, class_in_use, class_of_type, short_name
from tokenry.spec.base import require
from tokenry.spec.config import Side

T = TypeVar("T")

SETTINGS_FILE = "tokenizer_config.json"
TEMPLATES_FOLDER = "additional_chat_templates"
# Every tokenizer has these roles. New tokens get their ids in this order, before any other role's.
STANDARD_ROLES = (
    *("bos_token", "eos_token", "unk_token", "sep_token"),
    *("pad_token", "cls_token", "mask_token"),
)
_DERIVED = ("model", "class_name", "older_tokens")  # fields that we fill in, and no file may set
_TRANSFORMERS_VERSION = (5, 27, 1)


class StatedToken(msgspec.Struct, frozen=True):
    """A token as the settings describe it: its text and its flags, without an id."""

    content: str
    special: bool = False
    normalized: bool | None = None  # None is the opposite of `special`
    single_word: bool = False
    lstrip: bool = False
    rstrip: bool = False


class NamedTemplate(msgspec.Struct, frozen=True):
    """One entry in a list of chat templates."""

    name: str
    template: str


class ModelConfig(msgspec.Struct, frozen=True):
    """The fields of config.json that bear on the tokenizer."""

    tokenizer_class: str | None = None
    model_type: str | None = None
    transformers_version: str | None = None
    encoder: Any = None  # the configuration of the first half of an "encoder-decoder"


class ModelSettings(msgspec.Struct, frozen=True):
    """The fields of tokenizer_config.json, with what the other files add to them.

    A field that no file states is None.
    """

    tokenizer_class: str | None = None
    model: ModelConfig | None = None
    class_name: str = PLAIN  # the short name of the class that transformers would use
    fast_tokenizer_files: tuple[str, ...] = ()

    model_max_length: float | None = None
    padding_side: Side | None = None
    truncation_side: Side | None = None
    model_input_names: tuple[str, ...] | None = None
    chat_template: str | list[NamedTemplate] | dict[str, str] | None = None
    chat_control_tokens: tuple[str, ...] | None = None

    roles: dict[str, str | StatedToken | None] = {}  # None says that no token has the role
    added_tokens_decoder: dict[int, StatedToken] = {}
    older_tokens: dict[int, str] = {}  # those of added_tokens.json, which has no flags
    extra_special_tokens: list[str | StatedToken] = []
    extra_ids: Annotated[int, msgspec.Meta(ge=0, le=1 << 16)] | None = None

    add_bos_token: bool | None = None
    add_eos_token: bool | None = None
    src_lang: Any = None  # classes that we do not know give these three names other meanings
    language: Any = None
    task: Any = None
    predict_timestamps: bool | None = None
    legacy_behaviour: bool | None = None

    add_prefix_space: bool | None = None
    legacy: bool | None = None
    trim_offsets: bool | None = None
    split_by_punct: bool | None = None
    fix_mistral_regex: bool | None = None
    do_lower_case: bool | None = None
    do_basic_tokenize: bool | None = None
    strip_accents: bool | UnsetType | None = UNSET  # a stated None follows `do_lower_case`
    keep_accents: bool | None = None
    clean_text: bool | None = None
    tokenize_chinese_chars: bool | None = None

    @property
    def family(self) -> Family:
        """What the model's class assumes, and which settings it acts on."""
        return FAMILIES.get(self.class_name) or Family()

    @property
    def model_type(self) -> str | None:
        """The `model_type` of config.json, if there is one."""
        return self.model.model_type if self.model else None

    @property
    def named_class(self) -> str:
        """The short name of the class that the files name, which transformers may overrule."""
        if self.tokenizer_class:
            return short_name(self.tokenizer_class)
        return class_of_type(self.model_type) or PLAIN

    @property
    def listed_tokens(self) -> dict[int, str]:
        """The text of each token that tokenizer_config.json or added_tokens.json lists by id."""
        return self.older_tokens | {id: t.content for id, t in self.added_tokens_decoder.items()}

    @property
    def tokenizer_file(self) -> str | None:
        """The newest of the files, such as tokenizer.4.0.json, that are offered by version."""
        versions = {
            tuple(map(int, found[1].split("."))): name
            for name in self.fast_tokenizer_files
            if (found := re.fullmatch(r"(?a)tokenizer\.(\d{1,9}(\.\d{1,9})*)\.json", name))
        }
        known = [version for version in versions if version <= _TRANSFORMERS_VERSION]
        return versions[max(known)] if known else None

    def require_class(self, classes: frozenset[str], pipeline: str) -> None:
        """Refuse settings that name a class other than these, which all have `pipeline`."""
        require(
            self.named_class in (PLAIN, *classes),
            f"the configuration beside it is for {self.tokenizer_class or self.model_type!r}, "
            f"whose pipeline is not {pipeline}; load the model's tokenizer.json, if it has one",
        )


def as_token(token: str | StatedToken) -> StatedToken:
    """A token with default flags, if the settings give only its text."""
    return StatedToken(token) if isinstance(token, str) else token


def read_settings(find: Finder) -> ModelSettings:
    """The settings in all the files that `find` has. A folder without any gives the defaults."""
    fields = _read_fields(find(SETTINGS_FILE))
    if "added_tokens_decoder" not in fields:  # which took the place of these two files
        fields = _with_older(fields, _read_fields(find("special_tokens_map.json")))
        if path := find("added_tokens.json"):
            fields["older_tokens"] = _read_added_tokens(path)
    if path := find("config.json"):
        fields["model"] = model = _read_model_config(path)
        fields["tokenizer_class"] = fields.get("tokenizer_class") or model.tokenizer_class
    if templates := read_templates(find):
        fields["chat_template"] = templates
    settings = ModelSettings(**fields)
    class_name = class_in_use(settings.tokenizer_class, settings.model_type)
    return msgspec.structs.replace(settings, class_name=class_name)


def read_templates(find: Finder) -> dict[str, str]:
    """The chat templates that have files of their own, which outrank all in the settings."""
    paths = {"default": find("chat_template.jinja")}
    if folder := find(TEMPLATES_FOLDER):
        names = [name for name in names_in(folder) if fnmatchcase(name, "[!.]*.jinja")]
        paths |= {name.removesuffix(".jinja"): folder / name for name in names}
    return {name: _read_template(path) for name, path in paths.items() if path}


def _read_template(path: Path) -> str:
    with naming(path):
        return read_bytes(path).decode().replace("\r\n", "\n").replace("\r", "\n")


def _with_older(fields: dict[str, Any], older: dict[str, Any]) -> dict[str, Any]:
    """The fields with those of special_tokens_map.json, which outrank them."""
    roles = fields.get("roles", {}) | older.get("roles", {})
    extra = fields.get("extra_special_tokens", []) + older.get("extra_special_tokens", [])
    return fields | older | {"roles": roles, "extra_special_tokens": extra}


def _read_added_tokens(path: Path) -> dict[int, str]:
    ids = _read_json(path, dict[str, int])
    with naming(path):
        require(len(set(ids.values())) == len(ids), "two tokens have the same id")
    return {id: text for text, id in ids.items()}


def _read_model_config(path: Path) -> ModelConfig:
    model = _read_json(path, ModelConfig)
    if model.model_type == "encoder-decoder" and isinstance(model.encoder, dict):
        return ModelConfig(model.tokenizer_class, str(model.encoder.get("model_type")))
    return model


def _read_fields(path: Path | None) -> dict[str, Any]:
    """The fields that one file sets, checked, with older names replaced by today's."""
    if path is None:
        return {}
    raw = _read_json(path, dict[str, Any])
    extra = raw.get("extra_special_tokens")
    is_list = extra and not isinstance(extra, dict)
    raw |= {
        "roles": _roles(raw),
        "extra_special_tokens": extra if is_list else raw.get("additional_special_tokens") or [],
    }
    if "max_len" in raw:
        raw.setdefault("model_max_length", raw["max_len"])
    raw = {key: value for key, value in raw.items() if key not in _DERIVED}
    with naming(path):
        settings = msgspec.convert(raw, ModelSettings, str_keys=True)
    return {key: value for key, value in msgspec.structs.asdict(settings).items() if key in raw}


def _roles(raw: dict[str, Any]) -> dict[str, Any]:
    """The roles in a file: each key such as `image_token`, and those that it lists in a dict."""

    def is_role(key: str, value: object) -> bool:
        if key in STANDARD_ROLES:
            return not isinstance(value, bool)
        is_token = isinstance(value, str) or (isinstance(value, dict) and "content" in value)
        return is_token and key.endswith("_token")

    roles = {key: value for key, value in raw.items() if is_role(key, value)}
    for key in "model_specific_special_tokens", "extra_special_tokens":
        if isinstance(raw.get(key), dict):
            roles |= raw[key]
    return roles


def _read_json(path: Path, kind: type[T]) -> T:
    import json

    with naming(path):
        text = read_content(path).decode()
        try:  # Python wrote these files, so they may hold NaN or Infinity
            value = json.loads(text, parse_constant=lambda _: None)
        except ValueError as error:
            raise FormatError(bad_json(error)) from None
        msgspec.json.encode(value)  # refuses half of a surrogate pair
        return msgspec.convert(value, kind)
