"""Makes a model of the wanted size from the tokens that a learner has counted."""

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
from tokenry.training.interface import Algorithm, Progress, Training
from tokenry.training.settings import Settings

# Counts are raised to this power. What shows a stem or an ending is how many words have it, and not
# how common those words are.
DAMPING = 0.25
PART_BONUS = 2  # added to the log probability of each part


def learn(training: Training) -> Entropy:
    """The model of the best tokens: the most frequent or, for "branching", the likeliest."""
    if training.settings.strategy == "branching":
        return _likeliest(training)
    given = training.blank.model.tokens
    barred, least = set(given), training.settings.min_frequency
    size = training.size(len(given))
    room = size - len(given)

    def allowed(counts: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
        return [(text, count) for text, count in counts if count >= least and text not in barred]

    # Even a rare letter is kept first: it saves spelling its bytes, and `conquer` starts from it.
    singles = allowed(item for item in training.pieces.items() if len(item[0]) == 1)
    letters = commonest(PieceCounts(singles), room // 2)
    barred.update(letters)
    others = allowed(commonest(training.pieces, size).items())[: room - len(letters)]
    kept = commonest(PieceCounts([*letters.items(), *others]), room)
    weights = (0.0,) * len(given) + tuple(map(float, kept.values()))
    return Entropy((*given, *kept), strategy=training.settings.strategy, weights=weights)


def _likeliest(training: Training) -> Entropy:
    """Keep the words and parts of words that best spell all the words that were found."""
    words = _taken_apart(dict(training.pieces.items()))
    least = training.settings.min_frequency
    damped = PieceCounts(
        (word, round(2 * n**DAMPING) - 1) for word, n in words.items() if n >= least
    )
    model = unigram.learn(
        replace(training, settings=replace(training.settings, min_frequency=1), pieces=damped)
    )
    return Entropy(model.tokens, strategy="branching", weights=model.scores)


def _taken_apart(counts: dict[str, int]) -> dict[str, int]:
    """The counts, with each word divided whose parts meet about as often as by chance."""
    words, numbers = tuple(counts), np.array([*counts.values()], float)
    scores = tuple((np.log(numbers / numbers.sum()) + PART_BONUS).tolist())
    parts = Tokenizer(Spec(Unigram(words, None, scores, unk_score=-1e6))).encode_batch(words)
    uses = np.bincount(parts.ids, np.repeat(numbers, [*map(len, parts)]), len(words))
    return {word: int(n) for word, n in zip(words, uses.tolist(), strict=True) if n}


def training_for(counts: PieceCounts, settings: Settings) -> Training:
    """The Training that makes a model from a learner's counts."""
    if not counts:
        raise ArgumentError("the learner has seen no text; give it some with observe")
    settings = decide(settings, FROM_COUNTS)
    blank = new_blank(settings, FROM_COUNTS)
    return Training(settings, blank, Counter(blank), counts, {}, {}, Progress())


FROM_COUNTS = Algorithm(
    learn, ("strategy", "selective_join", "feedback"), split="none", byte_fallback=True
)
