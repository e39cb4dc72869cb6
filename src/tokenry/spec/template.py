"""The template (post-processor): the ids that surround one text or a pair."""

from typing import Literal

from tokenry.spec.base import MAX_STEPS, Part, require, require_count, require_id


class Text(Part, frozen=True):
    """Where the ids of the first (0) or second (1) text go."""

    sequence: Literal[0, 1]
    type_id: int = 0

    def __post_init__(self) -> None:
        require(self.sequence in (0, 1), f"a template has texts 0 and 1, not {self.sequence}")
        require_count(self.type_id, "a type id")


class Fixed(Part, frozen=True):
    """A token that the template adds, such as `[CLS]`."""

    id: int
    type_id: int = 0

    def __post_init__(self) -> None:
        require_id(self.id, "a token of the template")
        require_count(self.type_id, "a type id")


Layout = tuple[Text | Fixed, ...]


class Trim(Part, frozen=True):
    """Leave a token's outer spaces out of its span."""

    add_prefix_space: bool


class Template(Part, frozen=True):
    """The order of texts and added ids for one text, and for a pair."""

    single: Layout = (Text(0),)
    pair: Layout = (Text(0), Text(1, type_id=1))
    trims: tuple[Trim, ...] = ()

    def __post_init__(self) -> None:
        texts = [slot.sequence for slot in self.single if isinstance(slot, Text)]
        require(texts == [0], "a template for one text must hold that text ($A) exactly once")
        size = max(len(self.single), len(self.pair), len(self.trims))
        require(size <= MAX_STEPS, f"a template of {size} places is past the limit of {MAX_STEPS}")

    def around(self) -> tuple[list[int], list[int]]:
        """The ids before and after a single text."""
        place = [isinstance(slot, Text) for slot in self.single].index(True)
        ids = [slot.id for slot in self.single if isinstance(slot, Fixed)]
        return ids[:place], ids[place:]
