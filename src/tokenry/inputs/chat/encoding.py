"""Encodes a rendered chat, so that only the tokens in its mask become control tokens.

Each of those is replaced by a secret placeholder. The text then goes to an encoder that gives a
control token's id for its placeholder alone, and never for its text.

The text is encoded whole, since a token's neighbours matter: it may strip the spaces beside it, and
only the first segment may get a prefix space.
"""

from array import array

from tokenry.engine.engine import AlignedResult, Encoder, Engine
from tokenry.errors import EncodeError
from tokenry.forking import cached_property
from tokenry.inputs.chat.placeholders import Hidden, Placeholders
from tokenry.inputs.chat.positions import Positions, flagged


class ChatEncoder:
    """`controls` are the added tokens that a message's text cannot give."""

    def __init__(
        self, engine: Engine, placeholders: Placeholders, controls: frozenset[str]
    ) -> None:
        self.controls, self.placeholders, self._engine = controls, placeholders, engine
        self.ids = {t.content: t.id for t in engine.spec.added if t.content in controls}
        self._aliases = {id: placeholders.of_token[token] for token, id in self.ids.items()}
        # The unknown id is not checked, since any text may give it.
        checked = self._aliases.keys() - {engine.spec.model.unk_id}
        self._checked = bytearray(1 + max(self._aliases, default=0))
        for id in checked:
            self._checked[id] = 1

    @cached_property
    def _encoder(self) -> Encoder:
        return self._engine.aliased(self._aliases)

    @cached_property
    def _aligner(self) -> Encoder:
        return self._engine.aliased(self._aliases, aligned=True)

    def encode(self, text: str, mask: str, on_unknown: str) -> list[int]:
        """The ids of a chat."""
        hidden = self.placeholders.hide(text, mask, self.controls)
        ids = self._encoder.encode(hidden.text, False, False, on_unknown)
        self._check(array("i", ids), hidden)
        return ids

    def encode_from(
        self, cut: int, text: str, mask: str, on_unknown: str
    ) -> tuple[memoryview, Positions]:
        """The ids of a chat's text from some place on, and where they lie."""
        hidden = self.placeholders.hide(str.__str__(text)[cut:], mask[cut:], self.controls)
        options = self._aligner.special_tokens.options(False, False, on_unknown)
        result = self._aligner.encode_batch([hidden.text], options, 1, AlignedResult, cut == 0)
        ids = memoryview(result.ids).cast("i")
        self._check(ids, hidden)
        return ids, Positions(hidden, memoryview(result.offsets).cast("q"), cut)

    def _check(self, ids: "array[int] | memoryview", hidden: Hidden) -> None:
        """Make sure that the control ids are just those that had placeholders."""
        wanted = [id for token in hidden.tokens if self._checked[id := self.ids[token]]]
        if flagged(ids, self._checked) != wanted:
            raise EncodeError(
                "this tokenizer cannot keep the template's control tokens apart from this chat's "
                "text; remove the text that spells one"
            )
