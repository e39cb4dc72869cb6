"""Re-cutting a long document that arrives in parts, which may end anywhere.

A reader ends each part where its buffer does, often inside a word. Whatever works on the parts
needs them to end at places that are harmless to it: safe cuts for the engine, the ends of
sentences for a sentence splitter. Each caller says how to find such a place, and `recut` does the
holding back and joining.
"""

from collections.abc import Callable, Iterable, Iterator


def recut(
    parts: Iterable[str], find_cut: Callable[[str], int], context: int = 1
) -> Iterator[tuple[str, bool]]:
    """Give the same text in parts that end at cuts, each with whether it is the last.

    `find_cut(text)` returns the place in a text at which to cut, or 0 to wait for more. It is
    called once for each part, which it gets after up to `context` characters that were held back.
    With a context of 1 or more, a cut may thus lie where two parts meet. The last part may be
    empty.

    >>> list(recut(["on", "e tw", "o", " three"], lambda text: max(text.rfind(" "), 0)))
    [('one', False), (' two', False), (' three', True)]
    """
    held: list[str] = []  # is not searched again, so the work stays linear where there is no cut
    tail = ""
    for part in parts:
        tail += part
        if cut := find_cut(tail):
            held.append(tail[:cut])
            tail = tail[cut:]
            yield _take_all(held), False
        if (searched := len(tail) - context) > 0:
            held.append(tail[:searched])
            tail = tail[searched:]
    held.append(tail)
    yield _take_all(held), True


def _take_all(held: list[str]) -> str:
    """Join the texts and empty the list, so that a long text is not in memory twice."""
    text = "".join(held)
    held.clear()
    return text


def in_parts(text: str, size: int) -> Iterator[str]:
    """Give a text in parts of `size` characters. Only the last may be shorter."""
    return (text[start : start + size] for start in range(0, len(text), size))


def in_smaller_parts(parts: Iterable[str], size: int) -> Iterator[str]:
    """Give the same text in parts of at most `size` characters."""
    return (smaller for part in parts for smaller in in_parts(part, size))
