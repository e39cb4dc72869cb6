"""Learns a vocabulary of characters, which is BPE with no merges."""

from tokenry.errors import ArgumentError
from tokenry.spec.models import BPE
from tokenry.training.counting.counter import count_characters
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.interface import Algorithm, Training
from tokenry.training.word import most_frequent


def learn(training: Training) -> BPE:
    """The model of the most frequent characters."""
    for seed in training.settings.seed_tokens:
        if len(seed) > 1:
            raise ArgumentError(f"the seed token {seed!r:.80} is more than one character")
    counts, _ = count_characters(training.pieces)
    tokens = most_frequent(training, "".join(training.seeds()), PieceCounts(counts.items()))
    return BPE(
        tokens, training.blank.model.unk_id, byte_fallback=bool(training.settings.byte_fallback)
    )


ALGORITHM = Algorithm(learn, ("byte_fallback",), unk_token="<unk>", fills_default_size=False)
