"""A vocabulary of whole words: the most frequent pieces, and an unknown token for the rest."""

from collections.abc import Iterable

from tokenry.spec.models import Tokens, WordLevel
from tokenry.training.counting.commonest import commonest
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.interface import Algorithm, Job


def learn(job: Job) -> WordLevel:
    return WordLevel(most_frequent(job, job.seeds(), job.pieces), job.blank.model.unk_id)


def most_frequent(job: Job, seeds: Iterable[str], counts: PieceCounts) -> Tokens:
    """The tokens that must be kept, and then others by falling count and rising code points."""
    kept = dict.fromkeys([*job.blank.model.tokens, *seeds])
    size, least = job.size(len(kept)), job.settings.min_frequency
    others = [t for t, count in commonest(counts, size).items() if count >= least and t not in kept]
    return (*kept, *others)[:size]


ALGORITHM = Algorithm(learn, split="whitespace", unk_token="<unk>", fills=False)
