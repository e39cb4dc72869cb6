"""Tells which of the quotation marks among some words open a quotation, and which close one."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

# Each opening mark, and the marks that close it.
_CLOSERS = {
    '"': ('"',),
    "'": ("'",),
    "“": ("”",),
    "‘": ("’",),
    "«": ("»",),
    "‹": ("›",),
    "„": ("“", "”"),
    "‚": ("‘", "’"),
    "``": ("''",),
    ",,": ("''",),
    "''": ("''",),
}
# These mostly close a quotation, but open one in some languages.
_REVERSED = {"»": ("«", "»"), "›": ("‹",), "”": ("”",), "’": ("’",)}
_MARKS = _CLOSERS | _REVERSED
_REVERSING = ("cs", "da", "de", "fi", "hr", "hu", "sk", "sl", "sv")
_STOPS = (".", "!", "?")
_DEEPEST = 3  # quotations inside one another that a mark may close at once
_SHORT = 12  # words in a quotation whose first mark could be a possessive's apostrophe


def quotation_marks(
    words: list[str], indexes: Iterable[int], language: str | None
) -> Iterator[tuple[int, bool]]:
    """Those of `indexes` that have a quotation mark, and whether it opens. A lone `'` closes.

    >>> list(quotation_marks(['"', "The", "dogs", "'", "bowl", '"'], range(6), "en"))
    [(0, True), (3, False), (5, False)]
    """
    found = [(index, words[index]) for index in indexes if words[index] in _MARKS]
    last = {word: index for index, word in found}
    awaited: list[tuple[str, ...]] = []  # the marks that close each open quotation
    for index, word in found:
        closers = _MARKS[word]
        if any(word in marks for marks in awaited[-_DEEPEST:]):
            while word not in awaited.pop():
                pass
            yield index, False
            continue
        is_paired = any(last.get(closer, 0) > index for closer in closers)
        if word in _REVERSED:
            opens = is_paired and language in _REVERSING
        else:
            opens = _opens(words, index, is_paired)
        if opens and is_paired:
            awaited.append(closers)
        yield index, opens


def _opens(words: list[str], index: int, is_paired: bool) -> bool:
    """Whether a mark that closes no known quotation opens one. It may end an earlier text's."""
    before = words[index - 1] if index else ""
    ahead = words[index + 1 : index + 1 + _SHORT]
    if is_paired and words[index] not in _CLOSERS[words[index]]:  # as in „.“
        return True
    if not ahead or ahead[0] in (*_STOPS, ",", ";", ":", ")"):
        return False
    if words[index] == "'" and before.endswith("s"):  # says 'no', but dogs' and cats' bowls
        return any(right == "'" and not left.endswith("s") for left, right in pairwise(ahead))
    if is_paired or words[index] not in _CLOSERS[words[index]]:
        return True
    return not (before in _STOPS or (before == "," and ahead[0].islower()))
