"""The steps of a spec, in the order in which they run, and the cuts that they allow."""

from collections.abc import Collection, Sequence

import msgspec
from msgspec.structs import replace

from tokenry.engine.cuts.ascii import BLANKS
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import ANY, NeighbourCuts, table_of
from tokenry.engine.pipeline.models.byte_bpe import ByteBPE
from tokenry.engine.pipeline.runner import Pipeline
from tokenry.engine.pipeline.steps.added import Added
from tokenry.engine.pipeline.steps.base import Step
from tokenry.engine.pipeline.steps.maps import ToByteAlphabet
from tokenry.spec import AddedToken, Edition
from tokenry.spec.alphabet import BYTE_ALPHABET


class Stages(msgspec.Struct, frozen=True):
    """They run in the order `added`, `normalize`, `late`, `splitters`, `model`."""

    normalize: list[Step]
    splitters: list[Step]
    model: Step
    added: list[Step] = []  # finds added tokens in the raw text
    late: list[Step] = []  # and in the normalized text
    normalized: dict[int, str] = {}  # the text of each added token that the normalizer changes

    @property
    def split(self) -> list[Step]:
        return self.late + self.splitters

    @property
    def byte_level(self) -> bool:
        return any(isinstance(step, ToByteAlphabet) for step in self.normalize + self.splitters)

    def finding(
        self, tokens: Sequence[AddedToken], edition: Edition, as_written: Collection[int] = ()
    ) -> "Stages":
        """With these added tokens. Those with an id in `as_written` match in both forms."""
        early = [token for token in tokens if not token.normalized]
        late = [token for token in tokens if token.normalized]
        texts = Pipeline(self.normalize).pieces([token.content for token in late])
        forms = list(zip(late, texts, strict=True))
        late = [token for token in late if token.id in as_written]
        late += [replace(token, content=text) for token, text in forms if text]
        return replace(
            self,
            added=[Added(early, edition)] if early else [],
            late=[Added(late, edition)] if late else [],
            normalized={token.id: text for token, text in forms if text != token.content},
        )

    def steps(self) -> list[Step]:
        """ByteBPE reads the bytes themselves, so the last splitter, ToByteAlphabet, is left out."""
        split = self.split[:-1] if isinstance(self.model, ByteBPE) else self.split
        return [*self.added, *self.normalize, *split, self.model]

    def space(self) -> str:
        """A space, as the model sees it."""
        spelled = any(isinstance(step, ToByteAlphabet) for step in self.steps())
        return BYTE_ALPHABET[ord(" ")] if spelled else " "

    def cuts(self, inside_pieces: bool = True) -> Cuts:
        """The safe cuts of raw text. Numbering the words needs cuts that all lie between pieces."""
        *steps, model = self.steps()
        cuts = Cuts(NeighbourCuts.none())
        for step in [model, *reversed(steps)] if inside_pieces else reversed(steps):
            cuts = step.cuts(cuts)
        if cuts.ascii.indents or cuts.neighbours.allows("a", " "):
            # With indents, the worker takes a snippet that ends with a blank for one that ends in
            # an indentation, so no other cut may follow a blank. And where a word may be cut from
            # the space after it, keeping that space with the next word halves the look-ups.
            return cuts._replace(neighbours=cuts.neighbours.forbid(table_of(BLANKS), ANY))
        return cuts
