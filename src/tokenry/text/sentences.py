"""Splits text into sentences."""

from functools import lru_cache

from tokenry.text.boundaries.caseless import CaselessRules
from tokenry.text.boundaries.classifier import Classifier
from tokenry.text.boundaries.lexicon import LexiconTable
from tokenry.text.boundaries.model import BoundaryModel, checked, shipped
from tokenry.text.boundaries.sentence_ends import SentenceEnds
from tokenry.text.languages import language_code
from tokenry.text.word import SPANS, TEXTS


def sentences(
    text: str, language: str | None = "en", *, model: BoundaryModel | None = None
) -> list[str]:
    """The sentences of a text, as they are written, without the spaces between them.

    A blank line ends a sentence, and a single line break does not. `language` is a code such as
    "de"; `model` is one of your own, from `train_boundaries`.

    >>> sentences("Dr. Rao came at 5 p.m. on Monday. Was she late?")
    ['Dr. Rao came at 5 p.m. on Monday.', 'Was she late?']
    """
    try:
        return _remembered(language, model).split(text, TEXTS)
    except TypeError:  # an argument may be unhashable; without the cache, the error names it
        return _splitter(language, model).split(text, TEXTS)


def sentence_spans(
    text: str, language: str | None = "en", *, model: BoundaryModel | None = None
) -> list[tuple[int, int]]:
    """The start and end in `text` of each of its `sentences`.

    >>> sentence_spans("他来了。我走了。")
    [(0, 4), (4, 8)]
    """
    try:
        return _remembered(language, model).split(text, SPANS)
    except TypeError:
        return _splitter(language, model).split(text, SPANS)


def _splitter(language: str | None, model: BoundaryModel | None) -> SentenceEnds:
    code = language_code(language)
    if model is None:
        return SentenceEnds(*_compiled(shipped("sentences")), code or "", shortcut=True)
    return SentenceEnds(*_compiled(checked(model, "sentences")), model.language or code or "")


_remembered = lru_cache(maxsize=32)(_splitter)


@lru_cache(maxsize=8)
def _compiled(model: BoundaryModel) -> tuple[LexiconTable, Classifier, CaselessRules | None]:
    """The parts of a model in the form that compiled code reads, shared by all languages."""
    lexicon = LexiconTable(model)
    caseless = CaselessRules(model.caseless, lexicon) if model.caseless else None
    return lexicon, Classifier(model.weights), caseless
