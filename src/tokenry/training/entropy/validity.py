"""The valid-token score: how many of a tokenizer's tokens mean something by themselves."""

import os
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec

from tokenry.corpus import Reading, documents
from tokenry.errors import ArgumentError, ArgumentTypeError
from tokenry.text import conllu
from tokenry.text.conllu import Span
from tokenry.tokenizer import Tokenizer

# Where a word starts, where its morphemes meet, and where it ends.
WordBounds = Sequence[int]
Gold = tuple[str, Sequence[WordBounds]]


class ValidTokens(NamedTuple):
    """The result of `valid_token_score`.

    Long tokens and a large vocabulary both raise `score`, so report all three together.
    """

    score: float
    """The share of the judged tokens that are valid."""
    characters_per_token: float
    """The mean over all tokens, with spaces included."""
    vocab_size: int
    """The size of the tokenizer's vocabulary."""
    valid: int
    """The number of valid tokens."""
    judged: int
    """The number of tokens that are more than white space."""


def valid_token_score(
    tokenizer: Tokenizer, gold: str | os.PathLike[str] | Iterable[Gold]
) -> ValidTokens:
    """The share of tokens that are whole words or punctuation, or whole morphemes of one word.

    `gold` is a CoNLL-U file, in which a word that starts with its lemma has a boundary after it. Or
    it is pairs of a text and its words' boundaries, where (4, 7, 8) is `cat` and `s`:

    >>> gpt2 = tokenry.load("openai-community/gpt2")
    >>> valid_token_score(gpt2, [("two cats", [(0, 3), (4, 7, 8)])]).score
    1.0
    """
    if not isinstance(tokenizer, Tokenizer):
        raise ArgumentTypeError("valid_token_score takes a Tokenizer; get one from tokenry.load")
    verdicts: list[bool] = []
    characters = tokens = 0
    for text, words in read_gold(gold) if isinstance(gold, str | os.PathLike) else _checked(gold):
        spans = [(t.start, t.end) for t in tokenizer.tokenize(text, add_special_tokens=False)]
        verdicts += judge(text, words, spans)
        characters, tokens = characters + len(text), tokens + len(spans)
    if not verdicts:
        raise ArgumentError("the gold data holds no text to score")
    valid, judged = sum(verdicts), len(verdicts)
    return ValidTokens(valid / judged, characters / tokens, tokenizer.vocab_size, valid, judged)


def _checked(gold: Iterable[Gold]) -> list[Gold]:
    try:
        return msgspec.convert([*gold], list[Gold])
    except (msgspec.ValidationError, TypeError) as error:
        raise ArgumentTypeError(
            f"gold must be a CoNLL-U file, or pairs of a text and its words' boundaries: {error}"
        ) from None


def judge(text: str, words: Sequence[WordBounds], spans: Sequence[Span]) -> Iterator[bool]:
    """Whether each token that is more than space is valid. A part of a character never is."""
    starts = {place: word for word in words for place in word[:-1]}
    ends = {place: word for word in words for place in word[1:]}
    for at, (start, end) in enumerate(spans):
        token = text[start:end]
        if not token.strip():
            continue
        start, end = end - len(token.lstrip()), start + len(token.rstrip())
        shared = any(a < end and start < b for a, b in spans[at - 1 : at]) or any(
            a < end and start < b for a, b in spans[at + 1 : at + 2]
        )
        first, last = starts.get(start), ends.get(end)
        if shared or first is None or last is None:
            yield False
        else:
            yield first is last or (first[0], last[-1]) == (start, end)


def read_gold(path: str | os.PathLike[str]) -> Iterator[Gold]:
    """Each sentence of a CoNLL-U file, with the boundaries of its words."""
    for document in documents(Path(path), Reading(format="text")):
        lines = list(StringIO(document.text, newline=None))
        blocks = (
            [line.split("\t") for line in block if line[0] != "#"]
            for filled, block in groupby(lines, lambda line: bool(line.strip()))
            if filled
        )
        sentences = conllu.parse(lines, repr(document.file))
        for sentence, rows in zip(sentences, filter(None, blocks), strict=False):
            lemmas = {form: lemma for number, form, lemma, *_ in rows if number.isdecimal()}
            yield sentence.text, [_word(sentence.text, span, lemmas) for span in sentence.words]


def _word(text: str, span: Span, lemmas: dict[str, str]) -> WordBounds:
    start, end = span
    form = text[start:end]
    lemma = lemmas.get(form, form)
    # Only ASCII case is ignored, which is the same under every version of Unicode.
    if len(lemma) < len(form) and form.encode().lower().startswith(lemma.encode().lower()):
        return start, start + len(lemma), end
    return span
