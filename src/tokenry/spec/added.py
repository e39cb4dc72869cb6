"""Added tokens, which are found in the text before the model sees it."""

from tokenry.spec.base import Part, require, require_id, require_text


class AddedToken(Part, frozen=True):
    """A token that is matched whole. `lstrip` and `rstrip` take in the spaces beside it."""

    id: int
    content: str
    special: bool = False  # a control token: matched only when a call allows it
    normalized: bool = False  # matched after the normalizer has run, on itself too
    single_word: bool = False
    lstrip: bool = False
    rstrip: bool = False

    def __post_init__(self) -> None:
        require(self.content, f"the added token with id {self.id} is empty")
        owner = f"the added token {self.content!r:.200}"
        require_id(self.id, owner)
        require_text(self.content, owner)
