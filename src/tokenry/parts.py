"""Re-cutting a long document that arrives in parts, which may end anywhere."""

from collections.abc import Callable, Iterable, Iterator


def recut(
    parts: Iterable[str], last_cut: Callable[[str], int], context: int = 1
) -> Iterator[tuple[str, bool]]:
    """The same text in parts that end at cuts, each with whether it is the last.

    `last_cut(text)` is the last good place inside a text, or 0 if there is none. It is given each
    part after `context` characters of what came before, so a cut may lie where two parts meet.

    >>> list(recut(["on", "e tw", "o", " three"], lambda text: max(text.rfind(" "), 0)))
    [('one', False), (' two', False), (' three', True)]
    """
    held: list[str] = []  # searched already, so that the work stays linear where there is no cut
    tail = ""
    for part in parts:
        tail += part
        if cut := last_cut(tail):
            yield "".join([*held, tail[:cut]]), False
            held, tail = [], tail[cut:]
        held.append(tail[:-context])
        tail = tail[-context:]
    yield "".join([*held, tail]), True
