"""What the same content costs in each language (Petrov et al. 2023), and how unequal that is."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from tokenry.analysis.measures import Measures
from tokenry.errors import ArgumentError

DATA = Path(__file__).parent / "data"
UDHR_CREDIT = (
    "The text is the Universal Declaration of Human Rights (United Nations; UDHR in Unicode)."
)
MOST_UNKNOWN = 0.1  # of a language's characters; past this its few tokens only look cheap


@dataclass(frozen=True)
class Costs:
    """Each language's tokens over the baseline's: None where the tokenizer cannot write it."""

    languages: dict[str, float | None]
    gini: float | None


def udhr() -> dict[str, Path]:
    """The file of each language of the declaration, with an article on each line."""
    names = tomllib.loads((DATA / "udhr.toml").read_text(encoding="utf-8"))
    return {name: DATA / "udhr" / f"{code}.txt" for code, name in names.items()}


def find_baseline(wanted: str | None, names: Collection[str]) -> str:
    """The language of that name, or the only one that starts so. The default is English."""
    pattern = re.escape(wanted) if wanted else r"(.*[\W_])?(en|eng|english)([\W_]|$)"
    found = [name for name in names if re.match(pattern, name, re.IGNORECASE)]
    if wanted and wanted in names:
        return wanted
    if len(found) == 1:
        return found[0]
    raise ArgumentError(
        f"cannot tell which language is {repr(wanted) if wanted else 'English'}; "
        f"give as baseline (--baseline) one of {', '.join(map(repr, found or names)):.1200}"
    )


def check_aligned(documents: Mapping[str, int], baseline: str) -> None:
    for name, count in documents.items():
        if count != documents[baseline]:
            raise ArgumentError(
                f"the texts are not parallel: {name!r} has {count:,} lines or records and"
                f" {baseline!r} has {documents[baseline]:,}; each needs the same content"
            )


def costs(measures: Mapping[str, Measures], baseline: str) -> Costs:
    lengths = {
        name: found.tokens
        for name, found in measures.items()
        if found.tokens and not found.unspellable
        if (found.unknown_characters or 0) <= MOST_UNKNOWN
    }
    base = lengths.get(baseline)
    ratios = {name: lengths[name] / base if base and name in lengths else None for name in measures}
    return Costs(ratios, gini(lengths.values()))


def gini(values: Iterable[float]) -> float | None:
    """0 if all are equal, and near 1 if one holds everything.

    >>> gini([1, 1, 1, 5])
    0.375
    """
    rising = sorted(values)
    if len(rising) < 2:
        return None
    spread = sum((2 * rank - len(rising) - 1) * value for rank, value in enumerate(rising, 1))
    return spread / (len(rising) * sum(rising))
