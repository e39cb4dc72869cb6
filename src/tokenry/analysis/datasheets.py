"""`datasheet`: what can be measured of a corpus, beside what only its makers can say."""

import os
import tomllib
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Unpack

import numpy as np
from xxhash import xxh3_64_intdigest

from tokenry.analysis import characters
from tokenry.analysis.characters import FORMS
from tokenry.analysis.reading import text_groups, with_lf
from tokenry.analysis.reports import Prose, Report, Section, Table
from tokenry.corpus import Corpus, Reading, Source, documents
from tokenry.corpus.items import TextGroup
from tokenry.corpus.options import ReadingOptions
from tokenry.errors import ArgumentError, FormatError
from tokenry.progress import ProgressCallback
from tokenry.text.words import WordSplitter

Answers = Mapping[str, str] | os.PathLike[str] | str
PERCENTILES = {"shortest": 0, "5%": 5, "median": 50, "95%": 95, "longest": 100}


@dataclass(frozen=True)
class Datasheet(Report):
    """`duplicates` repeat an earlier document exactly. `normal_forms` counts documents."""

    title = "Datasheet"

    answers: dict[str, str | None]
    size: dict[str, int]
    lengths: dict[str, int]
    duplicates: int
    normal_forms: dict[str, int]
    scripts: dict[str, int]

    def sections(self) -> Iterator[Section]:
        for key, question in questions().items():
            yield Prose(key.capitalize(), self.answers[key] or f"OPEN: {question}")
        count = self.size["documents"]
        yield Table("Size", ["unit", "count"], list(self.size.items()))
        yield Table("Document lengths", ["document", "characters"], list(self.lengths.items()))
        yield Prose(
            "Duplicates",
            f"Documents that repeat an earlier one exactly: {self.duplicates:,}"
            f" ({self.duplicates / count:.2%}).",
        )
        yield characters.scripts_table(self.scripts, "characters")
        rows = [(form, number, number / count) for form, number in self.normal_forms.items()]
        headers = ["form", "documents already in it", "share"]
        yield Table("Normalization forms", headers, rows, ["", ",", ".2%"])

    def __str__(self) -> str:
        return self.to_markdown()


def datasheet(
    source: Source,
    answers: Answers | None = None,
    *,
    language: str | None = "en",
    progress: ProgressCallback | None = None,
    **reading: Unpack[ReadingOptions],
) -> Datasheet:
    """Describe a corpus. `answers` is a TOML file or a dict, with the keys of `questions()`.

    >>> sheet = datasheet(["One.", "Two.", "One."], {"funding": "None."})
    >>> sheet.duplicates, sheet.answers["funding"], sheet.answers["consent"]
    (1, 'None.', None)
    """
    given = _checked({} if answers is None else answers)
    facts = _DocumentFacts(WordSplitter(language, drop_punctuation=True))
    for group in text_groups(Corpus(source, Reading.of(reading)), progress):
        facts.add(group)
    if not facts.bytes:
        raise ArgumentError("the source holds no text to describe")
    return facts.report(given)


@cache
def questions() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "data/questions.toml").read_text("utf-8"))


def template() -> str:
    """A TOML file of answers, all empty."""
    return "\n".join(f'# {question}\n{key} = ""\n' for key, question in questions().items())


def _checked(answers: Answers) -> dict[str, str | None]:
    origin = "the answers"
    if not isinstance(answers, Mapping):
        origin = repr(os.fspath(answers))
        text = "".join(found.text for found in documents(Path(answers), Reading(format="text")))
        try:
            answers = tomllib.loads(StringIO(text, newline=None).read())
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            advice = "start from the template that the `datasheet` command writes"
            raise FormatError(f"{origin} is not TOML: {error}; {advice}") from None
    for key, answer in answers.items():
        if key not in questions():
            raise FormatError(f"{origin}: {key!r:.60} is not one of {', '.join(questions())}")
        if not isinstance(answer, str):
            raise FormatError(f'{origin}: the answer must be text, as in {key} = "..."')
    return {key: answers.get(key, "").strip() or None for key in questions()}


class _DocumentFacts:
    """Holds 17 bytes for each document: its length, its hash, and the forms that it is not in."""

    def __init__(self, splitter: WordSplitter) -> None:
        self.splitter = splitter
        self.lengths, self.hashes, self.unlike = array("q"), array("Q"), array("B")
        self.characters = Counter[str]()
        self.bytes = self.words = 0

    def add(self, group: TextGroup) -> None:
        texts = with_lf(group.texts)
        self.characters.update(characters.count_characters(texts))
        columns = self.lengths, self.hashes, self.unlike
        for text in texts:
            length, seed, unlike = [c.pop() for c in columns] if group.continues else (0, 0, 0)
            data = text.encode(errors="surrogatepass")
            for bit, form in enumerate(() if text.isascii() else FORMS):
                unlike |= (characters.normalized(text, form) != text) << bit
            self.lengths.append(length + len(text))
            self.hashes.append(xxh3_64_intdigest(data, seed))
            self.unlike.append(unlike)
            self.bytes += len(data)
            self.words += len(self.splitter.words(text))

    def report(self, answers: dict[str, str | None]) -> Datasheet:
        count, unlike = len(self.lengths), np.array(self.unlike)
        lengths = np.percentile(self.lengths, list(PERCENTILES.values()), method="nearest")
        size = {
            "documents": count,
            "bytes": self.bytes,
            "characters": self.characters.total(),
            "words": self.words,
        }
        return Datasheet(
            answers,
            size,
            dict(zip(PERCENTILES, lengths.tolist(), strict=True)),
            count - len(np.unique(self.hashes)),
            {form: count - int((unlike >> bit & 1).sum()) for bit, form in enumerate(FORMS)},
            characters.count_scripts(self.characters),
        )
