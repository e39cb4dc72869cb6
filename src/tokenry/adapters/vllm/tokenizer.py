"""The tokenizer that vLLM gets: its own, adapted, with a short way from one prompt to its ids.

It stays a transformers tokenizer, since vLLM's fast detokenizer and its structured outputs take no
other. vLLM would make a pool of deep copies of such a one, because transformers keeps a call's
options in the backend. Ours does not read them from there, and tells vLLM that it needs no pool.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

from transformers import BatchEncoding, TokenizersBackend
from vllm.tokenizers.hf import ThreadSafeHFTokenizerMixin

from tokenry.adapters.transformers import adapt
from tokenry.forking import cached_property

# A class with its own version of one of these does more in a call than encode, as NLLB's does.
# It keeps vLLM's pool.
_STEPS = (
    *("__call__", "encode", "_encode_plus", "_convert_encoding"),
    *("set_truncation_and_padding", "_switch_to_input_mode"),
)


def served(tokenizer: Any) -> Any:
    """One of vLLM's tokenizers, with Tokenry encoding and decoding for it."""
    if isinstance(tokenizer, Adapted):
        return tokenizer
    result = _empty_like(adapt(tokenizer))
    vars(result).update(vars(tokenizer))
    return result


def _empty_like(source: Any) -> Any:
    """An object without state, whose class derives from one of ours and from that of `source`."""
    kind = type(source)
    is_plain = all(getattr(kind, s, None) is getattr(TokenizersBackend, s, None) for s in _STEPS)
    ours = Plain if is_plain else Adapted
    return object.__new__(type(kind.__name__, (ours, kind), {"_source": source}))


class Adapted:
    """Keeps Tokenry in copies and pickles, which vLLM would make from the tokenizer as loaded."""

    _source: Any  # vLLM makes a class for each tokenizer, and only this can pickle that class

    def __reduce__(self) -> tuple[Any, ...]:
        return _empty_like, (self._source,), vars(self)


class Plain(Adapted, ThreadSafeHFTokenizerMixin):  # type: ignore[misc]
    """A tokenizer whose calls only encode. Copies share a backend until one of them is changed."""

    _tokenizer: Any
    _tokenry: Any
    _owns_backend = False

    def encode(self, text: Any, *more: Any, **options: Any) -> Any:
        """The ids of a text, as in transformers."""
        ids = None if more else self._prompt_ids(text, **options)
        return super().encode(text, *more, **options) if ids is None else ids

    def __call__(self, text: Any = None, *more: Any, **options: Any) -> Any:
        """The model's inputs, as in transformers."""
        is_usual = not more and self.model_input_names == ["input_ids", "attention_mask"]
        ids = self._prompt_ids(text, **options) if is_usual else None
        if ids is None:
            return super().__call__(text, *more, **options)
        return PromptEncoding.of(ids, partial(TokenizersBackend.__call__, self, text, **options))

    def _prompt_ids(
        self,
        text: Any,
        add_special_tokens: Any = True,
        truncation: Any = None,
        max_length: Any = None,
        **others: Any,
    ) -> list[int] | None:
        """The ids of one text that fits its limit, or None for a call that asks for more."""
        if others or type(text) is not str or self.split_special_tokens:
            return None
        if truncation not in (None, True, False) or type(add_special_tokens) is not bool:
            return None
        limit = self.model_max_length if max_length is None else max_length
        engines = self._tokenry.engines
        encoder = engines.settled or engines.settle()
        ids: list[int] = encoder.encode(text, add_special_tokens, True, "skip")
        return ids if type(limit) is int and len(ids) <= limit else None

    def _add_tokens(self, *arguments: Any, **options: Any) -> Any:
        self._take_own_backend()
        return super()._add_tokens(*arguments, **options)

    def update_post_processor(self) -> None:
        """Make the template follow `add_bos_token` and `add_eos_token`, in this copy alone."""
        self._take_own_backend()
        super().update_post_processor()

    def _take_own_backend(self) -> None:
        if not self._owns_backend:
            self._tokenizer, self._tokenry = deepcopy((self._tokenizer, self._tokenry))
            self._owns_backend = True

    def __copy__(self) -> Any:
        return self._copy(dict.copy)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        shared = {id(part): part for part in (self._tokenizer, self._tokenry)}
        return self._copy(partial(deepcopy, memo=memo | shared))

    def _copy(self, copy_state: Callable[[dict[str, Any]], dict[str, Any]]) -> Any:
        self._owns_backend = False
        twin: Any = object.__new__(type(self))
        vars(twin).update(copy_state(self.__dict__))
        return twin


class PromptEncoding(BatchEncoding):  # type: ignore[misc]
    """The inputs of one prompt. Its look-ups, such as `word_ids`, make the whole call when used."""

    _n_sequences = 1

    @classmethod
    def of(cls, ids: list[int], whole_call: Callable[[], Any]) -> "PromptEncoding":
        """The inputs with these ids. The constructor stays a mapping's, which `|` calls."""
        self = object.__new__(cls)
        self.data = {"input_ids": ids, "attention_mask": [1] * len(ids)}
        self._whole_call = whole_call
        return self

    @cached_property
    def _encodings(self) -> Any:
        return self._whole_call().encodings
