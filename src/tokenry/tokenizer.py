"""Tokenizer, the one object that users hold."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import msgspec

from tokenry import formats
from tokenry.batch import Batch
from tokenry.engine.engine import Engine, Stream
from tokenry.errors import ArgumentTypeError, FormatError
from tokenry.forking import cached_property
from tokenry.inputs.arguments import several
from tokenry.native.merges import MergeList
from tokenry.spec import Spec
from tokenry.tokens import Explanation, Token, Tokens

if TYPE_CHECKING:
    from tokenry.engine.engine import Encoder, Sampler, Spelling
    from tokenry.inputs.chat.encoding import Chats
    from tokenry.inputs.chunks import Chunk
    from tokenry.inputs.mapping import ModelInputs
    from tokenry.inputs.vocabulary import Vocabulary

Text = str | bytes
AllowSpecial = bool | Iterable[str]
OnUnknown = Literal["error", "skip"]

PICKLE_VERSION = 1


def load(
    source: str | os.PathLike[str],
    *,
    revision: str | None = None,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    lowercase: bool | None = None,
) -> Tokenizer:
    """Load a file, a folder, a tiktoken encoding by its name, or a hub repository by its id.

    `revision` is for a hub id, `pattern` and `special_tokens` are for a rank file, and `lowercase`
    is for a vocab.txt.

    >>> load("openai-community/gpt2").encode("Hello world")
    [15496, 995]
    """
    spec = formats.load_spec(
        source,
        revision=revision,
        pattern=pattern,
        special_tokens=special_tokens,
        lowercase=lowercase,
    )
    try:
        return Tokenizer(spec)
    except FormatError as error:  # a pattern or character map, which only the engine reads
        raise error.within(repr(os.fspath(source))) from None


class Tokenizer:
    """Turns text into ids and back. It is immutable, and safe across threads and `fork`.

    The calls that encode share three options. `add_special_tokens` applies the model's template.
    `allow_special` is True, or the special tokens that the text may hold; all others are ordinary
    text. `on_unknown="skip"` leaves out what the vocabulary cannot spell, which is else an error.
    """

    _engine: Engine
    _encoder: Encoder

    def __init__(self, spec: Spec) -> None:
        if not isinstance(spec, Spec):
            raise ArgumentTypeError("to get a Tokenizer from a name or a file, call tokenry.load")
        engine = Engine(spec)
        object.__setattr__(self, "_engine", engine)
        object.__setattr__(self, "_encoder", engine.encoder)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(
            f"a Tokenizer is immutable, so {name!r} cannot be changed; options such as "
            "padding_side, max_length and chat_template are keywords of each call"
        )

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name)

    @property
    def spec(self) -> Spec:
        return self._engine.spec

    def encode(
        self,
        text: Text,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> list[int]:
        return self._encoder.encode(text, add_special_tokens, allow_special, on_unknown)

    def count(
        self,
        text: Text,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> int:
        """How many ids `encode` gives."""
        return self._encoder.count(text, add_special_tokens, allow_special, on_unknown)

    def encode_batch(
        self,
        texts: Iterable[Text],
        offsets: bool = False,
        threads: int | None = None,
        *,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> Batch:
        """Encode on all cores, or on `threads` of them. They share a long document too."""
        options = self._engine.options(add_special_tokens, allow_special, on_unknown)
        texts = several(texts, "texts")
        return Batch.of(self._engine.encode_batch(texts, options, threads, offsets))

    def encode_parts(
        self,
        parts: Iterable[str],
        threads: int | None = None,
        *,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> Iterator[memoryview]:
        """Encode one document that arrives in parts, and yield its ids as they become certain.

        The parts may end anywhere. The ids come as memory views of 32-bit integers.
        """
        options = self._engine.options(add_special_tokens, allow_special, on_unknown)
        for result in self._engine.encode_parts(several(parts, "parts"), options, threads):
            yield memoryview(result.ids).cast("i")

    def tokenize(
        self,
        text: Text,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> list[Token]:
        """The tokens that `encode` gives, with their spellings, spans and words."""
        options = self._engine.options(add_special_tokens, allow_special, on_unknown)
        result = self._engine.encode_batch([text], options, 1, aligned=True)
        return Tokens(result.tokens(Token, self._engine.tokens))

    def sample(
        self,
        text: Text,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
        *,
        seed: int | None = None,
        dropout: float | None = None,
        alpha: float | None = None,
        nbest: int | None = None,
    ) -> list[int]:
        """The ids of a random spelling of a text. The same `seed` and text give the same ids.

        BPE passes over each merge with the chance `dropout`. Unigram draws a spelling by its
        probability to the power `alpha`, from all or from the `nbest`. Both rates default to 0.1.
        """
        options = add_special_tokens, allow_special, on_unknown
        return self._sampler.sample(text, seed, dropout, alpha, nbest, *options)

    def nbest(
        self,
        text: Text,
        n: int,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> list[Spelling]:
        """Up to `n` of Unigram's spellings of a text, best first, each with `ids` and `score`."""
        return self._sampler.nbest(text, n, add_special_tokens, allow_special, on_unknown)

    @cached_property
    def _sampler(self) -> Sampler:
        return self._engine.sampler()

    def explain(
        self, text: str, allow_special: AllowSpecial = False, on_unknown: OnUnknown = "error"
    ) -> Explanation:
        """What each stage makes of a text."""
        tokens = self.tokenize(text, False, allow_special, on_unknown)
        options = self._engine.options(True, allow_special, on_unknown)
        normalized, pieces = self._engine.normalize_and_split(text, options)
        return Explanation(
            normalized, pieces, tokens, self.tokenize(text, True, allow_special, on_unknown)
        )

    def __call__(self, texts: Any = None, pairs: Any = None, **keywords: Any) -> ModelInputs:
        """A model's inputs for a text, a pair or a list of either, by transformers' keywords.

        Truncation: `truncation`, `max_length`, `stride`, `truncation_side`.
        Padding: `padding`, `pad_to_multiple_of`, `padding_side`, `pad_id`.
        Keys: `return_token_type_ids`, `return_attention_mask`, `return_special_tokens_mask`,
        `return_offsets_mapping`, `return_overflowing_tokens`, `return_length`.
        Also `return_tensors` ("np" or "pt"), `is_split_into_words`, `text_target` for labels,
        `add_special_tokens`, `allow_special`, `on_unknown` and `threads`.
        """
        from tokenry.inputs.call import model_inputs

        return model_inputs(self._engine, texts, pairs, keywords)

    def encode_chat(
        self,
        messages: Iterable[Any],
        add_generation_prompt: bool = False,
        tools: Iterable[Any] | None = None,
        *,
        chat_template: str | None = None,
        continue_final_message: bool | str = False,
        on_unknown: OnUnknown = "error",
        **variables: Any,
    ) -> list[int]:
        """The ids of a chat under the model's template, whose own text alone gives control tokens.

        `chat_template` is Jinja source, or the name of one of the model's templates.
        `continue_final_message` is True, or the field to go on with, such as "reasoning_content".
        Other keywords, such as `documents`, are the template's variables.
        """
        options = chat_template, continue_final_message, on_unknown, variables
        return self._chats.encode(messages, add_generation_prompt, tools, *options)

    @cached_property
    def _chats(self) -> Chats:
        from tokenry.inputs.chat.encoding import Chats

        return Chats(self._engine)

    def chunks(
        self,
        text: str,
        max_tokens: int = 512,
        overlap: int = 0,
        *,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> list[Chunk]:
        """Parts of a text that each encode to at most `max_tokens` ids, the template's included.

        A chunk ends with a paragraph if it can, or else a sentence, a line, a word or a grapheme.
        The next one repeats at most `overlap` of its tokens.
        """
        from tokenry.inputs.chunks import Chunker

        options = add_special_tokens, allow_special, on_unknown
        return list(Chunker(self._engine, max_tokens, overlap, *options).chunks(text))

    def decode(self, ids: Iterable[int], skip_special_tokens: bool = True) -> str:
        """Bytes that are not UTF-8 become U+FFFD."""
        return self._engine.decoder.decode(ids, skip_special_tokens)

    def decode_bytes(self, ids: Iterable[int], skip_special_tokens: bool = True) -> bytes:
        return self._engine.decoder.decode_bytes(ids, skip_special_tokens)

    def decode_batch(
        self, rows: Iterable[Iterable[int]], skip_special_tokens: bool = True
    ) -> list[str]:
        return self._engine.decoder.decode_batch(rows, skip_special_tokens)

    def stream(self, prompt_ids: Iterable[int] = (), skip_special_tokens: bool = True) -> Stream:
        """Decode the ids that follow a prompt, one `step` at a time and in whole characters."""
        return self._engine.decoder.stream(prompt_ids, skip_special_tokens)

    @property
    def vocab_size(self) -> int:
        """One more than the highest id, added tokens included."""
        return len(self._engine.tokens)

    @property
    def vocab(self) -> Mapping[str, int]:
        """The id of each token."""
        return MappingProxyType(self._engine.ids)

    @property
    def merges(self) -> list[tuple[str, str]]:
        """The pairs that BPE merges, in order of rank. Other models have none."""
        merges = MergeList(getattr(self.spec.model, "merges", b""))
        ranked = sorted(zip(merges.ranks, merges.lefts, merges.rights, strict=True))
        tokens = self.spec.model.tokens
        return [(str(tokens[left]), str(tokens[right])) for _, left, right in ranked]

    @property
    def special_tokens(self) -> dict[str, int]:
        """The id of each control token."""
        return {token.content: token.id for token in self.spec.added if token.special}

    def token_to_id(self, token: str) -> int | None:
        """The id of a token in the vocabulary's spelling, or None."""
        if not isinstance(token, str):
            raise ArgumentTypeError(f"a token must be a str, not {type(token).__name__}")
        return self._engine.ids.get(token)

    def id_to_token(self, id: int) -> str:
        """The vocabulary's spelling of an id."""
        self._engine.decoder.token_bytes(id)  # refuses an id that has no token
        return str(self._engine.tokens[id])

    def id_to_bytes(self, id: int) -> bytes:
        """What an id adds in the middle of a decoded text."""
        return self._engine.decoder.token_bytes(id)

    def spellings(self, word: str) -> dict[str, list[int]]:
        """The ids that write a word in the middle of a text, by case and with or without a space.

        >>> load("openai-community/gpt2").spellings("no")
        {'no': [3919], ' no': [645], 'No': [2949], ' No': [1400], 'NO': [15285], ' NO': [8005]}
        """
        return self._vocabulary.spellings(word)

    def ids_starting_with(self, prefix: Text) -> list[int]:
        """The ids whose `id_to_bytes` starts with a prefix, in order. None is special."""
        return self._vocabulary.starting_with(prefix)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        from tokenry.inputs.vocabulary import Vocabulary

        return Vocabulary(self._engine)

    def with_tokens(self, tokens: Iterable[Any], special: bool = False) -> Tokenizer:
        """A new tokenizer with more added tokens. Every existing id stays.

        A token is a str, or a dict or object with `content` and any of the flags `special`,
        `normalized`, `single_word`, `lstrip` and `rstrip`.
        """
        from tokenry.inputs.extension import with_tokens

        return Tokenizer(with_tokens(self._engine, tokens, special))

    @property
    def bos_id(self) -> int | None:
        return self._engine.roles.get("bos_token")

    @property
    def eos_id(self) -> int | None:
        return self._engine.roles.get("eos_token")

    @property
    def pad_id(self) -> int | None:
        return self._engine.roles.get("pad_token")

    @property
    def unk_id(self) -> int | None:
        return self.spec.model.unk_id

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> Path:
        """Write a .json, .tiktoken or .model file, or a folder with the configuration too."""
        return formats.save_spec(self.spec, path, force=force)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (PICKLE_VERSION, msgspec.msgpack.encode(self.spec))

    def __copy__(self) -> Tokenizer:
        return self

    def __deepcopy__(self, memo: object) -> Tokenizer:
        return self

    def __repr__(self) -> str:
        return f"<Tokenizer: {type(self.spec.model).__name__}, {self.vocab_size} ids>"


def _unpickle(version: int, packed: bytes) -> Tokenizer:
    """Stored pickles name this function, so it keeps its name and place."""
    if version > PICKLE_VERSION:
        raise FormatError(f"this tokenizer was pickled in format {version}; upgrade Tokenry")
    return Tokenizer(msgspec.msgpack.decode(packed, type=Spec))
