"""A vocabulary of characters, which is BPE with no merges."""

from tokenry.errors import ArgumentError
from tokenry.spec.models import BPE
from tokenry.training.counting.counter import count_characters
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.interface import Algorithm, Job
from tokenry.training.word import most_frequent


def learn(job: Job) -> BPE:
    for seed in job.settings.seed_tokens:
        if len(seed) > 1:
            raise ArgumentError(f"the seed token {seed!r:.80} is more than one character")
    counts, _ = count_characters(job.pieces)
    tokens = most_frequent(job, "".join(job.seeds()), PieceCounts(counts.items()))
    return BPE(tokens, job.blank.model.unk_id, byte_fallback=bool(job.settings.byte_fallback))


ALGORITHM = Algorithm(learn, ("byte_fallback",), unk_token="<unk>", fills=False)
