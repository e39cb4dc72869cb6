"""`compare`: several tokenizers over several texts, with each language's cost."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from msgspec.structs import asdict, replace

from tokenry.analysis import agreement, fairness, verdict
from tokenry.analysis.fairness import Costs
from tokenry.analysis.measures import HEADINGS, Measurement, Measures, Sample
from tokenry.analysis.reading import as_parallel_lines
from tokenry.analysis.reports import Prose, Report, Section, Table
from tokenry.analysis.reports.sections import shown
from tokenry.analysis.texts import Texts, named_groups
from tokenry.analysis.tokenizers import Several, by_name
from tokenry.corpus import ByLine, Reading
from tokenry.corpus.items import TextGroup
from tokenry.corpus.options import ReadingOptions
from tokenry.errors import ArgumentError, Option
from tokenry.progress import ProgressCallback
from tokenry.text.languages import language_code
from tokenry.text.words import WordSplitter
from tokenry.tokenizer import Tokenizer

# These measure what a tokenizer fails to write. The others would flatter it where it fails.
FAILURES = ("unknown_rate", "round_trip_losses")


@dataclass(frozen=True)
class Result:
    """What `compare` has measured of one tokenizer."""

    vocab_size: int
    """The size of its vocabulary."""
    total: Measures
    """Its measures over all the texts."""
    shared: Measures | None
    """Its measures over the texts that every tokenizer can write, or None if there are none."""
    cannot_write: list[str]
    """The names of the texts of which it loses too much for its counts to be compared."""
    texts: dict[str, Measures]
    """Its measures on each text, by name."""
    costs: Costs | None
    """What each language costs under it, or None if the texts are not parallel."""


@dataclass(frozen=True)
class Comparison(Report):
    """What `compare` has measured of all the tokenizers."""

    title = "Tokenizers compared"

    tokenizers: dict[str, Result]
    """Each tokenizer's result, by name."""
    shared_texts: list[str]
    """The names of the texts that every tokenizer can write."""
    baseline: str | None
    """The text whose cost is 1, or None if the texts are not parallel."""
    credit: str | None
    """The source of the texts, if they are those that come with Tokenry."""

    @property
    def cheapest(self) -> list[str]:
        """The tokenizer that needs the fewest tokens for the shared texts, or all that tie."""
        return verdict.cheapest(self._standings())

    @property
    def fairest(self) -> list[str]:
        """The one with the lowest Gini coefficient, likewise. Only parallel texts have one."""
        return verdict.fairest(self._standings())

    def opening(self) -> Prose:
        """Say which tokenizer is cheapest and which fairest, and what those mean."""
        shared, texts = self.shared_texts, next(iter(self.tokenizers.values())).texts
        scope = _all_texts(len(texts))
        if len(shared) < len(texts):
            scope = f"the {len(shared)} of {len(texts)} texts that all can write"
        return verdict.verdict(self._standings(), scope, self.baseline)

    def sections(self) -> Iterator[Section]:
        """Give the verdict, the totals, any costs, and a table by text for each measure."""
        yield self.opening()
        results = self.tokenizers.values()
        texts = list(next(iter(results)).texts)
        title = texts[0] if len(texts) == 1 else _all_texts(len(texts)).capitalize()
        rows = [["vocabulary size", *(f"{result.vocab_size:,}" for result in results)]]
        if len(self.shared_texts) < len(texts):
            rows.append(
                ["texts that it cannot write", *(str(len(r.cannot_write)) for r in results)]
            )
        totals = [result.total for result in results]
        if 0 < len(self.shared_texts) < len(texts):
            yield self._summary(title, rows + _rows(FAILURES, totals), self._note())
            others = [name for name in HEADINGS if name not in FAILURES]
            rows = _rows(others, [result.shared for result in results]) + self._gini_rows()
            yield self._summary(f"The {len(self.shared_texts)} that all can write", rows)
        else:
            rows += _rows(HEADINGS, totals) + self._gini_rows()
            yield self._summary(title, rows, self._note())
        meanings = [(heading.text, heading.meaning) for heading in HEADINGS.values()]
        yield Table("What the measures mean", ["", ""], meanings, detail=True)
        if self.baseline:
            yield self.cost_table()
        for name, (heading, form, _) in HEADINGS.items() if len(texts) > 1 else ():
            values = [[text, *(_fair_value(r, text, name) for r in results)] for text in texts]
            if any(value is not None for row in values for value in row[1:]):
                title, headers = f"By text: {heading}", ["text", *self.tokenizers]
                yield Table(title, headers, values, form, detail=bool(self.baseline))

    def cost_table(self) -> Table:
        """Return the table of each language's cost under each tokenizer, the cheapest first."""
        columns = [result.costs.languages for result in self.tokenizers.values() if result.costs]
        rows: list[list[Any]] = [[name, *(costs[name] for costs in columns)] for name in columns[0]]
        rows.sort(key=lambda row: (row.count(None), sum(filter(None, row[1:]))))
        note = (
            f"A dash: the tokenizer cannot write the language, or {self.baseline}. The Gini"
            f" coefficients are over the {len(self.shared_texts)} languages that all can write."
        ) * any(None in row for row in rows)
        title = f"Tokens for the same content, against {self.baseline}"
        return Table(title, ["language", *self.tokenizers], rows, ".2f", note, heat=True)

    def _standings(self) -> dict[str, verdict.Standing]:
        standings = {}
        for name, result in self.tokenizers.items():
            costs = result.costs or Costs({}, None)
            known = [(cost, text) for text, cost in costs.languages.items() if cost]
            if result.shared:
                tokens, is_lossy = result.shared.tokens, bool(result.shared.round_trip_losses)
                dearest = max(known, default=None)
                standings[name] = verdict.Standing(tokens, is_lossy, costs.gini, dearest)
        return standings

    def _summary(self, title: str, rows: list[list[str]], note: str = "") -> Table:
        return Table(title, ["", *self.tokenizers], rows, ["", *">" * len(self.tokenizers)], note)

    def _gini_rows(self) -> list[list[str]]:
        ginis = [shown(r.costs.gini, ".3f") for r in self.tokenizers.values() if r.costs]
        return [["inequality of costs (Gini)", *ginis]] if ginis else []

    def _note(self) -> str:
        notes = [
            f"{name} cannot spell some of the text, which its counts leave out."
            for name, result in self.tokenizers.items()
            if result.total.unspellable
        ]
        if any(result.cannot_write for result in self.tokenizers.values()):
            notes.append(
                f"A tokenizer cannot write a text if over {fairness.MOST_UNKNOWN:.0%} of the"
                " characters are unknown to it, or some cannot be spelled. It then needs fewer"
                " tokens only because it loses text."
            )
        return " ".join([*notes, self.credit or ""]).strip()


def _all_texts(count: int) -> str:
    return {1: "the text", 2: "both texts"}.get(count, f"all {count} texts")


def _rows(names: Iterable[str], columns: Sequence[Measures | None]) -> list[list[str]]:
    """Return a row for each of the measures that are named, with a cell for each tokenizer."""
    return [
        [HEADINGS[name].text, *(shown(getattr(of, name), HEADINGS[name].form) for of in columns)]
        for name in names
    ]


def _fair_value(result: Result, text: str, name: str) -> float | None:
    """Return a measure of one text, or None if it looks good only because text is lost."""
    flatters = text in result.cannot_write and name not in FAILURES
    return None if flatters else getattr(result.texts[text], name)


def compare(
    tokenizers: Several,
    texts: Texts | None = None,
    *,
    parallel: bool = False,
    baseline: str | None = None,
    group_by: str | None = None,
    language: str | None = None,
    morphemes: agreement.Gold | None = None,
    progress: ProgressCallback | None = None,
    **reading: Unpack[ReadingOptions],
) -> Comparison:
    """Measure tokenizers on texts: by default, the Universal Declaration of Human Rights.

    `tokenizers` is one tokenizer, a list of them, or a dict of them by name. Each is a `Tokenizer`,
    or a name or path for `load`.

    - `texts` is a source in which each file is a text, or a dict with a source for each name.
    - With `group_by`, the records with each value of that field make up a text.
    - `parallel` texts say the same, line by line. Each gets a cost against the one that
      `baseline` names, which is by default English.
    - `language` chooses the rules that find words, and the analyser that finds morphemes.
      `morphemes` gives each word's morphemes instead, as a dict or a file.
    - `progress` is called with each further number of bytes that have been read.
    - The other keywords say how to read files; see `tokenry.corpus.ReadingOptions`.

    >>> found = compare(["openai-community/gpt2"], ["Hello world"])
    >>> found.tokenizers["openai-community/gpt2"].total.bytes_per_token
    5.5
    """
    named, options, credit = by_name(tokenizers), Reading.of(reading), None
    if not named:
        raise ArgumentError("there is no tokenizer to compare; name at least one")
    if texts is None:
        if group_by or options != Reading():
            raise ArgumentError("there is no file to group or read; name one, or - for a pipe")
        texts, parallel, credit = fairness.udhr(), True, fairness.UDHR_CREDIT
        fairness.find_baseline(baseline, texts)
    if baseline and not parallel:
        raise ArgumentError(
            Option("baseline"), " is for parallel text; say ", Option("parallel", True), " too"
        )
    if parallel and options.separator is None:
        options = ByLine(**asdict(replace(options, lines=True)))
    gold = None if morphemes is None else agreement.gold_cuts(morphemes)
    groups = named_groups(texts, options, group_by, progress)
    if parallel:
        groups = ((text, as_parallel_lines(group)) for text, group in groups)

    def analysed(text: str) -> str | None:
        if gold:
            return None
        return {"English": "en", "Tamil": "ta"}.get(text) if credit else language_code(language)

    measurements = _measure(groups, list(named.values()), language, analysed)
    if parallel:
        baseline = fairness.find_baseline(baseline, measurements)
        fairness.check_aligned(
            {t: row[0].sums["documents"] for t, row in measurements.items()}, baseline
        )
    shared = [
        t for t, row in measurements.items() if all(fairness.can_write(m.measures()) for m in row)
    ]
    results = {
        name: _result(
            {text: row[column] for text, row in measurements.items()}, shared, baseline, gold
        )
        for column, name in enumerate(named)
    }
    return Comparison(results, shared, baseline, credit)


def _measure(
    groups: Iterable[tuple[str, TextGroup]],
    tokenizers: list[Tokenizer],
    language: str | None,
    analysed: Callable[[str], str | None],
) -> dict[str, list[Measurement]]:
    """Return a measurement for each text and tokenizer.

    `analysed(text)` gives the language whose analyser is to find that text's morphemes, if any.
    """
    splitter = WordSplitter(language, keep_clitics=True)
    measurements = defaultdict[str, list[Measurement]](lambda: list(map(Measurement, tokenizers)))
    cuts = defaultdict[str, agreement.Cuts](dict)
    for text, group in groups:
        sample = Sample(group.texts, splitter)
        for measurement in measurements[text]:
            measurement.add(sample, group.continues)
        if (code := analysed(text)) in agreement.SCRIPTS:
            agreement.analyse(sample, str(code), cuts[text])
    if not any(row[0].sums["bytes"] for row in measurements.values()):
        raise ArgumentError("there is no text to compare the tokenizers on")
    for text, words in cuts.items():
        for measurement in measurements[text]:
            measurement.sums.update(agreement.agreement(measurement.tokenizer, words))
    return measurements


def _result(
    measurements: dict[str, Measurement],
    shared: list[str],
    baseline: str | None,
    gold: agreement.Cuts | None,
) -> Result:
    """Return one tokenizer's result, from its measurement of each text."""
    tokenizer = next(iter(measurements.values())).tokenizer
    agreed = agreement.agreement(tokenizer, gold) if gold else {}

    def total(names: Iterable[str]) -> Measures:
        measurement = Measurement.total(tokenizer, (measurements[name] for name in names))
        measurement.sums.update(agreed)
        return measurement.measures()

    texts = {text: measurement.measures() for text, measurement in measurements.items()}
    return Result(
        vocab_size=tokenizer.vocab_size,
        total=total(measurements),
        shared=total(shared) if shared else None,
        cannot_write=[text for text, found in texts.items() if not fairness.can_write(found)],
        texts=texts,
        costs=fairness.costs(texts, baseline, shared) if baseline else None,
    )
