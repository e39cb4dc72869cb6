"""Parity-aware BPE (Foroutan et al. 2025): each merge serves the language that is worst off.

That is the one whose share of a parallel text takes the most tokens. The pair to merge comes
from its own source, and is then merged in every language.
"""

from tokenry.errors import ArgumentError
from tokenry.spec.models import BPE
from tokenry.training import bpe
from tokenry.training.interface import Algorithm, Job


def learn(job: Job) -> BPE:
    for name in job.languages:
        if not (job.languages[name] and job.parallel[name]):
            raise ArgumentError(f"the source or the parallel text of {name!r:.60} is empty")
    merger = bpe.begin(job)
    rankings = {name: merger.rank_pairs(pieces) for name, pieces in job.languages.items()}
    costs = {name: merger.rank_pairs(pieces).counts for name, pieces in job.parallel.items()}
    while rankings and len(merger.tokens) < merger.size:
        worst = max(rankings, key=lambda name: costs[name].length)
        if merge := merger.step(rankings[worst]):
            for name, ranking in rankings.items():
                ranking.counts.merge(*merge)
                costs[name].merge(*merge)
        else:  # its source has no more to give
            del rankings[worst]
    return merger.model()


ALGORITHM = Algorithm(learn, (*bpe.BPE_OPTIONS, "parallel", "extend"))
