"""Unigram (Kudo 2018): start from many substrings, and prune those that the text needs least.

`seeds` finds the substrings, and `lattice` estimates how often each would be used. `shrinking`
prunes by those estimates. This module adds the tokens that must be kept, and makes the model.
"""

from collections.abc import Iterable

from tokenry.errors import ArgumentError, Option
from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.spec.models import Unigram
from tokenry.training.alphabet import alphabet, spell, unspell
from tokenry.training.counting.counter import count_characters
from tokenry.training.interface import Algorithm, Training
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


def learn(training: Training) -> Unigram:
    """The Unigram model of the counted pieces."""
    settings, given = training.settings, [str(token) for token in training.blank.model.tokens]
    seeds = _seed_tokens(training)
    kept = list(dict.fromkeys([*_letters(training, given, seeds), *seeds]))
    bytes_ = BYTE_ALPHABET if settings.byte_level else ""
    fixed = {*given, *bytes_, *(_spelled(training, text) for text in kept)}
    size = training.size(len(fixed))
    barred = filter(None, (_text(training, token) for token in given))
    shrinker = Shrinker(_lattice(training, size), size - len(fixed), kept, [*barred], bool(bytes_))
    learned = {
        _spelled(training, text): score for text, score in shrinker.learn(training.progress.learned)
    }

    scores = {token: round(score / STEP) * STEP for token, score in learned.items()}
    lowest = min([*scores.values(), -1.0])
    scores = dict.fromkeys(fixed, lowest) | scores
    _keep_whole((_spelled(training, seed) for seed in seeds), scores)
    # Text such as "<unk>" or "<0x41>" must cost less letter by letter than as that token.
    never = lowest * max(map(len, given), default=0) - 1
    tokens = given + sorted(scores.keys() - given, key=lambda token: (-scores[token], token))
    scores |= {token: never for token in given if len(token) > 1}
    return Unigram(
        tuple(tokens),
        training.blank.model.unk_id,
        tuple(scores[token] for token in tokens),
        unk_score=min(scores.values()) - UNKNOWN_PENALTY,
        byte_fallback=bool(settings.byte_fallback),
    )


def _spelled(training: Training, text: str) -> str:
    """A text as the vocabulary spells it."""
    return spell(text.encode()) if training.settings.byte_level else text


def _text(training: Training, token: str) -> str:
    """The text that a token of the vocabulary stands for."""
    return (
        (unspell(token) or b"").decode(errors="replace") if training.settings.byte_level else token
    )


def _seed_tokens(training: Training) -> list[str]:
    seeds, limit = training.seeds(), training.settings.max_token_length
    for seed in seeds:
        if limit and len(_spelled(training, seed)) > limit:
            raise ArgumentError(
                f"the seed token {seed!r:.80} is longer than ", Option("max_token_length")
            )
    return seeds


def _letters(training: Training, given: list[str], seeds: list[str]) -> Iterable[str]:
    """The letters that must be tokens. Any other can be spelled as its bytes."""
    if training.settings.byte_level:
        return map(chr, range(0x80))
    if not training.settings.byte_fallback:
        return (letter for letter in alphabet(training) if letter != NUL)
    # "▁" must be a token, since the decoder replaces it before it turns bytes into letters.
    marks = "▁" * ("▁" in count_characters(training.pieces)[0])
    return sorted({*marks}.union(*given, *seeds))


def _lattice(training: Training, size: int) -> Lattice:
    """The lattice of the seed vocabulary, for a model that will have `size` tokens."""
    settings = training.settings
    barred = set() if settings.byte_level else {NUL}
    if settings.max_alphabet:
        barred |= count_characters(training.pieces)[0].keys() - alphabet(training)
    length = min(settings.max_token_length or DEFAULT_LENGTH, MAX_LENGTH)
    max_size = (settings.byte_level and settings.max_token_length) or 4 * length
    least = max(settings.min_frequency, 2)
    limit = max(SEEDS_PER_TOKEN * size, 50_000)
    return Lattice(Seeds(training.pieces, "".join(barred), limit, least, length, max_size))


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
