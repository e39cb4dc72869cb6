"""The keywords of `tok(...)`, and the truncation and padding that they ask for."""

import warnings
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from tokenry.errors import ArgumentError
from tokenry.inputs.arguments import one_of, whole_number
from tokenry.spec.config import Config, Side

Strategy = Literal["longest_first", "only_first", "only_second"]

MAX_PADDED = 1 << 24  # tokens in a row; some settings state a huge length to mean none

_SIDES: tuple[Side, ...] = ("right", "left")
_STRATEGIES: dict[object, Strategy | None] = {
    True: "longest_first",
    False: None,
    "longest_first": "longest_first",
    "only_first": "only_first",
    "only_second": "only_second",
    "do_not_truncate": None,
}
_TRUNCATIONS = tuple(_STRATEGIES)
_PADDINGS = (True, False, "longest", "max_length", "do_not_pad")
_CALLER = 6  # the frames between a warning and the user's call


class Truncation(Struct, frozen=True):
    max_length: int  # of a row, with the template's tokens
    strategy: Strategy = "longest_first"
    stride: int = 0  # the tokens that a window shares with the one before it
    side: Side = "right"
    overflow: bool = False  # what is cut off goes into more windows


class Padding(Struct, frozen=True):
    id: int
    length: int | None = None  # None is that of the longest row
    multiple: int = 1
    side: Side = "right"
    type_id: int = 0


class Keywords(Struct, frozen=True, kw_only=True):
    add_special_tokens: bool = True
    allow_special: bool | Iterable[str] = False
    on_unknown: str = "error"
    is_split_into_words: bool = False
    threads: int | None = None
    truncation: bool | str | None = None
    truncation_side: Side | None = None
    max_length: int | None = None
    stride: int = 0
    padding: bool | str = False
    padding_side: Side | None = None
    pad_to_multiple_of: int | None = None
    pad_id: int | None = None
    return_tensors: Literal["np", "pt"] | None = None
    return_token_type_ids: bool | None = None
    return_attention_mask: bool | None = None
    return_special_tokens_mask: bool = False
    return_offsets_mapping: bool = False
    return_overflowing_tokens: bool = False
    return_length: bool = False
    verbose: bool = True


def truncation_of(keywords: Keywords, config: Config) -> Truncation | None:
    asked = keywords.truncation
    if asked is None:  # as in transformers, `max_length` alone asks for truncation
        asked = keywords.max_length is not None and keywords.padding is False
    strategy = _STRATEGIES[one_of("truncation", asked, _TRUNCATIONS)]
    if strategy is None:
        if keywords.max_length is not None and keywords.padding != "max_length":
            _warn(keywords, "max_length has no effect without truncation=True")
        return None
    limit = _limit(keywords, config)
    if limit is None:
        _warn(keywords, "this tokenizer states no length, so nothing is truncated; pass max_length")
        return None
    return Truncation(
        limit,
        strategy,
        whole_number("stride", keywords.stride),
        one_of("truncation_side", keywords.truncation_side or config.truncation_side, _SIDES),
        bool(keywords.return_overflowing_tokens),
    )


def padding_of(
    keywords: Keywords, config: Config, pad_id: int | None, truncation: Truncation | None
) -> Padding | None:
    if one_of("padding", keywords.padding, _PADDINGS) in (False, "do_not_pad"):
        return None
    if keywords.pad_id is not None:
        pad_id = whole_number("pad_id", keywords.pad_id)
    if pad_id is None:
        raise ArgumentError(
            "this tokenizer has no pad token; pass the id to pad with, such as pad_id=tok.eos_id"
        )
    length = None
    if keywords.padding == "max_length" and (length := _limit(keywords, config)) is None:
        raise ArgumentError('this tokenizer states no length, so "max_length" needs max_length')
    multiple = whole_number("pad_to_multiple_of", keywords.pad_to_multiple_of or 1, least=1)
    if max(length or 0, multiple) > MAX_PADDED:
        raise ArgumentError(f"padding to {length or multiple} is past the limit of {MAX_PADDED}")
    if truncation and truncation.max_length % multiple:
        raise ArgumentError(
            f"pad_to_multiple_of={multiple} would pad past max_length={truncation.max_length}; "
            "make max_length a multiple of it"
        )
    side = one_of("padding_side", keywords.padding_side or config.padding_side, _SIDES)
    return Padding(pad_id, length, multiple, side)


def _limit(keywords: Keywords, config: Config) -> int | None:
    if keywords.max_length is None:
        return config.model_max_length
    return whole_number("max_length", keywords.max_length)


def _warn(keywords: Keywords, message: str) -> None:
    if keywords.verbose:
        warnings.warn(message, stacklevel=_CALLER)
