"""Where a chunk may end: after a paragraph, a sentence, a line, a word or a grapheme."""

from collections.abc import Iterator

import regex

from tokenry.text.sentences import sentence_spans

# All are searched backwards, because the last break that fits is wanted.
_NEWLINE = r"(?>\r\n|[\n\r\x85\u2028])"
_BLANK = r"[^\S\n\r\x85\u2028]"
_PARAGRAPH = regex.compile(rf"(?r)\S(?={_BLANK}*(?:{_NEWLINE}{_BLANK}*{_NEWLINE}|\u2029))")
_LINE = regex.compile(rf"(?r)\S(?={_BLANK}*{_NEWLINE})")
_WORD = regex.compile(r"(?r)\S(?=[^\S\xa0\u2007\u202f])")
# The spaces that stay with the text before them. A line's indentation goes with that line.
_GAP = regex.compile(rf"(?:{_BLANK}*{_NEWLINE})+|\s*")
_WORD_START = regex.compile(r"(?<=\s)[^\s\p{M}]")
_GRAPHEME = regex.compile(r"\X")
# Graphemes can only be read forwards, from a character that is sure to start one.
_SURE_START = regex.compile(r"(?r)(?<!\p{GCB=Prepend})[ -~\u4e00-\u9fff]")


def sentence_ends(text: str) -> Iterator[int]:
    """Where the sentences of a text end, before the spaces that follow; the last comes first."""
    # The last sentence may only seem to end, where the text is cut off.
    yield from (end for _, end in reversed(sentence_spans(text)[:-1]))


def last_break(text: str, floor: int, limit: int) -> int:
    """The best break after `floor` and at most at `limit`; `floor` or less if there is none.

    The text goes on past `limit`, since what follows a break decides its kind.
    """
    limit = grapheme_at(text, limit)[0]
    for ends in (
        _ends(_PARAGRAPH, text),
        sentence_ends(text),
        _ends(_LINE, text),
        _ends(_WORD, text),
    ):
        end = next((end for end in ends if end <= limit), floor)
        if end > floor and (gap := _GAP.match(text, end, limit)):
            return grapheme_at(text, gap.end())[0]
    return limit


def first_start(text: str, place: int) -> int:
    """The start of the first word at or after `place`, or else of the first grapheme."""
    if word := _WORD_START.search(text, place):
        return int(word.start())
    return grapheme_at(text, place - 1)[1]


def grapheme_at(text: str, place: int) -> tuple[int, int]:
    """The span of the grapheme that holds the character at `place`."""
    sure = _SURE_START.search(text, 0, place + 1)
    spans = (match.span() for match in _GRAPHEME.finditer(text, sure.start() if sure else 0))
    return next((span for span in spans if span[1] > place), (len(text), len(text)))


def _ends(pattern: regex.Pattern[str], text: str) -> Iterator[int]:
    return (match.end() for match in pattern.finditer(text))
