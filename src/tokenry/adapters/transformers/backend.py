"""Takes over the calls with which transformers has a `tokenizers.Tokenizer` encode and decode.

The backend stays the real object, since compiled code such as `DecodeStream` accepts no other. It
keeps the vocabulary and the settings, so they change and are saved as ever. Its class cannot be
subclassed, so our methods are attributes of the one object, where they hide those of the class.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cache, partial
from typing import Any

from tokenry.adapters.errors import IdOverflowError
from tokenry.adapters.transformers.calls import divert_calls
from tokenry.adapters.transformers.encoding import BatchCall, Encoding
from tokenry.adapters.transformers.engines import Engines
from tokenry.errors import DecodeError
from tokenry.inputs.keywords import Padding, Truncation
from tokenry.inputs.samples import as_batch

_CHANGING_METHODS = "add_tokens", "add_special_tokens", "train", "train_from_iterator"


class Takeover:
    """Encodes and decodes for one backend, from the moment that it is made."""

    def __init__(self, backend: Any, engines: Engines | None = None) -> None:
        self._backend = backend
        self.engines = engines or Engines(backend)
        _report_assignments(backend.__class__)
        divert_calls(Takeover.of)
        vars(backend).update(
            {name: partial(self._change, getattr(backend, name)) for name in _CHANGING_METHODS},
            encode_batch=self.encode_batch,
            encode_batch_fast=self.encode_batch,
            decode=self.decode,
            decode_batch=self.decode_batch,
            definition=backend,  # the name under which Tokenry 0.1 offered the real object
            _takeover=self,
        )

    @staticmethod
    def of(backend: Any) -> "Takeover | None":
        """The takeover of a backend, or None if it is a plain one."""
        takeover: Takeover | None = getattr(backend, "_takeover", None)
        return takeover

    def encode_batch(
        self, input: Sequence[Any], is_pretokenized: bool = False, add_special_tokens: bool = True
    ) -> list[Encoding]:
        """Encode as the backend would, with its present truncation and padding."""
        if not len(input):
            return []
        splits_special = self._backend.encode_special_tokens
        texts, pairs, _ = as_batch(list(input), None, is_pretokenized)
        samples = self.engines.samples(texts, pairs, is_pretokenized, splits_special)
        call = BatchCall(
            (texts, pairs), samples, add_special_tokens, self._truncation(), self._padding()
        )
        return call.encodings()

    def _truncation(self) -> Truncation | None:
        if (it := self._backend.truncation) is None:
            return None
        return Truncation(it["max_length"], it["strategy"], it["stride"], it["direction"])

    def _padding(self) -> Padding | None:
        if (it := self._backend.padding) is None:
            return None
        multiple = it["pad_to_multiple_of"] or 1
        return Padding(it["pad_id"], it["length"], multiple, it["direction"], it["pad_type_id"])

    def decode(self, ids: Sequence[int], skip_special_tokens: bool = True) -> str:
        """The text of some ids. Those with no token are left out, as in `tokenizers`.

        Many models have more outputs than their tokenizer has tokens.
        """
        engine = self.engines.get(decoding=True)
        try:
            return engine.decoder.decode(ids, skip_special_tokens)
        except DecodeError as error:
            if not 0 <= min(ids) <= max(ids) < 1 << 32:
                raise IdOverflowError(str(error)) from None
        known = [id for id in ids if id < len(engine.tokens) and engine.tokens[id] is not None]
        return engine.decoder.decode(known, skip_special_tokens)

    def decode_batch(
        self, sequences: Sequence[Sequence[int]], skip_special_tokens: bool = True
    ) -> list[str]:
        """What `decode` gives for each row of ids."""
        return [self.decode(ids, skip_special_tokens) for ids in sequences]

    def _change(self, method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """Call a method that changes the backend's vocabulary, which outdates the engines."""
        try:
            return method(*arguments, **options)
        finally:
            self.engines.forget()

    def __reduce__(self) -> tuple[Any, ...]:
        return Takeover, (self._backend,)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Takeover":
        twin = Takeover(deepcopy(self._backend, memo))
        self.engines.share_with(twin.engines)
        return twin


@cache
def _report_assignments(backend_class: Any) -> None:
    """Make every backend of this class tell its takeover, if any, when it is given a new stage.

    Only the class can see an assignment. Comparing the vocabulary or the character map in each call
    would cost more than most calls do.
    """
    assign = backend_class.__setattr__

    def assign_and_report(backend: Any, name: str, value: Any) -> None:
        assign(backend, name, value)
        if takeover := Takeover.of(backend):
            takeover.engines.note_assignment(name)

    backend_class.__setattr__ = assign_and_report


def Backend(backend: Any) -> Any:
    """Opens a tokenizer that was pickled with Tokenry 0.1, whose pickles call this name."""
    Takeover(backend)
    return backend
