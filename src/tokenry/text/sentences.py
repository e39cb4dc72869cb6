# cython: annotation_typing=False
"""Splits text into sentences. It is compiled, since a line takes no longer than a few calls."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

import cython

from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.native.sharing import lasting, pooled_cache
from tokenry.text.boundaries.compiled import compiled, compiled_shipped
from tokenry.text.boundaries.sentence_ends import SentenceEnds
from tokenry.text.languages import language_code
from tokenry.text.output import locate, require_str
from tokenry.text.plain_sentences import PlainSentences
from tokenry.text.word import SPANS, TEXTS

if TYPE_CHECKING:
    from tokenry.text.boundaries.model import BoundaryModel
    from tokenry.text.markdown.sentences import MarkdownSentences

Format = Literal["text", "markdown"]


def sentences(
    text: str,
    language: str | None = "en",
    *,
    model: BoundaryModel | None = None,
    abbreviations: Iterable[str] = (),
    format: Format = "text",
) -> list[str]:
    """The sentences of a text, as they are written, without the spaces between them.

    A blank line ends a sentence, and a single line break does not. `language` is a code such as
    "de"; `model` is one of your own, from `train_boundaries`. No sentence ends at the stop of one
    of your `abbreviations`. In the `format` "markdown", no sentence runs from one block into the
    next, and a heading, a table or a block of code is one sentence.

    >>> sentences("Dr. Rao came at 5 p.m. on Monday. Was she late?")
    ['Dr. Rao came at 5 p.m. on Monday.', 'Was she late?']
    """
    ends = splitter(language, model, abbreviations)
    if format == "text":
        return ends.split(text, TEXTS)
    require_str(text)
    return reader(ends, format).read(text, False)


def sentence_spans(
    text: str,
    language: str | None = "en",
    *,
    model: BoundaryModel | None = None,
    abbreviations: Iterable[str] = (),
    format: Format = "text",
) -> list[tuple[int, int]]:
    """The start and end in `text` of each of its `sentences`.

    >>> sentence_spans("他来了。我走了。")
    [(0, 4), (4, 8)]
    """
    if format == "text":
        return splitter(language, model, abbreviations).split(text, SPANS)
    found = sentences(text, language, model=model, abbreviations=abbreviations, format=format)
    return [(at, at + len(each)) for at, each in zip(locate(text, found), found, strict=True)]


def reader(ends: SentenceEnds, format: Format) -> "PlainSentences | MarkdownSentences":
    """What splits one text in a format, part by part."""
    if format == "text":
        return PlainSentences(ends)
    if format != "markdown":
        raise ArgumentError(Option("format"), f" must be 'text' or 'markdown', not {format!r:.60}")
    from tokenry.text.markdown.sentences import MarkdownSentences

    return MarkdownSentences(ends)


@cython.ccall
def splitter(
    language: str | None, model: BoundaryModel | None, abbreviations: Iterable[str]
) -> SentenceEnds:
    """The compiled splitter for a caller's options."""
    if type(abbreviations) is not tuple:
        if isinstance(abbreviations, str) or not isinstance(abbreviations, Iterable):
            raise ArgumentTypeError(Option("abbreviations"), " must be a list, such as ['approx.']")
        abbreviations = tuple(abbreviations)
    try:
        return _remembered(language, model, abbreviations)
    except TypeError:  # an argument may be unhashable; without the cache, the error names it
        return _made(language, model, abbreviations)


def _made(
    language: str | None, model: BoundaryModel | None, abbreviations: tuple[str, ...]
) -> SentenceEnds:
    code = language_code(language) or ""
    for word in abbreviations:
        if not isinstance(word, str) or not word.strip(". ") or word != word.strip():
            raise ArgumentError(
                Option("abbreviations"), f" must be words such as 'approx.', not {word!r:.60}"
            )
    if model is None:
        return SentenceEnds(compiled_shipped("sentences"), code, abbreviations, shortcut=True)
    from tokenry.text.boundaries.model import checked

    return SentenceEnds(
        compiled(checked(model, "sentences")), model.language or code, abbreviations
    )


_remembered = pooled_cache(256)(_made)
lasting(sentences, sentence_spans)
