"""One spec, compiled. This is the only module of the engine that other packages import.

A tokenizer from the cache folder should be ready in a few milliseconds. So whatever needs the spec,
which takes longer than that just to import, is imported where it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

from tokenry.engine.decoding.bad_bytes import REPLACE_EACH_BYTE
from tokenry.engine.pipeline.runner import Pipeline
from tokenry.engine.runtime.encoder import Encoder
from tokenry.engine.runtime.options import CallOptions, allowed_tokens
from tokenry.engine.runtime.results import AlignedResult, Result
from tokenry.engine.runtime.tables import Tables
from tokenry.errors import ArgumentTypeError
from tokenry.forking import cached_property

if TYPE_CHECKING:
    from tokenry.engine.compiling.stages import Stages
    from tokenry.engine.cuts.scanner import Scanner
    from tokenry.engine.decoding.decoder import Decoder as Decoder
    from tokenry.engine.decoding.stream import Stream as Stream
    from tokenry.engine.sampling import Sampler as Sampler
    from tokenry.engine.sampling import Spelling as Spelling
    from tokenry.native.buffer import Buffer
    from tokenry.spec import Config, Spec

__all__ = [
    "REPLACE_EACH_BYTE",
    "AlignedResult",
    "CallOptions",
    "Compiled",
    "Encoder",
    "Engine",
    "Result",
    "allowed_tokens",
    "first_stages",
    "grapheme_splitter",
    "pack_spec",
    "unpack_spec",
    "whole_pipeline",
]

# Gives a named part of an engine, by calling the function that compiles it unless it has it
# already.
PartSource = Callable[[str, Callable[[], Any]], Any]


class Compiled(NamedTuple):
    """All that an engine needs to start without compiling anything."""

    tables: Tables
    packed_spec: Buffer


class Engine:
    """Its encoder is made at once, and each of its other parts when a call first needs it."""

    def __init__(
        self, source: Spec | Compiled, part: PartSource = lambda name, make: make()
    ) -> None:
        self._part, self._packed, self._is_reconfigured = part, None, False
        if isinstance(source, Compiled):
            self.tables, self._packed = source
            self.encoder = Encoder(self.tables)
        else:
            self._compile(source)
        self.options, self.roles = self.encoder.special_tokens.options, self.tables.roles

    def _compile(self, spec: Spec) -> None:
        from tokenry.engine.compiling.lowering import lower
        from tokenry.engine.compiling.snippets import likely_snippets
        from tokenry.engine.compiling.tables import tables_of

        self.spec, self._stages = spec, lower(spec)
        tables = tables_of(spec, self._stages, self._stages.cuts())
        self.encoder = Encoder(tables)
        snippets = self._stages.model.token_bytes or likely_snippets(spec.model, tables.byte_level)
        self.tables = tables._replace(prepared=self.encoder.prepare(snippets))

    @cached_property
    def spec(self) -> Spec:
        return unpack_spec(self.packed_spec())

    def with_config(self, config: Config) -> Engine:
        """An engine for the same spec with another config. It shares all that is compiled."""
        from copy import copy

        from msgspec.structs import replace

        from tokenry.engine.compiling.tables import roles_of

        engine = copy(self)
        engine.spec, engine._packed = replace(self.spec, config=config), None
        engine.roles = roles_of(engine.spec)
        engine.tables = self.tables._replace(roles=engine.roles)
        engine._is_reconfigured = True
        vars(engine).pop("fingerprint", None)
        return engine

    def packed_spec(self) -> bytes:
        return pack_spec(self.spec) if self._packed is None else self._packed.view().tobytes()

    @cached_property
    def fingerprint(self) -> str:
        """The SHA-256 of the spec. Shards record it, so it must not change between releases."""

        def make() -> str:
            from hashlib import sha256

            import msgspec

            return sha256(msgspec.msgpack.encode(self.spec, order="deterministic")).hexdigest()

        # An engine with another config shares its other parts with the one that it came from.
        fingerprint: str = make() if self._is_reconfigured else self._part("fingerprint", make)
        return fingerprint

    @cached_property
    def _stages(self) -> Stages:
        from tokenry.engine.compiling.lowering import lower

        return lower(self.spec, self.tables.pipeline.steps[-1])

    @cached_property
    def decoder(self) -> Decoder:
        def make() -> Decoder:
            from tokenry.engine.compiling.decoders import decoder_of

            return decoder_of(self.spec, self._stages.normalized)

        decoder: Decoder = self._part("decoder", make)
        return decoder

    @cached_property
    def _aligner(self) -> Encoder:
        def make() -> Scanner:
            from tokenry.engine.compiling.tables import scanner_between_pieces

            return scanner_between_pieces(self.spec, self._stages)

        tables = self.tables._replace(scanner=self._part("aligner", make), prepared=None)
        return Encoder(tables, aligned=True)

    @cached_property
    def tokens(self) -> list[str | None]:
        """The token of each id, or None in a gap."""
        return self.spec.tokens()

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each token."""
        ids = {token: id for id, token in enumerate(self.spec.model.tokens) if token is not None}
        return ids | {token.content: token.id for token in self.spec.added}

    @overload
    def encode_batch(
        self,
        texts: Iterable[object],
        options: CallOptions,
        threads: int | None,
        aligned: Literal[True],
    ) -> AlignedResult: ...
    @overload
    def encode_batch(
        self,
        texts: Iterable[object],
        options: CallOptions,
        threads: int | None,
        aligned: bool = False,
    ) -> Result: ...
    def encode_batch(
        self,
        texts: Iterable[object],
        options: CallOptions,
        threads: int | None,
        aligned: bool = False,
    ) -> Any:
        """The ids of each text and, if `aligned`, their spans and words."""
        if not aligned:
            return self.encoder.encode_batch(texts, options, threads, Result)
        return self._aligner.encode_batch(texts, options, threads, AlignedResult)

    def encode_narrow(
        self,
        texts: Iterable[object],
        options: CallOptions,
        threads: int | None,
        id_size: int,
        opens: bool = True,
        closes: bool = True,
    ) -> Result:
        """The ids of each text in `id_size` bytes each: 4, 2 if they fit, or 0 to count them."""
        make_result = partial(Result, id_size=id_size)
        return self.encoder.encode_batch(texts, options, threads, make_result, opens, closes)

    def aliased(self, aliases: Mapping[int, str], aligned: bool = False) -> Encoder:
        """An encoder in which the added tokens with these ids are matched by their aliases alone.

        It shares every step but those that find added tokens. If it is `aligned`, its results have
        spans, from which no spaces are trimmed.
        """
        from tokenry.engine.compiling.tables import aliased_tables

        return Encoder(aliased_tables(self.spec, self._stages, aliases, aligned), aligned=aligned)

    def encode_parts(
        self, parts: Iterable[str], options: CallOptions, threads: int | None
    ) -> Iterator[Result]:
        """The ids of one document that arrives in parts, as soon as they are certain."""
        from tokenry.parts import recut

        texts = recut(map(_checked_part, parts), self.tables.scanner.last_cut)
        for number, (text, closes) in enumerate(texts):
            yield self.encoder.encode_batch([text], options, threads, Result, number == 0, closes)

    def snippets(self, text: str) -> list[str]:
        """The parts of a text that the fast path looks up in its cache."""
        return self.tables.scanner.snippets(text)

    def sampler(self, retries: bool = True) -> Sampler:
        """Unless it `retries`, dropout never comes back to a merge, as in SentencePiece."""
        from tokenry.engine.sampling import Sampler

        return Sampler(self.spec, self.tables.pipeline.steps[:-1], self.encoder, retries)

    @cached_property
    def normalize(self) -> Callable[[Iterable[str]], list[str]]:
        """Gives non-empty texts after the normalizers, with no regard to added tokens."""
        return Pipeline([lowered.step for lowered in self._stages.normalize]).pieces

    def normalize_and_split(self, text: str, options: CallOptions) -> tuple[str, list[str]]:
        """A text after the normalizers, and after the splitters."""
        if not isinstance(text, str):
            raise ArgumentTypeError(f"a text to explain must be a str, not {type(text).__name__}")
        return self._stages.normalize_and_split(text, options.permissions)

    def joins(self, piece: str) -> list[int]:
        """The places at which an entropy model that conquers joins a piece's tokens, in order."""
        return self.tables.pipeline.steps[-1].joins(piece)


def pack_spec(spec: Spec) -> bytes:
    """A spec as MessagePack, which is how pickles and the cache folder hold it."""
    import msgspec

    return msgspec.msgpack.encode(spec)


def unpack_spec(packed: bytes) -> Spec:
    import msgspec

    from tokenry.spec import Spec

    return msgspec.msgpack.decode(packed, type=Spec)


def first_stages(spec: Spec) -> tuple[Scanner, Pipeline, bytes]:
    """What finds the pieces that a spec's model would get, as text rather than as spelled bytes.

    They are a scanner, the steps before the model, and permissions that allow every special token.
    """
    from tokenry.engine.compiling.tables import tables_before_model

    return tables_before_model(spec)


def whole_pipeline(spec: Spec) -> Pipeline:
    """The steps and the model of a spec, for a caller that has no use for a cache."""
    from tokenry.engine.compiling.lowering import lower

    return Pipeline(lower(spec).steps())


def grapheme_splitter() -> Pipeline:
    """Steps that make a piece of each grapheme."""
    from tokenry.engine.compiling.steps import split
    from tokenry.patterns import graphemes

    return Pipeline([split(graphemes(), "Isolated").step])


def _checked_part(part: object) -> str:
    if not isinstance(part, str):
        raise ArgumentTypeError(f"a part must be a str, not {type(part).__name__}")
    return part
