"""The whole spec: one of each stage."""

from typing import Literal

from tokenry.spec.added import AddedToken
from tokenry.spec.base import MAX_STEPS, Part, require
from tokenry.spec.config import Config
from tokenry.spec.decoders import Decoder
from tokenry.spec.models import Model
from tokenry.spec.normalizers import Normalizer
from tokenry.spec.splitters import ByteLevel, Splitter
from tokenry.spec.template import Fixed, Template

# Whose Unicode tables the steps use: the reference's for a version of tokenizer.json, or for GGUF.
Edition = Literal["1.0", "2.0", "llama.cpp"]


class Spec(Part, frozen=True):
    """All that defines a tokenizer. Formats and trainers make one, and the engine compiles it."""

    model: Model
    added: tuple[AddedToken, ...] = ()
    normalizers: tuple[Normalizer, ...] = ()
    splitters: tuple[Splitter, ...] = ()
    template: Template = Template()
    decoders: tuple[Decoder, ...] | None = None  # None joins the tokens with spaces
    config: Config = Config()
    edition: Edition = "1.0"

    def __post_init__(self) -> None:
        steps = max(len(self.normalizers), len(self.splitters), len(self.decoders or ()))
        require(steps <= MAX_STEPS, f"a stage of {steps} steps is past the limit of {MAX_STEPS}")
        added = self._checked_added()
        for slot in self.template.single + self.template.pair:
            if isinstance(slot, Fixed):
                known = slot.id in added or self.model.has(slot.id)
                require(known, f"the template adds the id {slot.id}, which no token has")

    def _checked_added(self) -> dict[int, str]:
        contents: dict[int, str] = {}
        seen: set[str] = set()
        for added in self.added:
            id, content = added.id, added.content
            require(content not in seen, f"the token {content!r:.200} is added twice")
            holder = self.model.tokens[id] if self.model.has(id) else contents.get(id, content)
            require(
                holder == content,
                f"the added token {content!r:.200} and the token {holder!r:.200} both have the id"
                f" {id}; give each an id of its own",
            )
            contents[id] = content
            seen.add(content)
        return contents

    def reads_bytes(self) -> bool:
        """Whether the last step before the model spells each piece in the byte alphabet."""
        return bool(self.splitters) and isinstance(self.splitters[-1], ByteLevel)

    def tokens(self) -> list[str | None]:
        """The token of each id, added tokens included; None where the ids have a gap."""
        tokens = list(self.model.tokens)
        tokens += [None] * (max((a.id for a in self.added), default=-1) + 1 - len(tokens))
        for added in self.added:
            tokens[added.id] = added.content
        return tokens
