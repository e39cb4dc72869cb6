"""One spec, compiled: its encoder and decoder, and the parts that only some calls need."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, overload

from msgspec.structs import replace

from tokenry.engine.decoding import Decoder
from tokenry.engine.decoding.chain import Chain
from tokenry.engine.documents import well_formed
from tokenry.engine.encoder import Encoder
from tokenry.engine.lowering import lower
from tokenry.engine.options import Options
from tokenry.engine.pipeline import Pipeline
from tokenry.engine.results import AlignedResult, Result
from tokenry.errors import ArgumentTypeError
from tokenry.forking import cached_property
from tokenry.spec import Spec


class Engine:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.stages = lower(spec)
        self.encoder = Encoder(spec, self.stages, self.stages.cuts())
        Chain(spec)  # refuses a decoder that cannot run

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.spec, self.stages.normalized)

    @cached_property
    def tokens(self) -> list[str | None]:
        return self.spec.tokens()

    @cached_property
    def ids(self) -> dict[str, int]:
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
            cuts.near.starts_matter = True
        return Encoder(self.spec, self.stages, cuts, aligned=True)

    @overload
    def encode_batch(
        self, texts: Iterable[object], options: Options, threads: int | None, aligned: Literal[True]
    ) -> AlignedResult: ...
    @overload
    def encode_batch(
        self, texts: Iterable[object], options: Options, threads: int | None, aligned: bool = False
    ) -> Result: ...
    def encode_batch(
        self, texts: Iterable[object], options: Options, threads: int | None, aligned: bool = False
    ) -> Any:
        if not aligned:
            return self.encoder.encode_batch(texts, options, threads, Result)
        return self._aligner.encode_batch(texts, options, threads, AlignedResult)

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

    def recut(self, parts: Iterable[str]) -> Iterator[tuple[str, bool, bool]]:
        """A document in parts that meet at safe cuts, and whether each opens and closes it."""
        held: list[str] = []
        opens = True
        last = ""  # the character before the part, since a cut may lie where two parts meet
        for part in parts:
            if not isinstance(part, str):
                raise ArgumentTypeError(f"a part must be a str, not {type(part).__name__}")
            if cut := self.encoder.scanner.last_cut(last + part):
                cut -= len(last)
                yield "".join([*held, part[:cut]]), opens, False
                held, opens = [], False
            held.append(part[cut:])
            last = part[-1:] or last
        yield "".join(held), opens, True

    def normalize_and_split(self, text: str, options: Options) -> tuple[str, list[str]]:
        """A text after the normalizers, and after the splitters."""
        steps = self.stages.added + self.stages.normalize
        if not isinstance(text, str):
            raise ArgumentTypeError(f"a text to explain must be a str, not {type(text).__name__}")
        texts = [well_formed(text)] if text else []
        normalized = "".join(Pipeline(steps).pieces(texts, options.gate))
        pieces = Pipeline(steps + self.stages.split).pieces(texts, options.gate)
        return normalized, [piece for piece in pieces if piece]
