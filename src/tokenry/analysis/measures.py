"""What one tokenizer does to one text: sums that grow batch by batch, and measures made of them."""

import math
import time
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import filterfalse
from operator import ne

import numpy as np

from tokenry.analysis import coverage
from tokenry.analysis.characters import utf8_size
from tokenry.analysis.reports.sections import share
from tokenry.errors import EncodeError
from tokenry.text.words import WordSplitter
from tokenry.tokenizer import Tokenizer

RENYI_ORDER = 2.5  # the order that best predicts translation quality (Zouhar et al. 2023)

# The heading and number format of each measure.
HEADINGS = {
    "tokens": ("tokens", ","),
    "bytes_per_token": ("bytes a token", ".2f"),
    "tokens_per_word": ("tokens a word", ".2f"),
    "words_split": ("words split", ".1%"),
    "unknown_rate": ("unknown tokens", ".2%"),
    "vocabulary_used": ("vocabulary used", ".1%"),
    "renyi_efficiency": ("Rényi efficiency", ".3f"),
    "round_trip_losses": ("round-trip losses", ".1%"),
    "graphemes_cut": ("graphemes cut", ".2%"),
    "morpheme_f1": ("morpheme F1", ".3f"),
    "megabytes_per_second": ("MB a second", ".1f"),
}


@dataclass(frozen=True)
class Measures:
    """docs/analysis.md defines each. A measure of nothing is None."""

    documents: int
    bytes: int
    words: int
    tokens: int
    bytes_per_token: float | None
    tokens_per_word: float | None
    words_split: float | None
    unknown_rate: float | None
    unknown_characters: float | None
    unspellable: bool
    vocabulary_used: float | None
    renyi_efficiency: float | None
    round_trip_losses: float | None
    graphemes_cut: float | None
    morpheme_f1: float | None
    megabytes_per_second: float | None


class Sample:
    """A batch of texts, with what every tokenizer is measured against."""

    def __init__(self, texts: list[str], splitter: WordSplitter) -> None:
        self.texts = texts
        whole, gaps = coverage.GAP.join(texts), max(len(texts) - 1, 0)
        self.length, self.size = len(whole) - gaps, utf8_size(whole) - gaps
        self.graphemes = coverage.grapheme_spans(whole)
        self.grapheme_count = len(self.graphemes) - gaps
        self.words = coverage.spans_in(texts, splitter.spans)


class Measurement:
    """The sums for one tokenizer on one text."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.sums = Counter[str]()
        self.ids = Counter[int]()
        self._blank: list[int] = []

    def add(self, sample: Sample, continues: bool = False) -> None:
        tokenizer, texts = self.tokenizer, sample.texts
        self._time(sample)
        batch = tokenizer.encode_batch(texts, True, add_special_tokens=False, on_unknown="skip")
        assert batch.offsets is not None
        spans = coverage.laid_end_to_end(batch.offsets, np.diff(batch.bounds), texts)
        lengths = spans[:, 1] - spans[:, 0]
        counts = np.bincount(batch.ids)
        used = counts.nonzero()[0].tolist()
        # A token that is only space divides nothing, though a prefix space shares a letter's span.
        new = filterfalse(self.ids.__contains__, used)
        self._blank += [id for id in new if not tokenizer.id_to_bytes(id).strip()]
        self.ids.update(dict(zip(used, counts[used].tolist(), strict=True)))
        covering = spans.compress(~np.isin(batch.ids, self._blank) & (lengths > 0), axis=0)
        unknown = batch.ids == (-1 if tokenizer.unk_id is None else tokenizer.unk_id)
        self.sums.update(
            documents=0 if continues else len(texts),
            passages=len(texts),
            bytes=sample.size,
            characters=sample.length,
            words=len(sample.words),
            graphemes=sample.grapheme_count,
            words_split=coverage.count_divided(covering, sample.words),
            graphemes_cut=coverage.count_divided(covering, sample.graphemes),
            unknown=int(unknown.sum()),
            unknown_characters=int(lengths[unknown].sum()),
            losses=sum(map(ne, texts, tokenizer.decode_batch(batch, skip_special_tokens=False))),
        )

    def _time(self, sample: Sample) -> None:
        start = time.perf_counter_ns()
        try:
            self.tokenizer.encode_batch(sample.texts, threads=1, add_special_tokens=False)
        except EncodeError:
            self.sums["unspellable"] += 1
        else:
            self.sums["nanoseconds"] += time.perf_counter_ns() - start
            self.sums["timed"] += sample.size

    @staticmethod
    def total(tokenizer: Tokenizer, measurements: Iterable["Measurement"]) -> "Measurement":
        total = Measurement(tokenizer)
        for measurement in measurements:
            total.sums.update(measurement.sums)
            total.ids.update(measurement.ids)
        return total

    def measures(self) -> Measures:
        sums, tokens, size = self.sums, self.ids.total(), self.tokenizer.vocab_size
        return Measures(
            documents=sums["documents"],
            bytes=sums["bytes"],
            words=sums["words"],
            tokens=tokens,
            bytes_per_token=share(sums["bytes"], tokens),
            tokens_per_word=share(tokens, sums["words"]),
            words_split=share(sums["words_split"], sums["words"]),
            unknown_rate=share(sums["unknown"], tokens),
            unknown_characters=share(sums["unknown_characters"], sums["characters"]),
            unspellable=sums["unspellable"] > 0,
            vocabulary_used=share(len(self.ids), size),
            renyi_efficiency=renyi_efficiency(self.ids.values(), size),
            round_trip_losses=share(sums["losses"], sums["passages"]),
            graphemes_cut=share(sums["graphemes_cut"], sums["graphemes"]),
            morpheme_f1=share(2 * sums["cuts_agreed"], sums["cuts"]),
            megabytes_per_second=share(1000 * sums["timed"], sums["nanoseconds"]),
        )


def renyi_efficiency(counts: Collection[int], vocab_size: int) -> float | None:
    """The Rényi entropy of the tokens, over that of a vocabulary that is used evenly."""
    if not counts:
        return None
    shares = np.fromiter(counts, float) / sum(counts)
    entropy = abs(math.log((shares**RENYI_ORDER).sum()) / (1 - RENYI_ORDER))
    return share(entropy, math.log(vocab_size))
