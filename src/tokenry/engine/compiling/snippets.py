"""The snippets that a worker's cache starts with."""

import cython

from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.native.strings import Strings
from tokenry.spec import models


@cython.ccall
def likely_snippets(model: models.Model, byte_level: bool) -> Strings:
    """The text of each token, as it would stand in a document. A wrong guess only takes a slot."""
    if byte_level:
        return Strings(model.tokens, BYTE_ALPHABET)
    tokens: list[str] = list(filter(None, model.tokens))
    if isinstance(model, models.WordPiece) and model.prefix:
        return Strings([" " + token for token in tokens if not token.startswith(model.prefix)])
    return Strings([" " + token[1:] for token in tokens if token[0] == "▁"])
