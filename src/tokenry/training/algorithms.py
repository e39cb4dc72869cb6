"""The table of algorithms. Each is a folder here, whose `__init__.py` defines `ALGORITHM`."""

from importlib import import_module

from tokenry.errors import ArgumentError, Option
from tokenry.training.interface import Algorithm
from tokenry.training.settings import COMMON_OPTIONS

ALGORITHMS = (
    "bpe",
    "wordpiece",
    "unigram",
    "word",
    "char",
    "superbpe",
    "parity",
    "entropy",
)


def find_algorithm(name: str, options: set[str]) -> Algorithm:
    """The algorithm of that name, which must take all the options that were given."""
    if str(name).lower() not in ALGORITHMS:
        raise ArgumentError(
            Option("algorithm"), f" takes {', '.join(ALGORITHMS)}, not {name!r:.60}"
        )
    algorithm = _load(name.lower())
    for option in sorted(options - COMMON_OPTIONS - {*algorithm.options}):
        takers = [other for other in ALGORITHMS if option in _load(other).options]
        raise ArgumentError(
            Option(option), f" is an option of {', '.join(takers)}, and not of {name}"
        )
    return algorithm


def _load(name: str) -> Algorithm:
    algorithm: Algorithm = import_module(f"{__package__}.{name}").ALGORITHM
    return algorithm
