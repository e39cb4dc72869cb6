"""Reading the files that transformers keeps beside a tokenizer."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from tokenry.errors import FormatError
from tokenry.formats.families import family_of
from tokenry.formats.reading import Finder, naming, read_bytes, read_content
from tokenry.spec.base import require
from tokenry.spec.config import Side

T = TypeVar("T")


class Token(msgspec.Struct, frozen=True):
    content: str
    special: bool = False
    normalized: bool | None = None  # None is the opposite of `special`
    single_word: bool = False
    lstrip: bool = False
    rstrip: bool = False


class NamedTemplate(msgspec.Struct, frozen=True):
    name: str
    template: str


class Settings(msgspec.Struct, frozen=True):
    """The fields of tokenizer_config.json, with what the other files add to them."""

    tokenizer_class: str | None = None  # or, failing that, the model's type
    roles: dict[str, str | Token | None] = {}  # None says that no token has the role
    model_max_length: float | None = None
    padding_side: Side | None = None
    truncation_side: Side | None = None
    model_input_names: tuple[str, ...] | None = None
    chat_template: str | list[NamedTemplate] | dict[str, str] | None = None

    # The rest change ids, so they apply to every format but tokenizer.json, which has its own.
    added_tokens_decoder: dict[int, Token] = {}
    additional_special_tokens: list[str | Token] | None = None
    extra_special_tokens: list[str | Token] | dict[str, str | Token] | None = None
    extra_ids: Annotated[int, msgspec.Meta(ge=0, le=1 << 16)] | None = None
    add_bos_token: bool | None = None
    add_eos_token: bool | None = None
    add_prefix_space: bool | None = None
    trim_offsets: bool | None = None
    do_lower_case: bool | None = None
    do_basic_tokenize: bool | None = None
    strip_accents: bool | None = None
    tokenize_chinese_chars: bool | None = None

    @property
    def family(self) -> str:
        return family_of(self.tokenizer_class or "")

    def require_family(self, families: frozenset[str], pipeline: str) -> None:
        require(
            not self.family or self.family in families,
            f"the configuration beside it is for {self.tokenizer_class!r}, whose pipeline is not "
            f"{pipeline}; load the model's tokenizer.json, which transformers can save",
        )


def as_token(token: str | Token) -> Token:
    return Token(token) if isinstance(token, str) else token


def read_settings(find: Finder) -> Settings:
    fields = _read_fields(find("tokenizer_config.json"))
    if "added_tokens_decoder" not in fields:  # which took the place of these two files
        older = _read_fields(find("special_tokens_map.json"))
        roles = fields.get("roles", {}) | older.get("roles", {})
        fields |= older | {"roles": roles}
        if path := find("added_tokens.json"):
            ids = _read_json(path, dict[str, int])
            with naming(path):
                require(len(set(ids.values())) == len(ids), "two tokens have the same id")
            fields["added_tokens_decoder"] = {id: Token(text) for text, id in ids.items()}
    if not fields.get("tokenizer_class") and (path := find("config.json")):
        model = _read_json(path, _ModelConfig)
        fields["tokenizer_class"] = model.tokenizer_class or model.model_type
    if path := find("chat_template.jinja"):
        fields["chat_template"] = read_template(path)
    return Settings(**fields)


def read_template(path: Path) -> str:
    with naming(path):
        return read_bytes(path).decode().replace("\r\n", "\n")


class _ModelConfig(msgspec.Struct):
    tokenizer_class: str | None = None
    model_type: str | None = None


def _read_fields(path: Path | None) -> dict[str, Any]:
    """The fields of `Settings` that a file sets, each checked."""
    if path is None:
        return {}
    raw = _read_json(path, dict[str, Any])
    raw["roles"] = {
        key: value
        for key, value in raw.items()
        if key.endswith("_token") and not key.startswith("add_") and not isinstance(value, bool)
    }
    with naming(path):
        settings = msgspec.convert(raw, Settings, str_keys=True)
    return {key: value for key, value in msgspec.structs.asdict(settings).items() if key in raw}


def _read_json(path: Path, kind: type[T]) -> T:
    import json

    with naming(path):
        text = read_content(path).decode()
        try:  # Python wrote these files, so they may hold NaN or Infinity
            value = json.loads(text, parse_constant=lambda _: None)
        except ValueError as error:
            raise FormatError(f"not complete JSON ({error}); download it again") from None
        msgspec.json.encode(value)  # refuses half of a surrogate pair
        return msgspec.convert(value, kind)
