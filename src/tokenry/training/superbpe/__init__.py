"""SuperBPE (Liu et al. 2025): BPE within words, and then a second stage across spaces.

The source is counted once, in phrases. The words of the first stage are cut from those.
"""

from msgspec.structs import replace

from tokenry.errors import ArgumentError
from tokenry.spec import Spec
from tokenry.spec.models import BPE
from tokenry.training import bpe, stages
from tokenry.training.counting.counter import Counter
from tokenry.training.interface import Algorithm, Job

# Words and signs with single spaces between them. Digits and line ends still end a piece.
PHRASES = r" ?[^\s\p{N}]+(?: [^\s\p{N}]+)*[\r\n]*|\p{N}{1,3}|\s*[\r\n]+|\s+(?!\S)|\s+"
MAX_WORDS = 4  # in a token, as in the paper: longer ones are mostly boilerplate
FIRST_STAGE = 0.7  # its share of the merges


def learn(job: Job) -> BPE:
    split = str(job.settings.split)
    if split in (*stages.DROPS_SPACES, "sentencepiece"):
        raise ArgumentError(f"superbpe merges across spaces, which the split {split} does not keep")
    words = Counter(Spec(job.blank.model, splitters=stages.make_splitters(split, False)))
    first = replace(job, pieces=words.split(job.pieces))
    merger = bpe.begin(first)
    least = len(merger.tokens)
    transition = job.settings.transition or least + int(FIRST_STAGE * (merger.size - least))
    if not least <= transition <= merger.size:
        raise ArgumentError(f"transition must be from {least} to {merger.size}, not {transition}")
    merger.learn(first.pieces, size=transition)
    merger.rules.append(lambda text: len(text.split()) > MAX_WORDS)
    merger.learn(job.pieces)
    return merger.model()


ALGORITHM = Algorithm(learn, (*bpe.BPE_OPTIONS, "transition"), final_split=PHRASES)
