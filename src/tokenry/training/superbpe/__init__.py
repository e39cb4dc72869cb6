"""SuperBPE (Liu et al. 2025): BPE within words, and then a second stage across spaces.

The source is counted once, in phrases. The words of the first stage are cut from those.
"""

from msgspec.structs import replace

from tokenry.errors import ArgumentError, Option
from tokenry.spec import Spec
from tokenry.spec.models import BPE
from tokenry.training import bpe, stages
from tokenry.training.counting.counter import Counter
from tokenry.training.interface import Algorithm, Training

# Words and signs with single spaces between them. Digits and line ends still end a piece.
PHRASES = r" ?[^\s\p{N}]+(?: [^\s\p{N}]+)*[\r\n]*|\p{N}{1,3}|\s*[\r\n]+|\s+(?!\S)|\s+"
MAX_WORDS = 4  # in a token, as in the paper: longer ones are mostly boilerplate
FIRST_STAGE = 0.7  # its share of the merges


def learn(training: Training) -> BPE:
    """A BPE model whose merges stay within words up to the transition, and then cross spaces."""
    split = str(training.settings.split)
    if split in (*stages.DROPS_SPACES, "sentencepiece"):
        raise ArgumentError(
            "superbpe merges across spaces, which ", Option("split", split), " does not keep"
        )
    words = Counter(Spec(training.blank.model, splitters=stages.make_splitters(split, False)))
    first = replace(training, pieces=words.split(training.pieces))
    learner = bpe.begin(first)
    least = len(learner.tokens)
    transition = training.settings.transition or least + int(FIRST_STAGE * (learner.size - least))
    if not least <= transition <= learner.size:
        raise ArgumentError(
            Option("transition"), f" must be from {least} to {learner.size}, not {transition}"
        )
    learner.learn(first.pieces, size=transition)
    learner.exclusions.append(lambda text: len(text.split()) > MAX_WORDS)
    learner.learn(training.pieces)
    return learner.model()


ALGORITHM = Algorithm(learn, (*bpe.BPE_OPTIONS, "transition"), final_split=PHRASES)
