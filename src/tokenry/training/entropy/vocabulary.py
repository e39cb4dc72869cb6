"""From the counted tokens of a learner to a model of the wanted size."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from tokenry.errors import ArgumentError
from tokenry.spec import Spec
from tokenry.spec.models import Entropy, Unigram
from tokenry.tokenizer import Tokenizer
from tokenry.training import unigram
from tokenry.training.blank import decide, new_blank
from tokenry.training.counting.commonest import commonest
from tokenry.training.counting.counter import Counter
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.interface import Algorithm, Job, Progress
from tokenry.training.settings import Settings

LATE_OPTIONS = {"special_tokens", "template", "pair_template", "min_frequency"}
# Counts are raised to this power: stems and endings show in how many words have them, not in how
# common those words are.
DAMPING = 0.25
PART_BONUS = 2  # added to the log probability of each part


def learn(job: Job) -> Entropy:
    if job.settings.strategy == "branching":
        return _likeliest(job)
    given = job.blank.model.tokens
    barred, least = set(given), job.settings.min_frequency
    size = job.size(len(given))
    room = size - len(given)

    def allowed(counts: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
        return [(text, count) for text, count in counts if count >= least and text not in barred]

    # However seldom it stands alone, a letter spares the bytes, and `conquer` starts from it.
    singles = allowed(item for item in job.pieces.items() if len(item[0]) == 1)
    letters = commonest(PieceCounts(singles), room // 2)
    barred.update(letters)
    others = allowed(commonest(job.pieces, size).items())[: room - len(letters)]
    kept = commonest(PieceCounts([*letters.items(), *others]), room)
    weights = (0.0,) * len(given) + tuple(map(float, kept.values()))
    return Entropy((*given, *kept), strategy=job.settings.strategy, weights=weights)


def _likeliest(job: Job) -> Entropy:
    """Keep the words and parts of words that best spell all the words that were found."""
    words = _taken_apart(dict(job.pieces.items()))
    least = job.settings.min_frequency
    damped = PieceCounts(
        (word, round(2 * n**DAMPING) - 1) for word, n in words.items() if n >= least
    )
    model = unigram.learn(
        replace(job, settings=replace(job.settings, min_frequency=1), pieces=damped)
    )
    return Entropy(model.tokens, strategy="branching", weights=model.scores)


def _taken_apart(counts: dict[str, int]) -> dict[str, int]:
    """Divide each word whose parts meet about as often as chance would have them."""
    words, numbers = tuple(counts), np.array([*counts.values()], float)
    scores = tuple((np.log(numbers / numbers.sum()) + PART_BONUS).tolist())
    parts = Tokenizer(Spec(Unigram(words, None, scores, unk_score=-1e6))).encode_batch(words)
    uses = np.bincount(parts.ids, np.repeat(numbers, [*map(len, parts)]), len(words))
    return {word: int(n) for word, n in zip(words, uses.tolist(), strict=True) if n}


def job_for(counts: PieceCounts, settings: Settings) -> Job:
    """The job of making a model from a learner's counts."""
    if not counts:
        raise ArgumentError("the learner has seen no text; give it some with observe")
    settings = decide(settings, FROM_COUNTS)
    blank = new_blank(settings, FROM_COUNTS)
    return Job(settings, blank, Counter(blank), counts, {}, {}, Progress())


FROM_COUNTS = Algorithm(
    learn, ("strategy", "selective_join", "feedback"), split="none", byte_fallback=True
)
