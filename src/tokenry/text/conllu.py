"""Reads and writes the text and boundaries in CoNLL-U, the format of Universal Dependencies."""

import io
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from tokenry.compression import CODECS, decompressed
from tokenry.errors import FileError, FormatError
from tokenry.extras import open_store

Span = tuple[int, int]
Annotate = Callable[[str], tuple[str, str]]  # a word's columns LEMMA and FEATS

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_PARAGRAPH = re.compile(r"#\s*new(?:par|doc)\b")
_SPACES = re.compile(r"\s+")


class Sentence(NamedTuple):
    """A sentence's `text`, with the spans of its tokens and of its words.

    `words` are the `tokens`, with `don't` divided into `do` and `n't`. A token whose words do not
    spell it, as French `du` stands for `de le`, stays one word.
    """

    text: str
    tokens: list[Span]
    words: list[Span]
    opens_paragraph: bool = False


class Paragraph(NamedTuple):
    """Sentences joined into one `text`, with the spans of the sentences, tokens and words."""

    text: str
    sentences: list[Span]
    tokens: list[Span]
    words: list[Span]


class _Token(NamedTuple):
    line: int
    form: str
    spaced: bool
    parts: list[str]


def read(path: str | os.PathLike[str]) -> Iterator[Sentence]:
    """The sentences of a UTF-8 file, which may be compressed."""
    name = os.fspath(path)
    codec = CODECS.get(name.lower().rpartition(".")[2])
    try:
        store, inside = open_store(name)
        with store.open(inside, "rb") as stored:
            contents = decompressed(stored, codec) if codec else stored
            yield from parse(io.TextIOWrapper(contents, encoding="utf-8-sig"), repr(name))
    except UnicodeDecodeError:
        raise FormatError(f"{name!r} is not UTF-8, as CoNLL-U must be; save it so") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise FileError(f"cannot read {name!r}: {cause}") from error


def parse(lines: Iterable[str], name: str = "the text") -> Iterator[Sentence]:
    """The sentences in lines of CoNLL-U. Messages call them `name`."""
    numbered = enumerate((line.rstrip("\r\n") for line in lines), 1)
    for _, group in groupby(numbered, lambda item: not item[1].strip()):
        block = [(number, line) for number, line in group if line.strip()]
        if tokens := _tokens(block, name):
            yield _sentence([line for _, line in block if line[0] == "#"], tokens, name)


def join(sentences: Iterable[Sentence], separator: str = " ") -> Paragraph:
    """Some sentences as one paragraph, with `separator` between each two."""
    sentences = list(sentences)
    paragraph = Paragraph(separator.join(sentence.text for sentence in sentences), [], [], [])
    at = 0
    for sentence in sentences:
        paragraph.sentences.append((at, at + len(sentence.text)))
        paragraph.tokens.extend((at + start, at + end) for start, end in sentence.tokens)
        paragraph.words.extend((at + start, at + end) for start, end in sentence.words)
        at += len(sentence.text) + len(separator)
    return paragraph


def paragraphs(sentences: Iterable[Sentence], size: int | None = None) -> Iterator[list[Sentence]]:
    """Group sentences into the paragraphs that their file marks or, given a `size`, that many."""
    group: list[Sentence] = []
    for sentence in sentences:
        if group and (len(group) == size if size else sentence.opens_paragraph):
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group


def write(
    text: str, spans: Sequence[Span], sentence_id: int | str, annotate: Annotate | None = None
) -> str:
    """The CoNLL-U of one sentence, with the blank line after it, from the spans of its words.

    The sentence may be a part of `text`. `annotate` gives a word's LEMMA and FEATS. With no spans,
    the result is empty.
    """
    if not spans:
        return ""
    # What lies between two words becomes one space, even if it is punctuation that was left out.
    spaced = [end < start for (_, end), (start, _) in pairwise(spans)]
    last = spans[-1][1]
    spaced.append(not text[last : last + 1].strip())
    pieces, rows = [], []
    for number, ((start, end), space) in enumerate(zip(spans, spaced, strict=True), 1):
        form = text[start:end]
        form = form if form.isalnum() else _SPACES.sub(" ", form)
        note = "_" if space else "SpaceAfter=No"
        lemma, features = annotate(form) if annotate else ("_", "_")
        pieces.append(form + " " if space else form)
        rows.append(f"{number}\t{form}\t{lemma}\t_\t_\t{features}\t_\t_\t_\t{note}\n")
    return f"# sent_id = {sentence_id}\n# text = {''.join(pieces).rstrip()}\n{''.join(rows)}\n"


def _tokens(block: list[tuple[int, str]], name: str) -> list[_Token]:
    tokens: list[_Token] = []
    covered = 0  # the last word of the latest multiword token
    latest = -1  # the number of the word before
    for number, line in block:
        if line[0] == "#":
            continue
        columns = line.split("\t")
        found = _ID.fullmatch(columns[0])
        if len(columns) != 10 or not found or not columns[1].strip():
            raise FormatError(
                f"{name}, line {number}: not CoNLL-U, which has ten columns separated by tabs, "
                f"starting with a number and a word; found {line[:40]!r}"
            )
        if found[2] == ".":  # an empty node has no text
            continue
        if int(found[1]) <= latest:
            raise FormatError(
                f"{name}, line {number}: word {columns[0]} comes after word {latest}; "
                "put a blank line between sentences"
            )
        latest = latest if found[2] else int(found[1])
        if tokens and int(found[1]) <= covered:
            tokens[-1].parts.append(columns[1])
        else:
            spaced = "SpaceAfter=No" not in columns[9].strip().split("|")
            tokens.append(_Token(number, columns[1], spaced, []))
            covered = int(found[3] or 0)
    return tokens


def _sentence(comments: list[str], tokens: list[_Token], name: str) -> Sentence:
    stated = next((found[1] for line in comments if (found := _TEXT.match(line))), None)
    text = (stated or "".join(token.form + " " * token.spaced for token in tokens)).strip()
    sentence = Sentence(text, [], [], any(map(_PARAGRAPH.match, comments)))
    end = 0
    for token in tokens:
        start = text.find(token.form, end)
        if start < 0 or text[end:start].strip():
            raise FormatError(
                f"{name}, line {token.line}: {token.form!r} is not next in the sentence's "
                "'# text' line; correct that line, or remove it"
            )
        end = start + len(token.form)
        sentence.tokens.append((start, end))
        parts = token.parts if "".join(token.parts) == token.form else [token.form]
        sentence.words.extend(pairwise(accumulate(map(len, parts), initial=start)))
    if end < len(text):
        raise FormatError(
            f"{name}, line {tokens[-1].line}: the sentence's '# text' line goes on after this "
            f"word, with {text[end:][:20]!r}; correct that line, or remove it"
        )
    return sentence
