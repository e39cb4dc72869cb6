"""`compare`: several tokenizers over several texts, with each language's cost."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict, replace

from tokenry.analysis import agreement, fairness
from tokenry.analysis.fairness import Costs
from tokenry.analysis.measures import HEADINGS, Measures, Meter, Sample
from tokenry.analysis.reading import Passages, reading_of
from tokenry.analysis.reports import Report, Section, Table
from tokenry.analysis.reports.sections import shown
from tokenry.analysis.texts import Texts, named_passages
from tokenry.analysis.tokenizers import Several, by_name
from tokenry.corpus import ByLine, Reading
from tokenry.corpus.slices import Progress
from tokenry.errors import ArgumentError
from tokenry.text.languages import language_code
from tokenry.text.words import WordSplitter
from tokenry.tokenizer import Tokenizer


@dataclass(frozen=True)
class Result:
    """One tokenizer's measures. It has `costs` only on parallel text."""

    vocab_size: int
    total: Measures
    texts: dict[str, Measures]
    costs: Costs | None


@dataclass(frozen=True)
class Comparison(Report):
    title = "Tokenizers compared"

    tokenizers: dict[str, Result]
    baseline: str | None
    credit: str | None

    def sections(self) -> Iterator[Section]:
        results = self.tokenizers.values()
        texts = list(next(iter(results)).texts)
        rows = [["vocabulary size", *(f"{result.vocab_size:,}" for result in results)]]
        for name, (heading, form) in HEADINGS.items():
            rows.append([heading, *(shown(getattr(r.total, name), form) for r in results)])
        if self.baseline:
            rows.append(
                ["Gini of costs", *(shown(r.costs.gini, ".3f") for r in results if r.costs)]
            )
        yield Table(
            texts[0] if len(texts) == 1 else f"All {len(texts)} texts",
            ["", *self.tokenizers],
            rows,
            ["", *">" * len(results)],
            self._note(),
        )
        if self.baseline:
            yield self.cost_table()
        for name, (heading, form) in HEADINGS.items() if len(texts) > 1 else ():
            values = [[text, *(getattr(r.texts[text], name) for r in results)] for text in texts]
            if any(value is not None for row in values for value in row[1:]):
                title, headers = f"By text: {heading}", ["text", *self.tokenizers]
                yield Table(title, headers, values, form, detail=bool(self.baseline))

    def cost_table(self) -> Table:
        """The cheapest language first."""
        columns = [result.costs.languages for result in self.tokenizers.values() if result.costs]
        rows: list[list[Any]] = [[name, *(costs[name] for costs in columns)] for name in columns[0]]
        rows.sort(key=lambda row: (row.count(None), sum(filter(None, row[1:]))))
        note = (
            f"A dash: over {fairness.MOST_UNKNOWN:.0%} of the characters are unknown, or some"
            " cannot be spelled. The Gini coefficient leaves such a language out."
        ) * any(None in row for row in rows)
        title = f"Tokens for the same content, against {self.baseline}"
        return Table(title, ["language", *self.tokenizers], rows, ".2f", note, heat=True)

    def _note(self) -> str:
        notes = [
            f"{name} cannot spell some of the text, which its counts leave out."
            for name, result in self.tokenizers.items()
            if result.total.unspellable
        ]
        return " ".join([*notes, self.credit or ""]).strip()


def compare(
    tokenizers: Several,
    texts: Texts | None = None,
    *,
    parallel: bool = False,
    baseline: str | None = None,
    group_by: str | None = None,
    language: str | None = None,
    morphemes: agreement.Gold | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Comparison:
    """Measure tokenizers on texts: by default, the Universal Declaration of Human Rights.

    `texts` is a source, in which each file is a text, or a source for each name. With `group_by`,
    each value of that field is a text. `parallel` texts hold the same content line by line, and
    get a cost against `baseline`. Morphemes come from the analyser of `language`, or from
    `morphemes`: a dict or a file of each word's.

    >>> found = compare(["openai-community/gpt2"], ["Hello world"])
    >>> found.tokenizers["openai-community/gpt2"].total.bytes_per_token
    5.5
    """
    named, options, credit = by_name(tokenizers), reading_of(reading), None
    if not named:
        raise ArgumentError("there is no tokenizer to compare; name at least one")
    if texts is None:
        if group_by or options != Reading():
            raise ArgumentError("there is no file to group or read; name one, or - for a pipe")
        texts, parallel, credit = fairness.udhr(), True, fairness.UDHR_CREDIT
        fairness.find_baseline(baseline, texts)
    if baseline and not parallel:
        raise ArgumentError("a baseline is for parallel text; say parallel=True (--parallel) too")
    if parallel and options.separator is None:
        options = ByLine(**asdict(replace(options, lines=True)))
    gold = None if morphemes is None else agreement.gold_cuts(morphemes)
    batches = named_passages(texts, options, group_by, progress)
    if parallel:
        batches = ((text, batch.without_blanks()) for text, batch in batches)

    def analysed(text: str) -> str | None:
        if gold:
            return None
        return {"English": "en", "Tamil": "ta"}.get(text) if credit else language_code(language)

    meters = _measure(batches, list(named.values()), language, analysed)
    if parallel:
        baseline = fairness.find_baseline(baseline, meters)
        fairness.check_aligned({t: row[0].sums["documents"] for t, row in meters.items()}, baseline)
    results = {
        name: _result({text: row[column] for text, row in meters.items()}, baseline, gold)
        for column, name in enumerate(named)
    }
    return Comparison(results, baseline, credit)


def _measure(
    batches: Iterable[tuple[str, Passages]],
    tokenizers: list[Tokenizer],
    language: str | None,
    analysed: Callable[[str], str | None],
) -> dict[str, list[Meter]]:
    """A meter for each text and tokenizer. `analysed` gives the language of a text's morphemes."""
    splitter = WordSplitter(language, keep_clitics=True)
    meters = defaultdict[str, list[Meter]](lambda: list(map(Meter, tokenizers)))
    cuts = defaultdict[str, agreement.Cuts](dict)
    for text, batch in batches:
        sample = Sample(batch.texts, splitter)
        for meter in meters[text]:
            meter.add(sample, batch.continues)
        if (code := analysed(text)) in agreement.SCRIPTS:
            agreement.analyse(sample, str(code), cuts[text])
    if not any(row[0].sums["bytes"] for row in meters.values()):
        raise ArgumentError("there is no text to compare the tokenizers on")
    for text, words in cuts.items():
        for meter in meters[text]:
            meter.sums.update(agreement.agreement(meter.tokenizer, words))
    return meters


def _result(meters: dict[str, Meter], baseline: str | None, gold: agreement.Cuts | None) -> Result:
    tokenizer = next(iter(meters.values())).tokenizer
    total = Meter.total(tokenizer, meters.values())
    if gold:
        total.sums.update(agreement.agreement(tokenizer, gold))
    texts = {text: meter.measures() for text, meter in meters.items()}
    costs = fairness.costs(texts, baseline) if baseline else None
    return Result(tokenizer.vocab_size, total.measures(), texts, costs)
