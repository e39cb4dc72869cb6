"""Tokenizer, the one object that users hold."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Unpack

from tokenry.batch import counts_of
from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentTypeError, FormatError
from tokenry.forking import cached_property
from tokenry.inputs.arguments import several
from tokenry.inputs.columns import texts_and_nulls
from tokenry.loading import load_engine, unpack_engine
from tokenry.short_calls import AllowSpecial, OnUnknown, ShortCalls, Text
from tokenry.tokens import Explanation, Token, Tokens

if TYPE_CHECKING:  # a tokenizer from the cache folder starts without importing any of these
    from pathlib import Path

    from tokenry.engine.engine import Result, Sampler, Spelling, Stream
    from tokenry.inputs.chat.chat import Chat
    from tokenry.inputs.chat.templates import Templates
    from tokenry.inputs.chunks import Chunk, Chunker
    from tokenry.inputs.columns import Column
    from tokenry.inputs.keywords import CallKeywords
    from tokenry.inputs.mapping import ModelInputs
    from tokenry.inputs.settings import Settings
    from tokenry.inputs.vocabulary import VocabularyQueries
    from tokenry.spec import Spec

__all__ = ["AllowSpecial", "OnUnknown", "Tokenizer", "load"]

PICKLE_VERSION = 1


def load(
    source: str | os.PathLike[str] | Any,
    *,
    revision: str | None = None,
    subfolder: str | None = None,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    lowercase: bool | None = None,
) -> Tokenizer:
    """Load a file, a folder, a hub repository by its id, or an encoding or model of OpenAI's.

    Only the last two use the network. A folder or a repository also gives the model's settings.
    Of a GGUF file, here or on the hub as `owner/repo/file.gguf`, only the header is read.
    What is compiled stays in the cache folder, so later loads take milliseconds. The source may
    also be a tokenizer object of transformers, `tokenizers` or tiktoken, which is copied.

    - `revision` is a branch, a tag or a commit of a hub repository.
    - `subfolder` is where the tokenizer lies in a folder or a repository.
    - `pattern` splits text for a rank file. It is a regular expression or an encoding's name.
    - `special_tokens` gives the id of each special token of a rank file.
    - `lowercase` says whether the model of a vocab.txt lowercases text.

    >>> load("openai-community/gpt2").encode("Hello world")
    [15496, 995]
    """
    options = {
        "revision": revision,
        "subfolder": subfolder,
        "pattern": pattern,
        "special_tokens": special_tokens,
        "lowercase": lowercase,
    }
    if isinstance(source, Tokenizer) and not any(options.values()):
        return source
    return Tokenizer(load_engine(source, options))


class Tokenizer(ShortCalls):
    """Turns text into ids and back. Get one from `tokenry.load` or `tokenry.train`.

    It is immutable, it pickles, and it is safe across threads and `fork`. The calls that encode
    share three options:

    - `add_special_tokens` applies the model's template, such as `[CLS]` … `[SEP]`.
    - `allow_special` is True, or the special tokens that the text may hold. Text that spells any
      other special token is encoded as ordinary text.
    - `on_unknown="skip"` leaves out what the vocabulary cannot spell. By default that is an error.

    >>> tok = tokenry.load("openai-community/gpt2")
    >>> tok.decode(tok.encode("Hello world"))
    'Hello world'
    """

    _engine: Engine

    def __init__(self, spec: Spec | Engine) -> None:
        """Compile a spec, or take an engine that is compiled already."""
        super().__init__(spec if isinstance(spec, Engine) else _compile(spec))

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(
            f"a Tokenizer is immutable, so {name!r} cannot be changed; options such as "
            "padding_side are keywords of each call, and with_settings gives a changed copy"
        )

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name)

    @property
    def spec(self) -> Spec:
        """The frozen data that defines this tokenizer: its model and the steps around it."""
        return self._engine.spec

    def count_batch(
        self,
        texts: Iterable[Text] | Column,
        threads: int | None = None,
        *,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> list[int | Any]:
        """How many ids `encode_batch` gives for each text, without keeping them. A null gives None.

        >>> tokenry.load("openai-community/gpt2").count_batch(["Hello world", "Hi"])
        [2, 1]
        """
        options = self._engine.options(add_special_tokens, allow_special, on_unknown)
        texts, nulls = texts_and_nulls(texts)
        return counts_of(self._engine.encode_narrow(texts, options, threads, id_size=0), nulls)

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

        >>> gpt2 = tokenry.load("openai-community/gpt2")
        >>> [id for ids in gpt2.encode_parts(["Hel", "lo wor", "ld"]) for id in ids]
        [15496, 995]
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
        """The tokens that `encode` gives, with their spellings, spans and words.

        >>> tokenry.load("openai-community/gpt2").tokenize("Hello world")[1]
        Token(id=995, text='Ġworld', start=5, end=11, word=1)
        """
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

        BPE skips each merge with the chance `dropout`. Unigram draws a spelling by its probability
        to the power `alpha`, from all spellings or from the `nbest`. Both `dropout` and `alpha`
        default to 0.1.

        >>> tokenry.load("openai-community/gpt2").sample("Hi", dropout=1)
        [39, 72]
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
        """Up to `n` of a Unigram model's spellings of a text, the best first.

        Each has its `ids`, and its log probability as `score`.
        """
        return self._sampler.nbest(text, n, add_special_tokens, allow_special, on_unknown)

    @cached_property
    def _sampler(self) -> Sampler:
        return self._engine.sampler()

    def explain(
        self, text: str, allow_special: AllowSpecial = False, on_unknown: OnUnknown = "error"
    ) -> Explanation:
        """What each stage makes of a text: the normalizer, the splitter, the model, the template.

        >>> tokenry.load("google-bert/bert-base-uncased").explain("Héllo, U").pieces
        ['hello', ',', 'u']
        """
        tokens = self.tokenize(text, False, allow_special, on_unknown)
        options = self._engine.options(True, allow_special, on_unknown)
        normalized, pieces = self._engine.normalize_and_split(text, options)
        return Explanation(
            normalized, pieces, tokens, self.tokenize(text, True, allow_special, on_unknown)
        )

    def __call__(
        self,
        texts: Text | Iterable[Any] | None = None,
        pairs: Text | Iterable[Any] | None = None,
        **keywords: Unpack[CallKeywords],
    ) -> ModelInputs:
        """A model's inputs for a text, a pair of texts, or a list of either.

        It takes transformers' keywords, which `CallKeywords` describes, and gives its keys.

        >>> bert = tokenry.load("google-bert/bert-base-uncased")
        >>> inputs = bert(["Hello world", "Hi"], padding=True)
        >>> inputs.input_ids, inputs.attention_mask
        ([[101, 7592, 2088, 102], [101, 7632, 102, 0]], [[1, 1, 1, 1], [1, 1, 1, 0]])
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
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
        **variables: Any,
    ) -> list[int]:
        """The ids of a chat, as the model's chat template lays it out.

        Only the template's own text gives control tokens, so no message can forge a turn.

        - `messages` is a list, or a dataset's record with `messages`, `conversations`, or `prompt`
          and `completion`.
        - `add_generation_prompt` opens the assistant's turn.
        - `tools` are JSON schemas, as dicts, or Python functions.
        - `chat_template` is Jinja source, or the name of one of the model's templates.
        - `continue_final_message` stops after the last message's text, so that the model goes on
          with it. It is True, or the field to stop after, such as "reasoning_content".
        - `allow_special` is True, or the control tokens that trusted messages may hold.
        - Other keywords, such as `documents`, are the template's variables.

        >>> smol = tokenry.load("HuggingFaceTB/SmolLM2-135M-Instruct")
        >>> ids = smol.encode_chat([{"role": "user", "content": "Hi"}])
        >>> smol.decode(ids, skip_special_tokens=False).splitlines()[-2:]
        ['<|im_start|>user', 'Hi<|im_end|>']
        """
        from tokenry.inputs.chat.writer import begin

        options = tools, chat_template, allow_special, on_unknown, variables
        writer, record = begin(self._templates, messages, *options)
        return writer.ids(record.messages, add_generation_prompt, continue_final_message)

    def chat(
        self,
        messages: Iterable[Any],
        add_generation_prompt: bool = False,
        tools: Iterable[Any] | None = None,
        *,
        chat_template: str | None = None,
        continue_final_message: bool | str = False,
        learn: Literal["all", "last"] = "all",
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
        **variables: Any,
    ) -> Chat:
        """A chat with the ids of `encode_chat`, and a mask of those that the assistant generates.

        `learn="last"` keeps all but the assistant's last message out of the mask. So does a
        `weight` of 0 on a message. The other arguments are those of `encode_chat`.

        >>> smol = tokenry.load("HuggingFaceTB/SmolLM2-135M-Instruct")
        >>> chat = smol.chat({"prompt": "Hi", "completion": "Hello!"})
        >>> [smol.id_to_token(id) for id, learned in zip(chat.ids, chat.mask) if learned]
        ['Hello', '!', '<|im_end|>']
        """
        options = tools, chat_template, allow_special, on_unknown, variables
        how = add_generation_prompt, continue_final_message, learn
        return self._chat(messages, options, *how)._with_warning()

    def _chat(
        self,
        messages: Any,
        options: tuple[Any, ...],
        prompt: bool,
        continued: bool | str,
        learn: object,
    ) -> Chat:
        from tokenry.inputs.chat.chat import Chat
        from tokenry.inputs.chat.writer import begin

        writer, record = begin(self._templates, messages, *options)
        return Chat(self, writer, writer.draft(record, prompt, continued, learn))

    @cached_property
    def _templates(self) -> Templates:
        from tokenry.inputs.chat.templates import Templates

        return Templates(self._engine)

    def chunks(
        self,
        text: str,
        max_tokens: int = 512,
        overlap: int = 0,
        *,
        format: Literal["text", "markdown", "code"] = "text",
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> list[Chunk]:
        """Divide a text into chunks that each encode to at most `max_tokens` ids.

        The template's ids count too. A chunk ends with a paragraph if it can, or else with a
        sentence, a line, a word or a grapheme. The next one repeats at most `overlap` of its
        tokens. In the `format` "markdown" it ends with a section or a block, and has `headings`; in
        "code" it ends before the least indented line.

        >>> gpt2 = tokenry.load("openai-community/gpt2")
        >>> [chunk.text for chunk in gpt2.chunks("It rained. We stayed in.", max_tokens=5)]
        ['It rained. ', 'We stayed in.']
        """
        options = add_special_tokens, allow_special, on_unknown
        return list(self._chunker(max_tokens, overlap, format, *options).chunks(text))

    def _chunker(self, *arguments: Any, **keywords: Any) -> Chunker:
        """What makes the chunks of one text, which may come in parts."""
        from tokenry.inputs.chunks import Chunker

        return Chunker(self._engine, *arguments, **keywords)

    def truncate(
        self,
        text: str,
        max_tokens: int,
        side: Literal["left", "right"] = "right",
        *,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> str:
        """The longest start of a text that encodes to at most `max_tokens` ids, in whole graphemes.

        `side="left"` cuts the start off instead. The template's ids count too.

        >>> gpt2 = tokenry.load("openai-community/gpt2")
        >>> gpt2.truncate("It rained all day", 3), gpt2.truncate("It rained all day", 2, "left")
        ('It rained', ' all day')
        """
        from tokenry.inputs.truncating import truncate

        options = add_special_tokens, allow_special, on_unknown
        return truncate(self._engine, text, max_tokens, side, *options)

    def decode_bytes(self, ids: Iterable[int], skip_special_tokens: bool = True) -> bytes:
        """The text of some ids as bytes, which keeps those that are not UTF-8."""
        return self._engine.decoder.decode_bytes(ids, skip_special_tokens)

    def decode_batch(
        self, rows: Iterable[Iterable[int]], skip_special_tokens: bool = True
    ) -> list[str]:
        """What `decode` gives for each row of ids."""
        return self._engine.decoder.decode_batch(rows, skip_special_tokens)

    def stream(
        self,
        prompt_ids: Iterable[int] = (),
        skip_special_tokens: bool = True,
        *,
        stop: str | Iterable[str] | None = None,
        skip_unknown_ids: bool = False,
    ) -> Stream:
        """A stream that decodes the ids after a prompt one at a time, in whole characters.

        - `stop` has strings that end the text and are left out of it. `stream.stopped` tells when.
        - `skip_unknown_ids` passes over ids that have no token, as padded embeddings give.

        >>> stream = tokenry.load("openai-community/gpt2").stream([5303])
        >>> [stream.step(id) for id in [30325, 232, 0]], stream.flush()
        ([' ', '😊', '!'], '')
        """
        options = skip_special_tokens, stop, skip_unknown_ids
        return self._engine.decoder.stream(prompt_ids, *options, self)

    @property
    def vocab_size(self) -> int:
        """One more than the highest id, added tokens included."""
        return self._engine.tables.size

    @property
    def vocab(self) -> Mapping[str, int]:
        """The id of each token, added tokens included. The mapping is read-only."""
        return MappingProxyType(self._engine.ids)

    @property
    def merges(self) -> list[tuple[str, str]]:
        """The pairs that BPE merges, in order of rank. Other models have none."""
        from tokenry.native.merges import MergeList
        from tokenry.spec.models import BPE

        model = self.spec.model
        merges = MergeList(model.merges if isinstance(model, BPE) else b"")
        ranked = sorted(zip(merges.ranks, merges.lefts, merges.rights, strict=True))
        return [(str(model.tokens[left]), str(model.tokens[right])) for _, left, right in ranked]

    @property
    def special_tokens(self) -> dict[str, int]:
        """The id of each special token. Text becomes one only where `allow_special` says so."""
        return dict(self._engine.tables.special)

    def token_to_id(self, token: str) -> int | None:
        """The id of a token as the vocabulary spells it, such as "Ġworld"; None if it has none."""
        if not isinstance(token, str):
            raise ArgumentTypeError(f"a token must be a str, not {type(token).__name__}")
        return self._engine.ids.get(token)

    def id_to_token(self, id: int) -> str:
        """The token of an id, as the vocabulary spells it."""
        tokens = self._engine.tokens
        if type(id) is int and 0 <= id < len(tokens) and (token := tokens[id]) is not None:
            return token
        self._engine.decoder.token_bytes(id)  # refuses an id that has no token
        return str(tokens[id])

    def id_to_bytes(self, id: int) -> bytes:
        """The bytes that an id adds in the middle of a decoded text.

        >>> gpt2 = tokenry.load("openai-community/gpt2")
        >>> gpt2.id_to_token(995), gpt2.id_to_bytes(995)
        ('Ġworld', b' world')
        """
        return self._engine.decoder.token_bytes(id)

    def spellings(self, word: str) -> dict[str, list[int]]:
        """The ids that write a word in the middle of a text, by case and with or without a space.

        >>> load("openai-community/gpt2").spellings("no")
        {'no': [3919], ' no': [645], 'No': [2949], ' No': [1400], 'NO': [15285], ' NO': [8005]}
        """
        return self._vocabulary.spellings(word)

    def ids_starting_with(self, prefix: Text) -> list[int]:
        """The ids whose `id_to_bytes` starts with a prefix, in order, without the special ones."""
        return self._vocabulary.starting_with(prefix)

    @cached_property
    def _vocabulary(self) -> VocabularyQueries:
        from tokenry.inputs.vocabulary import VocabularyQueries

        return VocabularyQueries(self._engine)

    def with_tokens(self, tokens: Iterable[Any], special: bool = False) -> Tokenizer:
        """A new tokenizer with more added tokens. Every existing id stays.

        A token is a str, or a dict or object with `content` and any of the flags `special`,
        `normalized`, `single_word`, `lstrip` and `rstrip`. `special=True` makes them all special.

        >>> tokenry.load("openai-community/gpt2").with_tokens(["Tokenry"]).encode("Tokenry")
        [50257]
        """
        from tokenry.inputs.extension import with_tokens

        return Tokenizer(with_tokens(self._engine, tokens, special))

    def with_settings(self, **settings: Unpack[Settings]) -> Tokenizer:
        """A new tokenizer with other settings, which `save` keeps in a folder. Every id stays.

        `Settings` describes the keywords, such as `pad_token` and `chat_template`.

        >>> gpt2 = tokenry.load("openai-community/gpt2")
        >>> padding = gpt2.with_settings(pad_token="<|endoftext|>", padding_side="left")
        >>> padding(["Hello world", "Hi"], padding=True).input_ids
        [[15496, 995], [50256, 17250]]
        """
        from tokenry.inputs.settings import changed_config

        return Tokenizer(self._engine.with_config(changed_config(self._engine, settings)))

    @property
    def bos_id(self) -> int | None:
        """The id of the token that begins a sequence, or None if the model names none."""
        return self._engine.roles.get("bos_token")

    @property
    def eos_id(self) -> int | None:
        """The id of the token that ends a sequence, or None if the model names none."""
        return self._engine.roles.get("eos_token")

    @property
    def pad_id(self) -> int | None:
        """The id of the token that pads a row, or None if the model names none."""
        return self._engine.roles.get("pad_token")

    @property
    def unk_id(self) -> int | None:
        """The id that stands for text which the vocabulary cannot spell, or None if none does."""
        return self.spec.model.unk_id

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> Path:
        """Write the tokenizer to a file or a folder, and return its path.

        A name that ends in .json, .tiktoken or .model gets that format. Any other is a folder,
        which gets a tokenizer.json and the model's settings. A format that would change the ids is
        refused, and an existing file is replaced only with `force`.

        >>> path = tokenry.load("openai-community/gpt2").save("mine.json")
        >>> tokenry.load(path).encode("Hi")
        [17250]
        """
        from tokenry.formats import save_spec

        return save_spec(self.spec, path, force=force)

    # These three serve the package `corpus`, which divides the work and stores the ids itself.

    def _narrow_encoder(
        self,
        id_size: int,
        marks: tuple[Iterable[int], Iterable[int]] | None,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> Callable[..., Result]:
        """`Engine.encode_narrow` with these options. Any `marks` take the place of the template."""
        options = self._engine.options(add_special_tokens, allow_special, on_unknown)
        options = options.with_marks(*marks) if marks else options
        return partial(self._engine.encode_narrow, options=options, id_size=id_size)

    def _last_cut(self, text: str) -> int:
        """The last safe cut in a text, or 0."""
        cut: int = self._engine.tables.scanner.last_cut(text)
        return cut

    @property
    def _fingerprint(self) -> str:
        return self._engine.fingerprint

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (PICKLE_VERSION, self._engine.packed_spec())

    def __copy__(self) -> Tokenizer:
        return self

    def __deepcopy__(self, memo: object) -> Tokenizer:
        return self

    def __repr__(self) -> str:
        return f"<Tokenizer: {type(self.spec.model).__name__}, {self.vocab_size} ids>"


def _compile(spec: Spec) -> Engine:
    from tokenry.spec import Spec

    if not isinstance(spec, Spec):
        raise ArgumentTypeError("to get a Tokenizer from a name or a file, call tokenry.load")
    return Engine(spec)


def _unpickle(version: int, packed: bytes) -> Tokenizer:
    """Stored pickles name this function, so it keeps its name and place."""
    if version > PICKLE_VERSION:
        raise FormatError(f"this tokenizer was pickled in format {version}; upgrade Tokenry")
    return Tokenizer(unpack_engine(packed))
