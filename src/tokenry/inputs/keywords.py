"""The keywords of `tok(...)`, and the truncation and padding that they ask for."""

import warnings
from collections.abc import Iterable
from typing import Any, Literal, TypedDict

from msgspec import Struct

from tokenry.errors import ArgumentError, Option, TokenryWarning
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
    """How to cut a sample that is too long for one row."""

    max_length: int  # of a row, with the template's tokens
    strategy: Strategy = "longest_first"
    stride: int = 0  # the tokens that a window shares with the one before it
    side: Side = "right"
    overflow: bool = False  # what is cut off goes into more windows


class Padding(Struct, frozen=True):
    """How to fill rows up to one length."""

    id: int
    length: int | None = None  # None is that of the longest row
    multiple: int = 1
    side: Side = "right"
    type_id: int = 0


class CallKeywords(TypedDict, total=False):
    """The keywords of `tok(...)`, which mean what they do in transformers.

    - `text` and `text_pair` are other names for the two positional arguments. The ids of
      `text_target` become `labels`. With `is_split_into_words`, each text is a list of words.
    - `add_special_tokens`, `allow_special`, `on_unknown` and `threads` are as in `encode_batch`.
    - `truncation` cuts each row to `max_length` ids, at its `truncation_side`. With
      `return_overflowing_tokens`, what is cut off goes into more rows that overlap by `stride`.
    - `padding` fills each row with `pad_id`, at its `padding_side`, to the longest row's length
      or to `max_length`. `pad_to_multiple_of` rounds that length up.
    - `return_tensors` gives NumPy's arrays or PyTorch's tensors in place of lists. Each other
      `return_` keyword adds a key, or leaves one out.
    - `verbose=False` silences the warnings about `max_length`.

    The length, the sides and the pad token default to those in the model's settings.
    """

    text: str | bytes | Iterable[Any] | None
    text_pair: str | bytes | Iterable[Any] | None
    text_target: str | bytes | Iterable[Any] | None
    add_special_tokens: bool
    allow_special: bool | Iterable[str]
    on_unknown: Literal["error", "skip"]
    is_split_into_words: bool
    threads: int | None
    truncation: bool | Strategy | Literal["do_not_truncate"] | None
    truncation_side: Side | None
    max_length: int | None
    stride: int
    padding: bool | Literal["longest", "max_length", "do_not_pad"]
    padding_side: Side | None
    pad_to_multiple_of: int | None
    pad_id: int | None
    return_tensors: Literal["np", "pt"] | None
    return_token_type_ids: bool | None
    return_attention_mask: bool | None
    return_special_tokens_mask: bool
    return_offsets_mapping: bool
    return_overflowing_tokens: bool
    return_length: bool
    verbose: bool


class Keywords(Struct, frozen=True, kw_only=True):
    """One call's `CallKeywords`, other than its texts, with the defaults filled in."""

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
    """The truncation that a call asks for, if any. The config gives what the call leaves open."""
    asked = keywords.truncation
    if asked is None:  # as in transformers, `max_length` alone asks for truncation
        asked = keywords.max_length is not None and keywords.padding is False
    strategy = _STRATEGIES[one_of("truncation", asked, _TRUNCATIONS)]
    if strategy is None:
        if keywords.max_length is not None and keywords.padding != "max_length":
            _warn(
                keywords,
                Option("max_length"),
                " has no effect without ",
                Option("truncation", True),
            )
        return None
    limit = _limit(keywords, config)
    if limit is None:
        problem = "this tokenizer states no length, so nothing is truncated"
        _warn(keywords, f"{problem}; pass ", Option("max_length"))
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
    """The padding that a call asks for, if any. `pad_id` is the tokenizer's own."""
    if one_of("padding", keywords.padding, _PADDINGS) in (False, "do_not_pad"):
        return None
    if keywords.pad_id is not None:
        pad_id = whole_number("pad_id", keywords.pad_id)
    if pad_id is None:
        raise ArgumentError(
            "this tokenizer has no pad token; pass the id to pad with, such as tok.eos_id, as ",
            Option("pad_id"),
        )
    length = None
    if keywords.padding == "max_length" and (length := _limit(keywords, config)) is None:
        raise ArgumentError(
            "this tokenizer states no length, so ",
            Option("padding", "max_length"),
            " needs ",
            Option("max_length"),
        )
    multiple = whole_number("pad_to_multiple_of", keywords.pad_to_multiple_of or 1, least=1)
    if max(length or 0, multiple) > MAX_PADDED:
        raise ArgumentError(f"padding to {length or multiple} is past the limit of {MAX_PADDED}")
    if truncation and truncation.max_length % multiple:
        raise ArgumentError(
            Option("pad_to_multiple_of", multiple),
            " would pad past ",
            Option("max_length", truncation.max_length),
            "; make the length a multiple of it",
        )
    side = one_of("padding_side", keywords.padding_side or config.padding_side, _SIDES)
    return Padding(pad_id, length, multiple, side)


def _limit(keywords: Keywords, config: Config) -> int | None:
    """The most ids in a row: the call's `max_length`, or else the model's."""
    if keywords.max_length is None:
        return config.model_max_length
    return whole_number("max_length", keywords.max_length)


def _warn(keywords: Keywords, *message: str | Option) -> None:
    if keywords.verbose:
        warnings.warn(TokenryWarning(*message), stacklevel=_CALLER)
