"""tiktoken's `Encoding`, and the encodings that have names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tokenry.adapters.errors import IdOverflowError, MissingKeyError
from tokenry.adapters.tiktoken.special import NONE, Allowed, Disallowed, EncodingBase
from tokenry.adapters.tiktoken.unstable import Completer
from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentError, ArgumentTypeError, DecodeError, Option
from tokenry.forking import cached_property
from tokenry.formats.objects import spec_of_encoding
from tokenry.formats.ranks import download
from tokenry.formats.ranks import reading as ranks
from tokenry.formats.ranks.encodings import ENCODINGS
from tokenry.loading import kept_engine
from tokenry.tokenizer import Tokenizer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from tokenry.engine.engine import Decoder

_CONTINUATIONS = bytes(range(0x80, 0xC0))


class Encoding(EncodingBase):
    """Encodes and decodes as tiktoken's class of this name does.

    `tokenizer` is a `Tokenizer` for the same encoding, which shares its compiled form. The batch
    methods run on the calling thread, whatever `num_threads` is.
    """

    _file: bytes

    def __init__(
        self,
        name: str,
        *,
        pat_str: str,
        mergeable_ranks: dict[bytes, int],
        special_tokens: dict[str, int],
        explicit_n_vocab: int | None = None,
    ) -> None:
        if set(map(type, mergeable_ranks)) - {bytes}:
            raise ArgumentTypeError("the keys of ", Option("mergeable_ranks"), " must be bytes")
        if not mergeable_ranks:
            raise ArgumentError(
                Option("mergeable_ranks"), " is empty; it needs a token for each byte"
            )
        # Programs extend an encoding from these private attributes.
        self.name, self._pat_str = name, pat_str
        self._mergeable_ranks, self._special_tokens = mergeable_ranks, special_tokens
        self._start(Engine(spec_of_encoding(self)))
        size = len(mergeable_ranks) + len(special_tokens)
        if explicit_n_vocab and not explicit_n_vocab == size == self.n_vocab:
            raise AssertionError(
                f"explicit_n_vocab is {explicit_n_vocab}, but there are {size} tokens and the "
                f"highest id is {self.max_token_value}"
            )

    @classmethod
    def _of_file(cls, name: str, pattern: str, special: dict[str, int], data: bytes) -> Encoding:
        """The encoding of a published rank file. Its engine is kept in the cache folder."""
        self = cls.__new__(cls)
        self.name, self._pat_str, self._special_tokens, self._file = name, pattern, special, data
        identity = ascii((pattern, special)).encode() + data
        self._start(kept_engine(identity, lambda _: spec_of_encoding(self)))
        return self

    def _start(self, engine: Engine) -> None:
        self._engine, self.tokenizer = engine, Tokenizer(engine)
        self.max_token_value = self.tokenizer.vocab_size - 1
        super().__init__(engine.encoder.encode, self._special_tokens)

    @cached_property
    def _mergeable_ranks(self) -> dict[bytes, int]:
        """Unless they were given, the ranks are read from the file when a call first needs them."""
        return ranks.entries(self._file)

    @cached_property
    def _decoder(self) -> Decoder:
        return self._engine.decoder

    def encode_to_numpy(
        self, text: str, *, allowed_special: Allowed = NONE, disallowed_special: Disallowed = "all"
    ) -> NDArray[np.uint32]:
        """What `encode` gives, as an array."""
        import numpy as np

        parts = self._split(text, allowed_special, disallowed_special)
        if len(text) < 1000:  # a batch takes longer to set up than these ids take to copy
            return np.array(self._encode_parts(parts), np.uint32)
        batch = self.tokenizer.encode_batch(parts[::2], threads=1)
        special = [self._special_tokens[token] for token in parts[1::2]]
        ids = np.insert(batch.ids, batch.bounds[1:-1], special) if special else batch.ids
        return ids.view(np.uint32)

    def encode_ordinary_batch(self, text: list[str], *, num_threads: int = 8) -> list[list[int]]:
        """What `encode_ordinary` gives for each text."""
        return [self.encode_ordinary(one) for one in text]

    def encode_batch(
        self,
        text: list[str],
        *,
        num_threads: int = 8,
        allowed_special: Allowed = NONE,
        disallowed_special: Disallowed = "all",
    ) -> list[list[int]]:
        """What `encode` gives for each text."""
        return [
            self.encode(one, allowed_special=allowed_special, disallowed_special=disallowed_special)
            for one in text
        ]

    def encode_with_unstable(
        self, text: str, *, allowed_special: Allowed = NONE, disallowed_special: Disallowed = "all"
    ) -> tuple[list[int], list[list[int]]]:
        """The ids that more text cannot change, and the sequences that could follow them."""
        parts = self._split(text, allowed_special, disallowed_special)
        ids, unstable = self._encode_parts(parts), self._completer.unstable(parts[-1])
        return ids[: len(ids) - len(unstable)], self._completer.completions(unstable)

    def encode_single_token(self, text_or_bytes: str | bytes) -> int:
        """The id of exactly one token, special or not. Any other text is a `KeyError`."""
        token = text_or_bytes
        if type(token) is not bytes:
            if not isinstance(token, (str, bytes)):
                raise ArgumentTypeError(f"a token must be str or bytes, not {type(token).__name__}")
            token = token.encode() if isinstance(token, str) else token
        try:
            return self._single_tokens[token]
        except KeyError:
            raise MissingKeyError(token) from None

    def decode_bytes(self, tokens: Sequence[int]) -> bytes:
        """The bytes of some ids, special ones included."""
        try:
            return self._decoder.decode_bytes(tokens, False)
        except DecodeError as error:
            raise _unknown(tokens, error) from None

    def decode(self, tokens: Sequence[int], errors: str = "replace") -> str:
        """The text of some ids. `errors` says what becomes of bytes that are not UTF-8."""
        return self.decode_bytes(tokens).decode("utf-8", errors)

    def decode_single_token_bytes(self, token: int) -> bytes:
        """The bytes of one id."""
        try:
            return self._decoder.token_bytes(token)
        except DecodeError as error:
            raise _unknown([token], error) from None

    def decode_tokens_bytes(self, tokens: Sequence[int]) -> list[bytes]:
        """The bytes of each id."""
        try:
            return list(map(self._decoder.token_bytes, tokens))
        except DecodeError as error:
            raise _unknown(tokens, error) from None

    def decode_with_offsets(self, tokens: Sequence[int]) -> tuple[str, list[int]]:
        """The text, and for each token the first character that holds a byte of it."""
        text = self.decode(tokens, "strict")
        offsets, begun = [], 0
        for token in self.decode_tokens_bytes(tokens):
            offsets.append(begun - (token[0] in _CONTINUATIONS))
            begun += len(token.translate(None, _CONTINUATIONS))
        return text, offsets

    def decode_batch(
        self, batch: Iterable[Sequence[int]], *, errors: str = "replace", num_threads: int = 8
    ) -> list[str]:
        """What `decode` gives for each row of ids."""
        return [self.decode(tokens, errors) for tokens in batch]

    def decode_bytes_batch(
        self, batch: Iterable[Sequence[int]], *, num_threads: int = 8
    ) -> list[bytes]:
        """What `decode_bytes` gives for each row of ids."""
        return list(map(self.decode_bytes, batch))

    def token_byte_values(self) -> list[bytes]:
        """The bytes of every token that is not special, sorted."""
        return sorted(self._mergeable_ranks)

    def is_special_token(self, token: int) -> bool:
        """Whether an id is that of a special token."""
        return token in self._special_ids

    @property
    def eot_token(self) -> int:
        """The id of `<|endoftext|>`."""
        if "<|endoftext|>" not in self._special_tokens:
            raise MissingKeyError("<|endoftext|>")
        return self._special_tokens["<|endoftext|>"]

    @property
    def n_vocab(self) -> int:
        """One more than the highest id."""
        return self.max_token_value + 1

    @cached_property
    def special_tokens_set(self) -> set[str]:
        """The text of each special token."""
        return set(self._special_tokens)

    @cached_property
    def _special_ids(self) -> set[int]:
        return set(self._special_tokens.values())

    @cached_property
    def _single_tokens(self) -> dict[bytes, int]:
        special = {token.encode(): id for token, id in self._special_tokens.items()}
        return special | self._mergeable_ranks

    @cached_property
    def _completer(self) -> Completer:
        return Completer(self._engine, self._mergeable_ranks)

    def __reduce__(self) -> tuple[Any, ...]:
        if _loaded.get(self.name) is self:
            return get_encoding, (self.name,)
        parts: dict[str, Any] = {
            "pat_str": self._pat_str,
            "mergeable_ranks": self._mergeable_ranks,
            "special_tokens": self._special_tokens,
        }
        return partial(type(self), **parts), (self.name,)

    def __repr__(self) -> str:
        return f"<Encoding {self.name!r}>"


def _unknown(ids: Sequence[int], error: DecodeError) -> Exception:
    """The kind of error that tiktoken raises for ids of which one has no token."""
    fits = all(0 <= id < 1 << 32 for id in map(int, ids))
    return (MissingKeyError if fits else IdOverflowError)(str(error))


# Each name's rank file, and the special tokens that it has beyond those of that file.
_NAMED: dict[str, tuple[str, dict[str, int]]] = {
    "gpt2": ("r50k_base", {}),
    "r50k_base": ("r50k_base", {}),
    "p50k_base": ("p50k_base", {}),
    "p50k_edit": (
        "p50k_base",
        {"<|fim_prefix|>": 50281, "<|fim_middle|>": 50282, "<|fim_suffix|>": 50283},
    ),
    "cl100k_base": ("cl100k_base", {}),
    "o200k_base": ("o200k_base", {}),
    "o200k_harmony": ("o200k_harmony", {"<|reserved_200018|>": 200018}),
}
_loaded: dict[str, Encoding] = {}


def list_encoding_names() -> list[str]:
    """The names that `get_encoding` takes."""
    return list(_NAMED)


def get_encoding(encoding_name: str) -> Encoding:
    """The encoding of a name such as "o200k_base". It is downloaded and loaded only once."""
    if not isinstance(encoding_name, str) or encoding_name not in _NAMED:
        raise ArgumentError(f"Unknown encoding {encoding_name!r:.200}; use one of {list(_NAMED)}")
    if encoding_name not in _loaded:
        base, more = _NAMED[encoding_name]
        source = ENCODINGS[base]
        special = source.special_tokens | more
        encoding = Encoding._of_file(encoding_name, source.pattern, special, download.fetch(source))
        _loaded.setdefault(encoding_name, encoding)  # of threads that race, the first wins
    return _loaded[encoding_name]
