"""Added tokens, under the ids that `tokenizers` gives them."""

from collections.abc import Iterable
from itertools import count

import msgspec

from tokenry.spec import AddedToken
from tokenry.spec.models import Tokens


class AddedFields(msgspec.Struct, gc=False):
    id: int
    content: str
    single_word: bool
    lstrip: bool
    rstrip: bool
    normalized: bool
    special: bool


def assign_ids(contents: Iterable[str], tokens: Tokens) -> dict[str, int]:
    """The reference ignores the ids in the file: an added token has the model's id for its text,
    or else the next number, counting from the number of tokens in the model."""
    wanted = dict.fromkeys(contents)
    known = {token: id for id, token in enumerate(tokens) if token in wanted}
    fresh = count(len(tokens) - tokens.count(None))
    return {content: known[content] if content in known else next(fresh) for content in wanted}


def read_added(entries: list[AddedFields], tokens: Tokens) -> tuple[AddedToken, ...]:
    # A repeated token takes the flags of its last copy, but stays special once it is.
    last = {entry.content: entry for entry in entries if entry.content}
    special = {entry.content for entry in entries if entry.special}
    ids = assign_ids(last, tokens)
    return tuple(
        AddedToken(
            ids[text], text, text in special, e.normalized, e.single_word, e.lstrip, e.rstrip
        )
        for text, e in last.items()
    )
