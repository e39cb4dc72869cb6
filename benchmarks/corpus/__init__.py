"""The benchmarks' text: five corpora, rich in rare words, that share no source with the tests'.

Each has two halves with no paragraph in common. Tune on `tuning`, and give figures from `report`.
"""

from pathlib import Path

from tests.fixtures.fetch import CACHE

HALVES = ["report", "tuning"]
ROOT = CACHE / "outside"


def folder_of(half: str) -> Path:
    """Return the folder that holds one half's `corpora/`."""
    return ROOT / half
