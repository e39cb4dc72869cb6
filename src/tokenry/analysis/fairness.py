"""What the same content costs in each language (Petrov et al. 2023), and how unequal that is."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tokenry.analysis.measures import Measures
from tokenry.errors import ArgumentError, Option
from tokenry.text.languages import language_code

DATA = Path(__file__).parent / "data"
UDHR_CREDIT = (
    "The text is the Universal Declaration of Human Rights (United Nations; UDHR in Unicode)."
)
# The share of a text's characters that may be unknown. With more, it only looks cheap.
MOST_UNKNOWN = 0.1


@dataclass(frozen=True)
class Costs:
    """What the same content costs in each language, under one tokenizer."""

    languages: dict[str, float | None]
    """Each language's tokens divided by the baseline's, or None if either cannot be written."""
    gini: float | None
    """The Gini coefficient of the costs, over the languages that every tokenizer can write."""


def udhr() -> dict[str, Path]:
    """Return the file of each language of the declaration, which has an article on each line."""
    return {name: DATA / "udhr" / f"{tag}.txt" for tag, name in _udhr_names().items()}


@cache
def _udhr_names() -> dict[str, str]:
    return tomllib.loads((DATA / "udhr.toml").read_text(encoding="utf-8"))


def find_baseline(wanted: str | None, names: Collection[str]) -> str:
    """Return the text that `wanted` names or stands for. The default is English.

    A code such as `es` stands for `spa_Latn` and for `Spanish`, and never for `Estonian`. Anything
    longer stands for the names that start with it. Exactly one text must fit.
    """
    if wanted and wanted in names:
        return wanted
    if not wanted or re.fullmatch("[A-Za-z]{2,3}", wanted):
        found = [name for name in names if language_code(wanted or "en") in _languages_in(name)]
    else:
        found = [name for name in names if name.lower().startswith(wanted.lower())]
    if len(found) == 1:
        return found[0]
    raise ArgumentError(
        f"cannot tell which language is {repr(wanted) if wanted else 'English'}; give as ",
        Option("baseline"),
        f" one of {', '.join(map(repr, found or names)):.1200}",
    )


def _languages_in(name: str) -> set[str | None]:
    """Return the codes of the languages that a text's name mentions, by name or by code."""
    words = re.findall("[a-z]+", name.lower())
    tags = [tag for tag, known in _udhr_names().items() if known.split()[0].lower() in words]
    return set(map(language_code, tags or [word for word in words if 2 <= len(word) <= 3]))


def check_aligned(documents: Mapping[str, int], baseline: str) -> None:
    """Raise an error unless each text has as many documents as the baseline."""
    for name, count in documents.items():
        if count != documents[baseline]:
            raise ArgumentError(
                f"the texts are not parallel: {name!r} has {count:,} lines or records and"
                f" {baseline!r} has {documents[baseline]:,}; each needs the same content"
            )


def can_write(found: Measures) -> bool:
    """Tell whether a tokenizer keeps enough of a text for its count of tokens to be compared."""
    return not found.unspellable and (found.unknown_characters or 0) <= MOST_UNKNOWN


def costs(measures: Mapping[str, Measures], baseline: str, shared: Collection[str]) -> Costs:
    """Return one tokenizer's costs. Its Gini coefficient is over the `shared` languages."""
    lengths = {name: m.tokens for name, m in measures.items() if m.tokens and can_write(m)}
    base = lengths.get(baseline)
    ratios = {name: lengths[name] / base if base and name in lengths else None for name in measures}
    return Costs(ratios, gini(measures[name].tokens for name in shared))


def gini(values: Iterable[float]) -> float | None:
    """Return the Gini coefficient: 0 if all values are equal, and near 1 if one has everything.

    >>> gini([1, 1, 1, 5])
    0.375
    """
    rising = sorted(values)
    if len(rising) < 2 or not rising[-1]:
        return None
    spread = sum((2 * rank - len(rising) - 1) * value for rank, value in enumerate(rising, 1))
    return spread / (len(rising) * sum(rising))
