"""Learns a vocabulary of whole words. An unknown token stands for the rarer ones."""

from collections.abc import Iterable

from tokenry.spec.models import Tokens, WordLevel
from tokenry.training.counting.commonest import commonest
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.interface import Algorithm, Training


def learn(training: Training) -> WordLevel:
    """The model of the most frequent pieces."""
    return WordLevel(
        most_frequent(training, training.seeds(), training.pieces), training.blank.model.unk_id
    )


def most_frequent(training: Training, seeds: Iterable[str], counts: PieceCounts) -> Tokens:
    """The tokens that must be kept, and then others by falling count and rising code points."""
    kept = dict.fromkeys([*training.blank.model.tokens, *seeds])
    size, least = training.size(len(kept)), training.settings.min_frequency
    others = [t for t, count in commonest(counts, size).items() if count >= least and t not in kept]
    return (*kept, *others)[:size]


ALGORITHM = Algorithm(learn, split="whitespace", unk_token="<unk>", fills_default_size=False)
