"""Runs a tree on `regex`, with every set written out so that its Unicode version plays no part."""

from time import thread_time

from tokenry.errors import EncodeError, FormatError
from tokenry.patterns.cursor import describe
from tokenry.patterns.tree import (
    Atomic,
    Backreference,
    Capture,
    Chars,
    Choice,
    Look,
    Node,
    Repeat,
    Sequence,
    children,
)

MAX_SIZE = 200_000  # ranges of characters, with counted repeats unrolled
# The processor time allowed for one text: far more than a pattern of linear cost takes.
BASE_SECONDS = 2.0
SECONDS_PER_CHARACTER = 5e-5


class Backtracker:
    """A pattern that no automaton with one character of lookahead can match."""

    def __init__(self, tree: Node, source: str) -> None:
        import regex

        self._tree, self._source, self._name = tree, source, describe(source)
        if _size(tree) > MAX_SIZE:
            raise FormatError(
                f"cannot use {self._name}: with its classes and repeats written out, "
                f"it has more than {MAX_SIZE:,} parts"
            )
        try:
            self._compiled = regex.compile(_spell(tree), regex.V0, cache_pattern=False)
        except regex.error as error:
            reason = str(error).partition(" at position")[0]  # a place in our spelling of it
            raise FormatError(f"cannot use {self._name}: {reason}") from None

    def __reduce__(self) -> tuple[object, ...]:
        """What `regex` has compiled would suit only the same version of it."""
        return Backtracker, (self._tree, self._source)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Every match. As in Rust, an empty one that touches the match before it is left out."""
        deadline = thread_time() + BASE_SECONDS + SECONDS_PER_CHARACTER * len(text)
        spans: list[tuple[int, int]] = []
        position = 0
        while position <= len(text):
            try:
                found = self._compiled.search(
                    text, position, timeout=max(deadline - thread_time(), 0)
                )
            except (TimeoutError, MemoryError):
                raise EncodeError(
                    f"{self._name} backtracks too much on the text after character {position}; "
                    "simplify the pattern or pass shorter texts"
                ) from None
            if found is None:
                break
            start, end = found.span()
            if not spans or end > spans[-1][1]:
                spans.append((start, end))
            position = end + (start == end)
        return spans


def _size(node: Node) -> int:
    if isinstance(node, Chars):
        return len(node.ranges) or 1
    # `regex` writes a repeat out as its required copies and one more for the loop.
    copies = node.least + 1 if isinstance(node, Repeat) else 1
    return 1 + copies * sum(map(_size, children(node)))


def _spell(node: Node) -> str:
    match node:
        case Chars(ranges):
            members = "".join(f"\\U{low:08x}-\\U{high:08x}" for low, high in ranges)
            return f"[{members}]" if ranges else "(?!)"
        case Sequence(items):
            return "".join(map(_spell, items))
        case Choice(options):
            return f"(?:{'|'.join(map(_spell, options))})"
        case Repeat(item, least, most, lazy):
            return f"(?:{_spell(item)}){{{least},{'' if most is None else most}}}{'?' * lazy}"
        case Look(item, behind, negated):
            return f"(?{'<' * behind}{'!' if negated else '='}{_spell(item)})"
        case Atomic(item):
            return f"(?>{_spell(item)})"
        case Capture(item):
            return f"({_spell(item)})"
        case Backreference(number):
            return f"\\g<{number}>"
