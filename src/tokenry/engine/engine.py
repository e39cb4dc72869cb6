"""One spec, compiled. This is the only module of the engine that other packages import."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

from msgspec.structs import replace

from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import NeighbourCuts
from tokenry.engine.cuts.scanner import Scanner
from tokenry.engine.decoding import Decoder, Stream
from tokenry.engine.decoding.chain import Chain
from tokenry.engine.decoding.steps import REPLACE_EACH_BYTE
from tokenry.engine.pipeline.lowering import lower
from tokenry.engine.pipeline.runner import Pipeline
from tokenry.engine.pipeline.stages import Stages
from tokenry.engine.pipeline.steps.split import Split
from tokenry.engine.runtime.encoder import Encoder
from tokenry.engine.runtime.options import CallOptions, SpecialTokens
from tokenry.engine.runtime.results import AlignedResult, Result
from tokenry.errors import ArgumentTypeError
from tokenry.forking import cached_property
from tokenry.native.strings import Strings
from tokenry.parts import recut
from tokenry.patterns import graphemes
from tokenry.spec import Spec, Template, models
from tokenry.spec.alphabet import BYTE_ALPHABET
from tokenry.unicode import well_formed

if TYPE_CHECKING:
    from tokenry.engine.sampling import Sampler as Sampler
    from tokenry.engine.sampling import Spelling as Spelling

__all__ = [
    "REPLACE_EACH_BYTE",
    "AlignedResult",
    "CallOptions",
    "Encoder",
    "Engine",
    "Result",
    "Stream",
    "first_stages",
    "grapheme_splitter",
    "whole_pipeline",
]


class Engine:
    """Its encoder is made at once, and each of its other parts when a call first needs it."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.stages = lower(spec)
        self.encoder = Encoder(spec, self.stages, self.stages.cuts())
        self.encoder.prepare(_likely_snippets(spec, self.stages))
        self.options = self.encoder.special_tokens.options
        self._chain = Chain(spec)  # which refuses a decoder that cannot run

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self._chain, self.stages.normalized)

    @cached_property
    def tokens(self) -> list[str | None]:
        """The token of each id, or None in a gap."""
        return self.spec.tokens()

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each token."""
        ids = {token: id for id, token in enumerate(self.spec.model.tokens) if token is not None}
        return ids | {token.content: token.id for token in self.spec.added}

    @cached_property
    def roles(self) -> dict[str, int]:
        """The id of "bos_token" and its like. Most are added tokens, which spares making `ids`."""
        added = {token.content: token.id for token in self.spec.added}
        return {
            role: added[token] if token in added else self.ids[token]
            for role, token in self.spec.config.roles.items()
            if token in added or token in self.ids
        }

    @cached_property
    def _aligner(self) -> Encoder:
        cuts = self.stages.cuts(inside_pieces=False)
        if self.spec.template.trims:
            cuts = cuts._replace(neighbours=cuts.neighbours.with_starts_apart())
        return Encoder(self.spec, self.stages, cuts, aligned=True)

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
        self, texts: Iterable[object], options: CallOptions, threads: int | None, id_size: int
    ) -> Result:
        """The ids of each text in `id_size` bytes each: 4, 2 if they fit, or 0 to count them."""
        return self.encoder.encode_batch(texts, options, threads, partial(Result, id_size=id_size))

    def aliased(self, aliases: Mapping[int, str]) -> Encoder:
        """An encoder in which the added tokens with these ids are matched by their aliases alone.

        It shares every step but those that find added tokens.
        """
        spec = self.spec
        tokens = [token for token in spec.added if token.id not in aliases] + [
            replace(token, content=aliases[token.id], special=False, single_word=False)
            for token in spec.added
            if token.id in aliases
        ]
        # A normalizer that prepends a space must not leave an alias unmatched, to be read as text.
        stages = self.stages.finding(tokens, spec.edition, as_written=aliases)
        barred = tuple(replace(token, special=token.id in aliases) for token in spec.added)
        return Encoder(replace(spec, added=barred), stages, stages.cuts())

    def encode_parts(
        self, parts: Iterable[str], options: CallOptions, threads: int | None
    ) -> Iterator[Result]:
        """The ids of one document that arrives in parts, as soon as they are certain."""
        texts = recut(map(_checked_part, parts), self.encoder.scanner.last_cut)
        for number, (text, closes) in enumerate(texts):
            yield self.encoder.encode_batch([text], options, threads, Result, number == 0, closes)

    def snippets(self, text: str) -> list[str]:
        """The parts of a text that the fast path looks up in its cache."""
        return self.encoder.scanner.snippets(text)

    def sampler(self, retries: bool = True) -> "Sampler":
        """Unless it `retries`, dropout never comes back to a merge, as in SentencePiece."""
        from tokenry.engine.sampling import Sampler

        return Sampler(self.spec, self.stages, self.encoder, retries)

    def normalize(self, texts: Iterable[str]) -> list[str]:
        """Non-empty texts after the normalizers, with no regard to added tokens."""
        return self._normalizer.pieces(texts)

    @cached_property
    def _normalizer(self) -> Pipeline:
        return Pipeline(self.stages.normalize)

    def normalize_and_split(self, text: str, options: CallOptions) -> tuple[str, list[str]]:
        """A text after the normalizers, and after the splitters."""
        steps = self.stages.added + self.stages.normalize
        if not isinstance(text, str):
            raise ArgumentTypeError(f"a text to explain must be a str, not {type(text).__name__}")
        texts = [well_formed(text)] if text else []
        normalized = "".join(Pipeline(steps).pieces(texts, options.permissions))
        pieces = Pipeline(steps + self.stages.split).pieces(texts, options.permissions)
        return normalized, [piece for piece in pieces if piece]


def first_stages(spec: Spec) -> tuple[Scanner, Pipeline, bytes]:
    """What finds the pieces that a spec's model would get, as text rather than as spelled bytes.

    They are a scanner, the steps before the model, and permissions that allow every special token.
    """
    stages = lower(replace(spec, model=models.WordLevel(()), template=Template()))
    steps = stages.steps()[: -2 if spec.reads_bytes() else -1]
    cuts = Cuts(NeighbourCuts.none())
    for step in reversed(steps):
        cuts = step.cuts(Cuts(cuts.neighbours))
    options = SpecialTokens(spec, len(spec.tokens())).options(False, True, "error")
    return Scanner(Cuts(cuts.neighbours)), Pipeline(steps), options.permissions


def whole_pipeline(spec: Spec) -> Pipeline:
    """The steps and the model of a spec, for a caller that has no use for a cache."""
    return Pipeline(lower(spec).steps())


def grapheme_splitter() -> Pipeline:
    """Steps that make a piece of each grapheme."""
    return Pipeline([Split(graphemes(), "Isolated")])


def _checked_part(part: object) -> str:
    if not isinstance(part, str):
        raise ArgumentTypeError(f"a part must be a str, not {type(part).__name__}")
    return part


def _likely_snippets(spec: Spec, stages: Stages) -> Strings:
    """The text of each token, as it would stand in a document. A wrong guess only takes a slot."""
    tokens = spec.model.tokens
    if stages.byte_level:
        return Strings(tokens, BYTE_ALPHABET)
    if isinstance(model := spec.model, models.WordPiece):
        return Strings([" " + t for t in tokens if t and not t.startswith(model.prefix)])
    return Strings([" " + t[1:] for t in tokens if t and t[0] == "▁"])
