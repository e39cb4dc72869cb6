"""Encodes a rendered chat, so that only the tokens in its mask become control tokens.

Each of those is replaced by a secret placeholder. The text then goes to an encoder that gives a
control token's id for its placeholder alone, and never for its text.

The text is encoded whole, since a token's neighbours matter: it may strip the spaces beside it, and
only the first segment may get a prefix space.
"""

from collections.abc import Iterable

from tokenry.engine.engine import AlignedResult, Encoder, Engine
from tokenry.errors import EncodeError
from tokenry.forking import cached_property
from tokenry.inputs.chat.placeholders import Hidden, Placeholders
from tokenry.inputs.chat.positions import Positions


class ChatEncoder:
    """`controls` are the added tokens that a message's text cannot give."""

    def __init__(
        self, engine: Engine, placeholders: Placeholders, controls: frozenset[str]
    ) -> None:
        self.controls, self.placeholders, self._engine = controls, placeholders, engine
        self.ids = {t.content: t.id for t in engine.spec.added if t.content in controls}
        self._aliases = {id: placeholders.of_token[token] for token, id in self.ids.items()}
        # The unknown id is not checked, since any text may give it.
        self._checked = frozenset(self._aliases) - {engine.spec.model.unk_id}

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
        self._check(ids, hidden)
        return ids

    def encode_from(
        self, cut: int, text: str, mask: str, on_unknown: str
    ) -> tuple[memoryview, Positions]:
        """The ids of a chat's text from some place on, and where they lie."""
        hidden = self.placeholders.hide(str.__str__(text)[cut:], mask[cut:], self.controls)
        options = self._aligner.special_tokens.options(False, False, on_unknown)
        result = self._aligner.encode_batch([hidden.text], options, 1, AlignedResult, cut == 0)
        ids = memoryview(result.ids).cast("i")
        self._check(ids.tolist(), hidden)
        return ids, Positions(hidden, memoryview(result.offsets).cast("q"), cut)

    def _check(self, ids: Iterable[int], hidden: Hidden) -> None:
        """Make sure that the control ids are just those that had placeholders."""
        is_checked = self._checked.__contains__
        if [*filter(is_checked, ids)] != [*filter(is_checked, map(self.ids.get, hidden.tokens))]:
            raise EncodeError(
                "this tokenizer cannot keep the template's control tokens apart from this chat's "
                "text; remove the text that spells one"
            )
