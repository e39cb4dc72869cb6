"""Splits a text into sentences while it is still arriving."""

from collections.abc import Iterable

from tokenry.text.boundaries.model import BoundaryModel
from tokenry.text.boundaries.sentence_ends import Bookmark
from tokenry.text.output import require_str
from tokenry.text.sentences import splitter

_BEHIND = 128  # characters before a sentence that can matter to where it ends, spaces aside
# Each part has the unfinished sentence read again. Past this length, that is done only when it has
# grown by a sixteenth, which keeps the time linear.
_LONG = 4096


class SentenceStream:
    """Takes a text in any parts, and gives each sentence as soon as it is sure.

    Together they are the `sentences` of the whole text, whose options these are. Most are given
    with the first letter of the next.

    >>> stream = SentenceStream("en")
    >>> [stream.feed(part) for part in ["Ask Dr.", " Rao. She kn", "ows."]]
    [[], ['Ask Dr. Rao.'], []]
    >>> stream.flush()
    ['She knows.']
    """

    def __init__(
        self,
        language: str | None = "en",
        *,
        model: BoundaryModel | None = None,
        abbreviations: Iterable[str] = (),
    ) -> None:
        self._splitter = splitter(language, model, abbreviations)
        self._restart()

    def _restart(self) -> None:
        self._text, self._bookmark = "", Bookmark()
        self._unread: list[str] = []
        self._unread_length = 0

    def feed(self, text: str) -> list[str]:
        """Add a part, and return the sentences that it completes."""
        require_str(text)
        self._unread.append(text)
        self._unread_length += len(text)
        if len(self._text) > _LONG and self._unread_length < len(self._text) // 16:
            return []
        whole = "".join([self._text, *self._unread])
        found = self._splitter.resume(whole, self._bookmark, True)
        done = max(len(whole[: self._bookmark.start].rstrip()) - _BEHIND, 0) if found else 0
        self._bookmark.start -= done
        self._text, self._unread, self._unread_length = whole[done:], [], 0
        return found

    def flush(self) -> list[str]:
        """End the text, and return its last sentences. The next part starts a new text."""
        found = self._splitter.resume("".join([self._text, *self._unread]), self._bookmark, False)
        self._restart()
        return found
