"""Reads a tekken file. Its ids are tiktoken's ranks, numbered after the special tokens."""

from typing import Annotated

import msgspec

from tokenry.formats.interface import TokenizerFile
from tokenry.formats.ranks import reading as ranks
from tokenry.formats.settings.applying import with_settings
from tokenry.spec import Spec
from tokenry.spec.base import MAX_VOCAB_SIZE, require

# Files up to version 7 need not list their special tokens, which are then these.
_EARLY_VERSIONS = ("v1", "v2", "v3", "v7")
_EARLY_SPECIAL_TOKENS = (
    "<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS] "
    "[/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] "
    "[SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]"
)


class _Token(msgspec.Struct, gc=False):
    rank: int
    token_bytes: bytes


class _SpecialToken(msgspec.Struct):
    rank: int
    token_str: Annotated[str, msgspec.Meta(min_length=1)]


class _Config(msgspec.Struct):
    pattern: str
    version: str
    default_vocab_size: Annotated[int, msgspec.Meta(ge=0, le=MAX_VOCAB_SIZE)]
    default_num_special_tokens: Annotated[int, msgspec.Meta(ge=0, le=1 << 16)]


class _File(msgspec.Struct):
    config: _Config
    vocab: list[_Token]
    special_tokens: list[_SpecialToken] | None = None


def load(file: TokenizerFile) -> Spec:
    """The spec of a tekken file, with its settings applied."""
    return with_settings(_read(file.data), file.settings, keep_ids=True)


def _read(data: bytes) -> Spec:
    file = msgspec.json.decode(data, type=_File)
    ids = range(file.config.default_num_special_tokens, file.config.default_vocab_size)
    vocab = file.vocab[: len(ids)]
    require(
        ids and [token.rank for token in vocab] == list(range(len(ids))),
        f"default_vocab_size is {ids.stop} with {ids.start} special tokens, "
        "so vocab must list the ranks of the rest, in order from 0",
    )
    tokens = [token.token_bytes for token in vocab]
    return ranks.assemble(tokens, list(ids), file.config.pattern, _special_tokens(file))


def _special_tokens(file: _File) -> dict[str, int]:
    """The id of each special token. Placeholders fill the rest of their block."""
    version, count = file.config.version, file.config.default_num_special_tokens
    if file.special_tokens is None:
        require(version in _EARLY_VERSIONS, f"version {version!r} must list its special_tokens")
        ids = {name: id for id, name in enumerate(_EARLY_SPECIAL_TOKENS.split())}
    else:
        ids = {token.token_str: token.rank for token in file.special_tokens}
    ids |= {f"<SPECIAL_{id}>": id for id in range(len(file.special_tokens or ids), count)}
    require(
        sorted(ids.values()) == list(range(count)),
        f"special_tokens must be distinct, with ranks from 0 and below {count}",
    )
    return ids
