"""The whole spec: one of each stage."""

from typing import Literal

from tokenry.spec.added import AddedToken
from tokenry.spec.base import Part
from tokenry.spec.config import Config
from tokenry.spec.decoders import Decoder
from tokenry.spec.models import Model
from tokenry.spec.normalizers import Normalizer
from tokenry.spec.splitters import Splitter
from tokenry.spec.template import Template

# The version of tokenizer.json whose reference decides which Unicode tables the steps use.
Edition = Literal["1.0", "2.0"]


class Spec(Part, frozen=True):
    model: Model
    added: tuple[AddedToken, ...] = ()
    normalizers: tuple[Normalizer, ...] = ()
    splitters: tuple[Splitter, ...] = ()
    template: Template = Template()
    decoders: tuple[Decoder, ...] | None = None  # None joins the tokens with spaces
    config: Config = Config()
    edition: Edition = "1.0"

    def tokens(self) -> list[str | None]:
        """The token of each id, added tokens included; None where the ids have a gap."""
        tokens = list(self.model.tokens)
        tokens += [None] * (max((a.id for a in self.added), default=-1) + 1 - len(tokens))
        for added in self.added:
            tokens[added.id] = added.content
        return tokens
