"""Where text may be cut before its added tokens are found."""

import re
from collections.abc import Sequence
from string import digits

from tokenry.engine.cuts.ascii import BLANKS, AsciiCuts
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import ANY, NeighbourCuts, table_of
from tokenry.spec import AddedToken


def before_added(tokens: Sequence[AddedToken], spaces: bytes, letters: bytes, later: Cuts) -> Cuts:
    """`spaces` and `letters` are tables of what the tokens strip and look at, or empty."""
    characters = set("".join([token.content for token in tokens]))
    return Cuts(
        _neighbour_cuts(tokens, spaces, letters, later.neighbours),
        _ascii_cuts(tokens, later.ascii),
        later.cjk.without(ord(c) for c in characters if later.cjk.has(c)),
    )


def _neighbour_cuts(
    tokens: Sequence[AddedToken], spaces: bytes, letters: bytes, later: NeighbourCuts
) -> NeighbourCuts:
    """Never inside a token, or between a token and what it looks at or strips."""
    cuts = later.forbid_inside([token.content for token in tokens])
    for flag, context in ("single_word", letters), ("lstrip", spaces):
        if firsts := [token.content[0] for token in tokens if getattr(token, flag)]:
            cuts = cuts.forbid(context, table_of(firsts))
    for flag, context in ("single_word", letters), ("rstrip", spaces):
        if lasts := [token.content[-1] for token in tokens if getattr(token, flag)]:
            cuts = cuts.forbid(table_of(lasts), context)
    if spaces:
        cuts = cuts.forbid(spaces, spaces)
    if later.starts_matter:  # a segment starts after a token, and a snippet cannot know
        cuts = cuts.forbid(table_of([token.content[-1] for token in tokens]), ANY)
        if any(token.rstrip for token in tokens):
            cuts = cuts.forbid(spaces, ANY)
    return cuts


def _ascii_cuts(tokens: Sequence[AddedToken], later: AsciiCuts) -> AsciiCuts:
    """Those that no token can span, or change by what it strips or looks at."""
    if any(token.rstrip for token in tokens):
        return AsciiCuts()
    text = "".join([token.content for token in tokens])
    firsts = {token.content[0] for token in tokens}
    indents = frozenset() if any(blank in text for blank in BLANKS) else later.indents - firsts
    accents_matter = later.without(firsts).accents_matter
    if any(token.single_word for token in tokens):
        return AsciiCuts(indents, accents_matter=accents_matter)
    # A token that spans a lead holds its pair, or else starts or ends with one of the two.
    edges = firsts | {token.content[-1] for token in tokens}
    leads = frozenset([p for p in later.leads if edges.isdisjoint(p) and p not in text])
    # One that holds more than a group of digits would be cut inside.
    ungrouped = later.ungrouped.union(re.findall(f"([^0-9])[0-9]{{{later.group + 1}}}", text))
    group = later.group * edges.isdisjoint(digits)
    return AsciiCuts(indents, leads, group, ungrouped, accents_matter)
