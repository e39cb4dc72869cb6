"""How well token boundaries agree with morpheme boundaries."""

import csv
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from itertools import accumulate, pairwise
from pathlib import Path

from tokenry.analysis.characters import scripts_in
from tokenry.analysis.coverage import GAP
from tokenry.analysis.measures import Sample
from tokenry.corpus import Reading, documents
from tokenry.errors import ArgumentError, FormatError
from tokenry.text.morphology import morphemes
from tokenry.tokenizer import Tokenizer

# Each word's morphemes as the user gives them, or a file that lists them.
Gold = Mapping[str, Sequence[str]] | os.PathLike[str] | str
Cuts = dict[str, set[int]]  # the places inside each word where a morpheme starts

SCRIPTS = {"en": "Latin", "ta": "Tamil"}  # of the languages that have an analyser
MOST_WORDS, LONGEST_WORD = 2000, 40


def analyse(sample: Sample, language: str, cuts: Cuts) -> None:
    """Add to `cuts` the analyser's boundaries for the sample's words in that language's script.

    It stops once `cuts` has `MOST_WORDS` words.
    """
    if len(cuts) >= MOST_WORDS:
        return
    text = GAP.join(sample.texts)
    for word in dict.fromkeys(text[start:end] for start, end in sample.words.tolist()):
        if word in cuts or len(word) > LONGEST_WORD or word.split() != [word]:
            continue
        if len(cuts) < MOST_WORDS and scripts_in(word) == {SCRIPTS[language]}:
            cuts[word] = {part.start for part in morphemes(word, language)} - {0, len(word)}


def gold_cuts(gold: Gold) -> Cuts:
    """Return the boundaries that the user gives, for each word whose morphemes join up to it."""
    entries = gold.items() if isinstance(gold, Mapping) else _read(Path(gold))
    cuts = {
        word: set(accumulate(map(len, parts))) - {0, len(word)}
        for word, parts in entries
        if "".join(parts) == word
    }
    if not cuts:
        raise ArgumentError("no word's morphemes join up to it; give them as they are spelled")
    return cuts


def _read(path: Path) -> Iterable[tuple[str, list[str]]]:
    """Give each word and its morphemes, from a file in the format of SIGMORPHON 2022."""
    for text, file, _ in documents(path, Reading(format="text")):
        for number, line in enumerate(StringIO(text, newline=None), 1):
            is_quoted = line.startswith('"') and '"\t"' in line  # as a spreadsheet may save it
            word, *fields = next(csv.reader([line], "excel-tab")) if is_quoted else line.split("\t")
            if fields:
                yield word.strip(), fields[0].replace("@@", "").split()
            elif line.strip():
                raise FormatError(
                    f"{file!r}, line {number}: expected a word, a tab, and morphemes between spaces"
                )


def agreement(tokenizer: Tokenizer, cuts: Cuts) -> Counter[str]:
    """Count the boundaries that tokens and morphemes share, and those of both, for an F1 score.

    Each word is encoded after a space, as it would be in a text.
    """
    texts = [f" {word}" for word in cuts]
    batch = tokenizer.encode_batch(texts, True, add_special_tokens=False, on_unknown="skip")
    assert batch.offsets is not None
    starts = (batch.offsets[:, 0] - 1).tolist()
    sums = Counter[str]()
    for wanted, (first, stop) in zip(cuts.values(), pairwise(batch.bounds.tolist()), strict=True):
        made = set(starts[first:stop]) - {-1, 0}
        sums["cuts_agreed"] += len(made & wanted)
        sums["cuts"] += len(made) + len(wanted)
    return sums
