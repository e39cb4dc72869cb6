"""What transformers holds in the place of a `tokenizers.Tokenizer`."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from tokenry.adapters.errors import IdOverflowError, UnsupportedError
from tokenry.adapters.transformers.encoding import Call, Encoding
from tokenry.adapters.transformers.engines import STAGES, Engines
from tokenry.errors import DecodeError
from tokenry.inputs.keywords import Padding, Truncation
from tokenry.inputs.samples import Samples, as_batch


class Backend:
    """Encodes and decodes. All else is left to `definition`, the object that it replaces.

    That object keeps the vocabulary and the settings, so they change and are saved as ever.
    """

    definition: Any
    _engines: Engines

    def __init__(self, definition: Any) -> None:
        vars(self).update(definition=definition, _engines=Engines(definition))
        # These are called for each token, and `__getattr__` costs more than they do.
        vars(self).update(id_to_token=definition.id_to_token, token_to_id=definition.token_to_id)

    def compile(self) -> None:
        self._engines.get()

    def encode(
        self,
        sequence: Any,
        pair: Any = None,
        is_pretokenized: bool = False,
        add_special_tokens: bool = True,
    ) -> Encoding:
        sample = sequence if pair is None else (sequence, pair)
        return self.encode_batch([sample], is_pretokenized, add_special_tokens)[0]

    def encode_batch(
        self, input: Sequence[Any], is_pretokenized: bool = False, add_special_tokens: bool = True
    ) -> list[Encoding]:
        if not len(input):
            return []
        splits_special = self.definition.encode_special_tokens
        engine = self._engines.get(splits_special)
        options = engine.encoder.gates.options(False, not splits_special, "skip")
        texts, pairs, _ = as_batch(list(input), None, is_pretokenized)
        samples = Samples(engine, texts, pairs, options, split=is_pretokenized)
        call = Call(
            (texts, pairs), samples, add_special_tokens, self._truncation(), self._padding()
        )
        return call.encodings()

    encode_batch_fast = encode_batch

    def _truncation(self) -> Truncation | None:
        if (it := self.definition.truncation) is None:
            return None
        return Truncation(it["max_length"], it["strategy"], it["stride"], it["direction"])

    def _padding(self) -> Padding | None:
        if (it := self.definition.padding) is None:
            return None
        multiple = it["pad_to_multiple_of"] or 1
        return Padding(it["pad_id"], it["length"], multiple, it["direction"], it["pad_type_id"])

    def decode(self, ids: Sequence[int], skip_special_tokens: bool = True) -> str:
        """Ids past the vocabulary give nothing: many models have more outputs than tokens."""
        engine = self._engines.get()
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
        return [self.decode(ids, skip_special_tokens) for ids in sequences]

    def add_tokens(self, tokens: list[Any]) -> Any:
        self._engines.forget()
        return self.definition.add_tokens(tokens)

    def add_special_tokens(self, tokens: list[Any]) -> Any:
        self._engines.forget()
        return self.definition.add_special_tokens(tokens)

    def __getattr__(self, name: str) -> Any:
        if name in ("train", "train_from_iterator", "post_process") or name.startswith("async_"):
            return _refuse
        if name in STAGES:  # the caller may change it in place
            self._engines.suspects.add(name)
        return getattr(self.definition, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if hasattr(Backend, name):  # a wrapper of one of these methods
            vars(self)[name] = value
            return
        setattr(self.definition, name, value)
        if name in STAGES:
            self._engines.suspects.add(name)
        if name == "model":
            self._engines.forget()

    def __reduce__(self) -> tuple[Any, ...]:
        return Backend, (self.definition,)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Backend":
        twin = Backend(deepcopy(self.definition, memo))
        self._engines.share_with(twin._engines)
        return twin


def _refuse(*arguments: object, **options: object) -> None:
    raise UnsupportedError("Tokenry's backend has no training, post_process or async methods")
