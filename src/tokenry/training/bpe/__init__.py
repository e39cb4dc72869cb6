"""Byte-pair encoding (Sennrich et al. 2016), after the merges that must rank first."""

from msgspec.structs import replace

from tokenry.errors import ArgumentError
from tokenry.spec.models import BPE
from tokenry.training.alphabet import alphabet, missing_symbols
from tokenry.training.bpe.learner import Merger
from tokenry.training.bpe.morphemes import learn_morphemes
from tokenry.training.counting.counter import count_graphemes
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.interface import Algorithm, Job

MERGE_OPTIONS = ("max_alphabet", "max_token_length", "merges", "ties")
BPE_OPTIONS = (
    *MERGE_OPTIONS,
    "byte_level",
    "byte_fallback",
    "respect_characters",
    "keep_graphemes",
)


def learn(job: Job) -> BPE:
    merger = begin(job)
    if job.settings.morphemes:
        learn_morphemes(merger, job.pieces, job.settings.morphemes)
    merger.learn(job.pieces)
    return merger.model()


def begin(job: Job) -> Merger:
    """The alphabet, with the merges that build graphemes and seed tokens."""
    given, suffix = job.blank.model, job.settings.end_of_word or ""
    if isinstance(given, BPE):
        start = replace(given, tokens=(*given.tokens, *missing_symbols(job, given)))
    else:
        tokens = tuple(dict.fromkeys([*given.tokens, *alphabet(job, suffix=suffix)]))
        start = BPE(
            tokens, given.unk_id, suffix=suffix, byte_fallback=bool(job.settings.byte_fallback)
        )
    merger = Merger(start, job)
    if job.settings.keep_graphemes or job.settings.morphemes:
        _build_graphemes(merger, job)
    if job.settings.seed_tokens:
        _build_seeds(merger, job)
    return merger


def _build_graphemes(merger: Merger, job: Job) -> None:
    """They get at most half of the merges. One that is made later could be cut, so none is."""
    settings = job.settings
    option = "morphemes" if settings.morphemes else "keep_graphemes"
    if settings.end_of_word or not settings.respect_characters or isinstance(job.blank.model, BPE):
        raise ArgumentError(
            f"{option} needs respect_characters, and cannot be combined with end_of_word or extend"
        )
    if len(job.counter.split(PieceCounts([("மி", 1)]))) > 1:
        raise ArgumentError(
            f"{option} needs a split that keeps marks with their letters, such as the"
            " default or o200k"
        )
    graphemes = count_graphemes(job.pieces)
    merger.learn(graphemes, size=(len(merger.tokens) + merger.size + 1) // 2)
    merger.rules.append({text.encode() for text, _ in graphemes.items()}.__contains__)


def _build_seeds(merger: Merger, job: Job) -> None:
    """A seed that the split marks as a word's start is also a token without the mark."""
    seeds = job.seeds()
    given = set(job.settings.seed_tokens)
    bare = [seed[1:] for seed in seeds if seed[1:] in given]
    rules, merger.rules = merger.rules, []
    for texts in bare, seeds:
        table = PieceCounts((text, 1) for text in texts)
        merger.learn(table, least=1)
    merger.rules = rules
    if missing := merger.rank_pairs(table).counts.length - len(seeds):
        room = len(merger.tokens) + missing
        raise ArgumentError(
            f"the seed tokens may need a vocab_size of {room}"
            if len(merger.tokens) == merger.size
            else "a seed token is longer than max_token_length, or no merge can make it"
        )


ALGORITHM = Algorithm(learn, (*BPE_OPTIONS, "end_of_word", "extend", "morphemes"))
