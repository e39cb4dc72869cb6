"""From the counted tokens of a learner to a model of the wanted size."""

from heapq import nsmallest

from msgspec.structs import replace

from tokenry.engine.counting import Counter
from tokenry.engine.tally import Tally
from tokenry.errors import ArgumentError
from tokenry.spec.models import Entropy
from tokenry.tokenizer import Tokenizer
from tokenry.training import unigram
from tokenry.training.blank import decide, new_blank
from tokenry.training.job import Algorithm, Job, Progress
from tokenry.training.settings import Settings

LATE_OPTIONS = {"special_tokens", "template", "pair_template", "min_frequency"}


def learn(job: Job) -> Entropy:
    if job.settings.strategy == "branching":
        return _likeliest(job)
    given = job.blank.model.tokens
    barred, least = set(given), job.settings.min_frequency
    counts = {text: n for text, n in job.pieces.items() if n >= least and text not in barred}
    room = job.size(len(given)) - len(given)

    def rank(text: str) -> tuple[int, str]:
        return -counts[text], text

    # However seldom it stands alone, a letter spares the bytes, and `conquer` starts from it.
    letters = nsmallest(room // 2, (text for text in counts if len(text) == 1), rank)
    others = nsmallest(room - len(letters), counts.keys() - letters, rank)
    kept = sorted(letters + others, key=rank)
    weights = (0.0,) * len(given) + tuple(float(counts[text]) for text in kept)
    return Entropy((*given, *kept), strategy=job.settings.strategy, weights=weights)


def _likeliest(job: Job) -> Entropy:
    """The words that were found are too many, so keep the words and parts that spell them best."""
    model = unigram.learn(job)
    return Entropy(model.tokens, strategy="branching", weights=model.scores)


def tokenizer(counts: Tally, settings: Settings) -> Tokenizer:
    if not counts:
        raise ArgumentError("the learner has seen no text; give it some with observe")
    settings = decide(settings, FROM_COUNTS)
    blank = new_blank(settings, FROM_COUNTS)
    job = Job(settings, blank, Counter(blank), counts, {}, {}, Progress())
    return Tokenizer(replace(blank, model=learn(job)))


FROM_COUNTS = Algorithm(
    learn, ("strategy", "selective_join", "feedback"), split="none", byte_fallback=True
)
