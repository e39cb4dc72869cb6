"""WordPiece: the tokens that merging makes, by frequency or by likelihood, without the merges."""

from tokenry.spec.models import BPE, WordPiece
from tokenry.training.alphabet import alphabet
from tokenry.training.bpe import MERGE_OPTIONS
from tokenry.training.job import Algorithm, Job
from tokenry.training.merger import Merger


def learn(job: Job) -> WordPiece:
    given, prefix = job.blank.model, job.settings.prefix
    tokens = dict.fromkeys([*given.tokens, *alphabet(job, prefix)])
    seeds = [seed for seed in job.seeds() if seed not in tokens]
    merger = Merger(BPE(tuple(tokens), given.unk_id, prefix=prefix), job, owed=seeds)
    merger.learn(job.pieces)
    return WordPiece((*merger.tokens, *merger.owed), given.unk_id, prefix)


ALGORITHM = Algorithm(learn, (*MERGE_OPTIONS, "prefix", "score"), split="bert", unk_token="[UNK]")
