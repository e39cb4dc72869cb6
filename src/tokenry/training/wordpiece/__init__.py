"""Learns WordPiece: merges pairs as BPE does, and keeps the tokens without the merges."""

from tokenry.spec.models import BPE, WordPiece
from tokenry.training.alphabet import alphabet
from tokenry.training.bpe import MERGE_OPTIONS
from tokenry.training.bpe.learner import MergeLearner
from tokenry.training.interface import Algorithm, Training

# A piece that is longer than the model's limit is unknown. BERT's limit is too short for a phrase
# of Thai, so the limit is that of the longest piece seen, within these bounds.
USUAL_WORD, LONGEST_WORD = 100, 1000


def learn(training: Training) -> WordPiece:
    """The WordPiece model of the counted pieces."""
    given, prefix = training.blank.model, training.settings.prefix
    tokens = dict.fromkeys([*given.tokens, *alphabet(training, prefix)])
    seeds = [seed for seed in training.seeds() if seed not in tokens]
    learner = MergeLearner(
        BPE(tuple(tokens), given.unk_id, prefix=prefix), training, required=seeds
    )
    learner.learn(training.pieces)
    limit = min(max(training.pieces.longest(), USUAL_WORD), LONGEST_WORD)
    return WordPiece((*learner.tokens, *learner.required), given.unk_id, prefix, limit)


ALGORITHM = Algorithm(learn, (*MERGE_OPTIONS, "prefix", "score"), split="bert", unk_token="[UNK]")
