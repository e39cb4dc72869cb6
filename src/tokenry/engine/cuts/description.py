"""Where the text at one point of the pipeline may be cut."""

from typing import NamedTuple

from tokenry.engine.cuts.ascii import AsciiCuts
from tokenry.engine.cuts.cjk import CjkCuts
from tokenry.engine.cuts.neighbours import NeighbourCuts


class Cuts(NamedTuple):
    """A place is safe if any of the three kinds says so.

    The last two allow none by default, so a step that proves nothing about them leaves them out.
    """

    neighbours: NeighbourCuts
    ascii: AsciiCuts = AsciiCuts()
    cjk: CjkCuts = CjkCuts()

    @staticmethod
    def nowhere() -> "Cuts":
        """For a step that must see a whole document."""
        return Cuts(NeighbourCuts.none().with_starts_apart())
