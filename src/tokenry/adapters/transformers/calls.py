"""Gives what transformers' `_encode_plus` gives, but makes each column for a whole batch at once.

Every call of a tokenizer ends in that method. It asks the backend for encodings and then copies
their values out one row at a time, which on short texts takes far longer than encoding them.

The options come from the call's arguments and not from the backend, where transformers leaves
them. So calls with different options may run in several threads at once.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from transformers import BatchEncoding, TokenizersBackend
from transformers.tokenization_utils_base import PaddingStrategy, TruncationStrategy

from tokenry.adapters.transformers.encoding import BatchCall
from tokenry.adapters.transformers.engines import Engines
from tokenry.errors import ArgumentError, ArgumentTypeError
from tokenry.inputs.call import values_of
from tokenry.inputs.keywords import Keywords, Padding, Truncation
from tokenry.inputs.samples import as_batch

Batch = tuple[list[Any], list[Any] | None, bool]  # as from `as_batch`


@cache
def divert_calls(takeover_of: Callable[[Any], Any]) -> None:
    """Wrap `_encode_plus`, so that it comes here for each backend that has a takeover.

    The wrapper is the class's, since one of a tokenizer's own would go on serving that tokenizer
    in its shallow copies.
    """
    usual = TokenizersBackend._encode_plus

    @wraps(usual)
    def _encode_plus(self: Any, text: Any, text_pair: Any = None, *more: Any, **given: Any) -> Any:
        takeover = takeover_of(self._tokenizer)
        if takeover and not more and _is_usual(self, given):
            batch = _batch(text, text_pair, given.get("is_split_into_words", False))
            if batch:
                return _encode(self, takeover.engines, batch, **given)
        return usual(self, text, text_pair, *more, **given)

    TokenizersBackend._encode_plus = _encode_plus


def _is_usual(tokenizer: Any, given: dict[str, Any]) -> bool:
    """Whether `_encode_plus` would take only the steps that `_encode` stands in for."""
    kind = type(tokenizer)
    return (
        kind._convert_encoding is TokenizersBackend._convert_encoding
        and kind.set_truncation_and_padding is TokenizersBackend.set_truncation_and_padding
        and not given.get("sanitize_control_tokens")
    )


def _batch(text: Any, pair: Any, split: bool) -> Batch | None:
    """The call's texts, or None if they are empty or faulty, which is left to transformers."""
    if not _starts_with_str(text) or not (pair is None or _starts_with_str(pair)):
        return None
    try:
        return as_batch(text, pair, split)
    except (ArgumentError, ArgumentTypeError):
        return None


def _starts_with_str(item: Any) -> bool:
    while isinstance(item, (list, tuple)) and item:
        item = item[0]
    return isinstance(item, str)


def _encode(
    tokenizer: Any,
    engines: Engines,
    batch: Batch,
    *,
    add_special_tokens: bool = True,
    padding_strategy: Any = PaddingStrategy.DO_NOT_PAD,
    truncation_strategy: Any = TruncationStrategy.DO_NOT_TRUNCATE,
    max_length: Any = None,
    stride: int = 0,
    is_split_into_words: bool = False,
    pad_to_multiple_of: int | None = None,
    padding_side: Any = None,
    return_tensors: Any = None,
    return_overflowing_tokens: bool = False,
    split_special_tokens: bool | None = None,
    verbose: bool = True,
    **given: Any,
) -> Any:
    """The result of `_encode_plus`, whose keywords these are."""
    if split_special_tokens is None:
        split_special_tokens = tokenizer.split_special_tokens
    # The backend checks the options, and `save_pretrained` writes those that it was last given.
    tokenizer.set_truncation_and_padding(
        padding_strategy, truncation_strategy, max_length, stride, pad_to_multiple_of, padding_side
    )
    if tokenizer._tokenizer.encode_special_tokens != split_special_tokens:
        tokenizer._tokenizer.encode_special_tokens = split_special_tokens

    truncation = padding = None
    if truncation_strategy != TruncationStrategy.DO_NOT_TRUNCATE:
        strategy, side = truncation_strategy.value, tokenizer.truncation_side
        truncation = Truncation(max_length, strategy, stride, side)
    if padding_strategy != PaddingStrategy.DO_NOT_PAD:
        length = max_length if padding_strategy == PaddingStrategy.MAX_LENGTH else None
        multiple, side = pad_to_multiple_of or 1, padding_side or tokenizer.padding_side
        padding = Padding(
            tokenizer.pad_token_id, length, multiple, side, tokenizer.pad_token_type_id
        )

    texts, pairs, batched = batch
    samples = engines.samples(texts, pairs, is_split_into_words, split_special_tokens)
    call = BatchCall((texts, pairs), samples, add_special_tokens, truncation, padding)
    rows = call.all_windows[0] if return_overflowing_tokens else call.first_windows
    encodings = call.encodings(return_overflowing_tokens)
    if max_length is None:
        longest = range(max(rows.lengths()))
        tokenizer._eventual_warn_about_too_long_sequence(longest, max_length, verbose)
    keywords = _keywords(tokenizer, given, return_tensors, return_overflowing_tokens)
    values = values_of(rows, keywords, batched or return_tensors is not None)
    return BatchEncoding(values, encodings, None if keywords.return_tensors else return_tensors)


def _keywords(tokenizer: Any, given: dict[str, Any], tensors: Any, overflows: bool) -> Keywords:
    """The keywords that say what a call returns. Other kinds of tensor start as lists."""

    def wants(column: str) -> bool:
        asked = given.get(f"return_{column}")
        return column in tokenizer.model_input_names if asked is None else bool(asked)

    return Keywords(
        return_tensors=tensors if tensors in ("np", "pt") else None,
        return_token_type_ids=wants("token_type_ids"),
        return_attention_mask=wants("attention_mask"),
        return_special_tokens_mask=given.get("return_special_tokens_mask", False),
        return_offsets_mapping=given.get("return_offsets_mapping", False),
        return_overflowing_tokens=overflows,
        return_length=given.get("return_length", False),
    )
