"""The rows of a call, after truncation, template and padding, and the columns that they give."""

from itertools import pairwise
from typing import Any

from tokenry.inputs.grid import Column, Grid
from tokenry.inputs.keywords import Padding, Truncation
from tokenry.inputs.samples import Samples
from tokenry.inputs.windows import Windows
from tokenry.spec.template import Fixed, Text

NONE = -1  # the word and the sequence of padding and of the template's tokens


class Rows:
    """All the rows of one call. `ids`, `type_ids` and the like each describe a column.

    A column has an item for each place of each row, end to end, so that row `i` of it is
    `flat(column)[bounds[i]:bounds[i + 1]]`.
    """

    def __init__(
        self,
        samples: Samples,
        add_special_tokens: bool = True,
        truncation: Truncation | None = None,
        padding: Padding | None = None,
    ) -> None:
        template = samples.engine.spec.template
        layout = template.pair if samples.paired else template.single
        if not add_special_tokens:
            layout = tuple(slot for slot in layout if isinstance(slot, Text))
        self.samples, self._layout, self._padding = samples, layout, padding or Padding(0)
        self._windows = Windows(samples.bounds, samples.paired, layout, truncation)
        self._grid = Grid(self._windows.windows, layout, padding)
        self.bounds: list[int] = self._grid.bounds
        self.width: int | None = self._grid.width  # None if the rows' lengths differ
        self._kept: dict[str, Column] = {}

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def ids(self) -> Column:
        """The column of ids."""
        fixed = [slot.id if isinstance(slot, Fixed) else 0 for slot in self._layout]
        return Column([*fixed, self._padding.id], self.samples.ids)

    def type_ids(self) -> Column:
        """The column of the type ids that the template gives."""
        return Column([*(slot.type_id for slot in self._layout), self._padding.type_id])

    def attention_mask(self) -> Column:
        """The column that has 0 for padding, and 1 elsewhere."""
        return Column([1] * len(self._layout) + [0])

    def special_tokens_mask(self) -> Column:
        """The column that has 1 for padding and the template's tokens, and 0 elsewhere."""
        return Column([*(int(isinstance(slot, Fixed)) for slot in self._layout), 1])

    def sequence_ids(self) -> Column:
        """The column that has 0 for the first text, 1 for the second, and NONE elsewhere."""
        texts = [slot.sequence if isinstance(slot, Text) else NONE for slot in self._layout]
        return Column([*texts, NONE])

    def word_ids(self) -> Column:
        """The column that has the word of each text's tokens, and NONE elsewhere."""
        return Column([NONE] * (len(self._layout) + 1), self.samples.words())

    def offsets(self) -> Column:
        """The column of spans."""
        return Column(None, self.samples.aligned.offsets)

    def sample_of_each(self) -> list[int]:
        """The number of the sample that each row comes from."""
        return self._windows.samples()

    def lengths(self) -> list[int]:
        """The length of each row."""
        return [end - start for start, end in pairwise(self.bounds)]

    def flat(self, column: Column) -> Any:
        """A column as one buffer of 64-bit numbers."""
        return self._grid.flat(column)

    def lists(self, column: Column) -> list[list[Any]]:
        """A column as a list for each row."""
        return self._grid.lists(column)

    def part(self, name: str, row: int) -> list[Any]:
        """One row of the column that the method `name` makes. The column is kept for other rows."""
        if name not in self._kept:
            self._kept[name] = getattr(self, name)()
        return self._grid.row(self._kept[name], row)
