"""The steps of a spec, in the order in which they run, and the cuts that they allow."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tokenry.engine.cuts import ANY, Cuts, singles
from tokenry.engine.far_cuts import FarCuts
from tokenry.engine.fragments import Fragments
from tokenry.engine.models.byte_bpe import ByteBPE
from tokenry.engine.pipeline import Pipeline
from tokenry.engine.seams import BLANKS
from tokenry.engine.steps.added import Added
from tokenry.engine.steps.base import Step
from tokenry.engine.steps.maps import Spell
from tokenry.spec import AddedToken, Edition
from tokenry.spec.alphabet import BYTE_ALPHABET


class AllCuts(NamedTuple):
    near: Cuts
    far: FarCuts | None = None
    fragments: Fragments | None = None


class Stages(msgspec.Struct, frozen=True):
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
        return any(isinstance(step, Spell) for step in self.normalize + self.splitters)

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
        split = self.split[:-1] if isinstance(self.model, ByteBPE) else self.split
        return [*self.added, *self.normalize, *split, self.model]

    def space(self) -> str:
        """A space, as the model sees it."""
        spelled = any(isinstance(step, Spell) for step in self.steps())
        return BYTE_ALPHABET[ord(" ")] if spelled else " "

    def cuts(self, inside_pieces: bool = True) -> AllCuts:
        """The safe cuts of raw text. Word ids need cuts that all lie between pieces."""
        *steps, model = self.steps()
        near, far, fragments = Cuts.between_pieces(), FarCuts(), None
        if inside_pieces:
            near = model.cuts(near)
            fragments = model.own_fragments if isinstance(model, ByteBPE) else None
        for step in reversed(steps):
            near, far = step.cuts(near), step.far_cuts(far)
            fragments = fragments and step.fragments(fragments)
        if far.indents or not near.left.of("a") & near.right.of(" "):
            # A blank rides with its word, which halves the look-ups. So a snippet that ends with
            # one, and does not end its document, ends inside an indentation.
            near = near.forbid(singles(BLANKS), ANY)
        return AllCuts(near, far, fragments)
