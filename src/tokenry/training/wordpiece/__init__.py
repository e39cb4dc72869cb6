"""WordPiece: the tokens that merging makes, by frequency or by likelihood, without the merges."""

from tokenry.spec.models import BPE, WordPiece
from tokenry.training.alphabet import alphabet
from tokenry.training.bpe import MERGE_OPTIONS
from tokenry.training.bpe.learner import Merger
from tokenry.training.interface import Algorithm, Job

# A longer piece than a model's limit is unknown. BERT's is too short for a phrase of Thai.
USUAL_WORD, LONGEST_WORD = 100, 1000


def learn(job: Job) -> WordPiece:
    given, prefix = job.blank.model, job.settings.prefix
    tokens = dict.fromkeys([*given.tokens, *alphabet(job, prefix)])
    seeds = [seed for seed in job.seeds() if seed not in tokens]
    merger = Merger(BPE(tuple(tokens), given.unk_id, prefix=prefix), job, owed=seeds)
    merger.learn(job.pieces)
    longest = max(memoryview(job.pieces.rows()).cast("Q")[1::3])
    limit = min(max(longest, USUAL_WORD), LONGEST_WORD)
    return WordPiece((*merger.tokens, *merger.owed), given.unk_id, prefix, limit)


ALGORITHM = Algorithm(learn, (*MERGE_OPTIONS, "prefix", "score"), split="bert", unk_token="[UNK]")
