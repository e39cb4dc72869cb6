"""Parity-aware BPE (Foroutan et al. 2025): each merge serves the language that is worst off.

That is the one whose share of a parallel text takes the most tokens. The pair to merge comes
from its own source, and is then merged in every language.
"""

from tokenry.errors import ArgumentError
from tokenry.spec.models import BPE
from tokenry.training import bpe
from tokenry.training.interface import Algorithm, Training


def learn(training: Training) -> BPE:
    """The BPE model that evens out how many tokens the parallel texts take."""
    for name in training.languages:
        if not (training.languages[name] and training.parallel[name]):
            raise ArgumentError(f"the source or the parallel text of {name!r:.60} is empty")
    learner = bpe.begin(training)
    rankings = {name: learner.rank_pairs(pieces) for name, pieces in training.languages.items()}
    costs = {name: learner.rank_pairs(pieces).counts for name, pieces in training.parallel.items()}
    while rankings and len(learner.tokens) < learner.size:
        worst = max(rankings, key=lambda name: costs[name].length)
        if merge := learner.step(rankings[worst]):
            for name, ranking in rankings.items():
                ranking.counts.merge(*merge)
                costs[name].merge(*merge)
        else:  # this language's source has no pair left
            del rankings[worst]
    return learner.model()


ALGORITHM = Algorithm(learn, (*bpe.BPE_OPTIONS, "parallel", "extend"))
