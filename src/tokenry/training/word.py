"""A vocabulary of whole words: the most frequent pieces, and an unknown token for the rest."""

from collections.abc import Iterable
from itertools import islice

from tokenry.spec.models import Tokens, WordLevel
from tokenry.training.job import Algorithm, Job


def learn(job: Job) -> WordLevel:
    return WordLevel(most_frequent(job, job.seeds(), job.pieces.items()), job.blank.model.unk_id)


def most_frequent(job: Job, seeds: Iterable[str], counts: Iterable[tuple[str, int]]) -> Tokens:
    """The tokens that must be kept, and then others by falling count and rising code points."""
    kept = dict.fromkeys([*job.blank.model.tokens, *seeds])
    ranked = sorted((-count, text) for text, count in counts if count >= job.settings.min_frequency)
    others = (text for _, text in ranked if text not in kept)
    return (*kept, *islice(others, job.size(len(kept)) - len(kept)))


ALGORITHM = Algorithm(learn, split="whitespace", unk_token="<unk>", fills=False)
