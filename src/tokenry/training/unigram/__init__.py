"""Unigram (Kudo 2018): start from many substrings, and prune those that the text needs least."""

from collections.abc import Iterable

from tokenry.errors import ArgumentError
from tokenry.spec.alphabet import BYTE_ALPHABET
from tokenry.spec.models import Unigram
from tokenry.training.alphabet import alphabet, spell, unspell
from tokenry.training.counting.counter import count_characters
from tokenry.training.interface import Algorithm, Job
from tokenry.training.unigram.lattice import Lattice
from tokenry.training.unigram.seeds import Seeds
from tokenry.training.unigram.shrinking import Shrinker

SEEDS_PER_TOKEN = 6
DEFAULT_LENGTH, MAX_LENGTH = 16, 256  # of a token, in characters
# Scores are multiples of this. Their sums are then exact, even in SentencePiece's 32-bit floats,
# so every library breaks ties alike; and tokenizer.json spells them in a few digits.
STEP = 1 / 128
UNKNOWN_PENALTY = 10
NUL = "\0"  # which no token of a SentencePiece model may hold


def learn(job: Job) -> Unigram:
    settings, given = job.settings, [str(token) for token in job.blank.model.tokens]
    seeds = _seed_tokens(job)
    kept = list(dict.fromkeys([*_letters(job, given, seeds), *seeds]))
    bytes_ = BYTE_ALPHABET if settings.byte_level else ""
    fixed = {*given, *bytes_, *(_spelled(job, text) for text in kept)}
    size = job.size(len(fixed))
    barred = filter(None, (_text(job, token) for token in given))
    shrinker = Shrinker(_lattice(job, size), size - len(fixed), kept, [*barred], bool(bytes_))
    learned = {_spelled(job, text): score for text, score in shrinker.learn(job.progress.learned)}

    scores = {token: round(score / STEP) * STEP for token, score in learned.items()}
    lowest = min([*scores.values(), -1.0])
    scores = dict.fromkeys(fixed, lowest) | scores
    _keep_whole((_spelled(job, seed) for seed in seeds), scores)
    # Text such as "<unk>" or "<0x41>" must cost less letter by letter than as that token.
    never = lowest * max(map(len, given), default=0) - 1
    tokens = given + sorted(scores.keys() - given, key=lambda token: (-scores[token], token))
    scores |= {token: never for token in given if len(token) > 1}
    return Unigram(
        tuple(tokens),
        job.blank.model.unk_id,
        tuple(scores[token] for token in tokens),
        unk_score=min(scores.values()) - UNKNOWN_PENALTY,
        byte_fallback=bool(settings.byte_fallback),
    )


def _spelled(job: Job, text: str) -> str:
    return spell(text.encode()) if job.settings.byte_level else text


def _text(job: Job, token: str) -> str:
    return (unspell(token) or b"").decode(errors="replace") if job.settings.byte_level else token


def _seed_tokens(job: Job) -> list[str]:
    seeds, limit = job.seeds(), job.settings.max_token_length
    for seed in seeds:
        if limit and len(_spelled(job, seed)) > limit:
            raise ArgumentError(f"the seed token {seed!r:.80} is longer than max_token_length")
    return seeds


def _letters(job: Job, given: list[str], seeds: list[str]) -> Iterable[str]:
    """The letters that must be tokens. Any other can be left to its bytes."""
    if job.settings.byte_level:
        return map(chr, range(0x80))
    if not job.settings.byte_fallback:
        return (letter for letter in alphabet(job) if letter != NUL)
    # A decoder finds the mark of a space before it turns bytes into letters.
    marks = "▁" * ("▁" in count_characters(job.pieces)[0])
    return sorted({*marks}.union(*given, *seeds))


def _lattice(job: Job, size: int) -> Lattice:
    settings = job.settings
    barred = set() if settings.byte_level else {NUL}
    if settings.max_alphabet:
        barred |= count_characters(job.pieces)[0].keys() - alphabet(job)
    length = min(settings.max_token_length or DEFAULT_LENGTH, MAX_LENGTH)
    max_size = (settings.byte_level and settings.max_token_length) or 4 * length
    least = max(settings.min_frequency, 2)
    limit = max(SEEDS_PER_TOKEN * size, 50_000)
    return Lattice(Seeds(job.pieces, "".join(barred), limit, least, length, max_size))


def _keep_whole(seeds: Iterable[str], scores: dict[str, float]) -> None:
    """Raise the score of each seed token above those of its other spellings."""
    lengths = {len(token) for token in scores}
    for seed in sorted(seeds, key=len):
        best = [0.0]
        for end in range(1, len(seed) + 1):
            lasts = (seed[end - length : end] for length in lengths if length <= end)
            best.append(max(best[-len(last)] + scores[last] for last in lasts if last in scores))
        scores[seed] = best[-1] + STEP


ALGORITHM = Algorithm(
    learn,
    ("byte_level", "byte_fallback", "max_alphabet", "max_token_length"),
    unk_token="<unk>",
    byte_fallback=True,
)
