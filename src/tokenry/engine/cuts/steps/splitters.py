"""Where text may be cut before it is split by a pattern."""

from itertools import product

from tokenry.engine.cuts.automata import find_blockers, find_breaks, is_analysable
from tokenry.engine.cuts.cjk import CjkCuts, commonest_class
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.pipeline.steps.split import JOINED
from tokenry.patterns import Automaton, Backtracker
from tokenry.spec.splitters import Behavior


def before_split(
    pattern: Automaton | Backtracker, behavior: Behavior, invert: bool, later: Cuts
) -> Cuts:
    """At the pattern's breaks. One that can fall inside a piece must suit the later steps."""
    if not is_analysable(pattern) or (breaks := find_breaks(pattern)) is None:
        return Cuts.nowhere()

    def shares_piece(left_matched: bool, right_matched: bool) -> bool:
        if not left_matched and not right_matched:
            return not (behavior == "Removed" and invert)
        return (left_matched != invert, right_matched != invert) in JOINED[behavior]

    inside = {
        (a, b)
        for a, b in breaks.pairs
        if any(shares_piece(*kinds) for kinds in product(breaks.before[a], breaks.after[b]))
    }

    def is_safe(a: int, b: int, left: int, right: int) -> bool:
        return (a, b) in breaks.pairs and not (left & right and (a, b) in inside)

    return Cuts(
        later.neighbours.where(breaks.classes, is_safe),
        later.ascii.before_split(pattern, isolates=not JOINED[behavior]),
        _cjk_cuts(pattern, later.cjk),
    )


def _cjk_cuts(pattern: Automaton, later: CjkCuts) -> CjkCuts:
    """Those between letters that the pattern treats alike, if a cut just divides their match."""
    kind = commonest_class(pattern.classes)
    blockers = find_blockers(pattern, kind) if later else None
    return CjkCuts() if blockers is None else later.within(pattern.classes, kind, blockers)
