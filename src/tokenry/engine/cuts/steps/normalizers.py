"""Where text may be cut before a step that rewrites its characters."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from tokenry.engine.cuts.automata import find_breaks
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.labels import NEVER
from tokenry.engine.cuts.neighbours import ANY, table_of
from tokenry.engine.pipeline.steps.charsmap import Charsmap
from tokenry.engine.pipeline.steps.rules import GRAPHEME_BYTES
from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.patterns import Automaton, Backtracker


def before_map(images: Mapping[int, str], later: Cuts) -> Cuts:
    """A character takes the masks of its image's ends."""
    texts = {chr(c): image for c, image in images.items()}
    neighbours = later.neighbours.before_mapping(texts)
    return Cuts(neighbours, later.ascii.without(texts), later.cjk.without(images))


def before_byte_alphabet(later: Cuts) -> Cuts:
    """A character that is not ASCII may start and end with any of the high bytes."""
    ascii_images = {chr(b): BYTE_ALPHABET[b] for b in range(0x80)}
    return Cuts(later.neighbours.before_mapping(ascii_images, others=BYTE_ALPHABET[0x80:]))


def before_remove(table: bytes, later: Cuts) -> Cuts:
    """Never beside a character that is removed, since the real neighbour is further off."""
    cuts = later.neighbours
    return Cuts(cuts.where(table, lambda a, b, left, right: not (a or b or left & right)))


def before_padding(table: bytes, later: Cuts) -> Cuts:
    """A padded character takes the masks of a space."""
    last, first = later.neighbours.left.union(" "), later.neighbours.right.union(" ")

    def is_safe(a: int, b: int, left: int, right: int) -> bool:
        return not (last if a else left) & (first if b else right)

    return Cuts(later.neighbours.where(table, is_safe))


def before_strip(table: bytes, left: bool, later: Cuts) -> Cuts:
    """Never after one of the characters, so that no snippet's end is stripped at a cut.

    A start is stripped only in a document's first snippet.
    """
    cuts = later.neighbours.forbid(table, ANY)
    return Cuts(cuts.with_starts_apart() if left else cuts)


def before_prepend(later: Cuts) -> Cuts:
    """For a step that changes only a document's first snippet."""
    return Cuts(later.neighbours.with_starts_apart())


def before_ensure_prefix(prefix: str, later: Cuts) -> Cuts:
    """Only before the prefix, since any other snippet would get one that the whole lacks."""
    table = table_of([prefix])
    return Cuts(later.neighbours.where(table, lambda _, b, left, right: b and not left & right))


def before_replace(pattern: Automaton | Backtracker, content: str, later: Cuts) -> Cuts:
    """At the pattern's breaks, if the later steps allow it whatever is replaced beside it."""
    breaks = find_breaks(pattern)
    if breaks is None:
        return Cuts.nowhere()
    last = later.neighbours.left.union(content[-1]) if content else NEVER
    first = later.neighbours.right.union(content[0]) if content else NEVER

    def is_safe(a: int, b: int, left: int, right: int) -> bool:
        return (a, b) in breaks.pairs and not any(
            (last if ends_match else left) & (first if starts_match else right)
            for ends_match in breaks.before[a]
            for starts_match in breaks.after[b]
        )

    return Cuts(later.neighbours.where(breaks.classes, is_safe))


def before_reorder(marks: Collection[int], later: Cuts) -> Cuts:
    """Never before a mark. After one, any other mark may have come to be the last."""
    letters = [chr(c) for c in marks]
    any_mark = later.neighbours.left.union(letters)
    cuts = later.neighbours.with_masks(left=dict.fromkeys(letters, any_mark), right={})
    return Cuts(cuts.forbid(ANY, table_of(letters)), later.ascii, later.cjk.without(marks))


def before_compose(marks: Collection[int], compositions: Mapping[str, str], later: Cuts) -> Cuts:
    """Only before a starter that joins nothing before it, whatever it grows into."""
    grown = defaultdict(list)
    for pair, composite in compositions.items():
        grown[pair[0]].append(composite)
    for composites in grown.values():
        for composite in composites:  # extended as it is read, to reach composites of these
            composites.extend(grown.get(composite, ()))
    joiners = [*map(chr, marks), *{pair[1] for pair in compositions}]
    cuts = later.neighbours
    any_last = cuts.left.union([*joiners, *compositions.values()])
    cuts = cuts.with_masks(
        left=dict.fromkeys(joiners, any_last),
        right={first: cuts.right.union([first, *forms]) for first, forms in grown.items()},
    )
    return Cuts(
        cuts.forbid(ANY, table_of(joiners)),
        later.ascii.before_composing(),
        later.cjk.without(map(ord, "".join(compositions))),
    )


def before_longest_rules(map: Charsmap, verbatim: tuple[str, ...], later: Cuts) -> Cuts:
    """Never inside a key."""
    cuts = later.neighbours
    if all(left & right for left in cuts.left.labels for right in cuts.right.labels):
        return Cuts.nowhere()  # which spares listing the rules
    rules = map.rules()
    if verbatim:
        rules = {key: image for key, image in rules.items() if not key.startswith(verbatim)}
        rules |= {symbol: symbol for symbol in verbatim}
    return Cuts(cuts.before_mapping(rules).forbid_inside(rules))


def before_grapheme_rules(rules: Mapping[str, str], graphemes: Automaton, later: Cuts) -> Cuts:
    """Only between graphemes.

    A key at the start of a grapheme replaces all of it, so the grapheme's last character inherits
    the left mask of that key's image.
    """
    breaks = find_breaks(graphemes)
    if breaks is None:
        return Cuts.nowhere()
    cuts = later.neighbours
    kinds = range(len(breaks.after))
    joins = [(a, b) for a in kinds for b in kinds if (a, b) not in breaks.pairs]
    endings = dict.fromkeys(kinds, 0)
    for key, image in rules.items():
        endings[breaks.classes[ord(key[-1])]] |= cuts.left.union(image[-1]) if image else NEVER
    # A key that stops short of its grapheme's end is followed by a character that joins it.
    inherited = dict.fromkeys(kinds, 0)
    for _ in range(GRAPHEME_BYTES):  # a grapheme that is replaced has no more characters
        for a, b in joins:
            inherited[b] |= endings[a] | inherited[a]

    def is_safe(a: int, b: int, left: int, right: int) -> bool:
        return (a, b) in breaks.pairs and not (left | inherited[a]) & right

    return Cuts(cuts.before_mapping(rules).where(breaks.classes, is_safe))
