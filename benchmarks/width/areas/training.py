"""Training with every algorithm, extending and pruning, and the entropy learner."""

import warnings
from functools import partial
from pathlib import Path

from benchmarks.jobs import WARM_UP
from benchmarks.jobs.train import GPT2, SIZE, TRAINERS
from benchmarks.width import Job, whole
from tests.fixtures.fetch import fetch

LARGE = 200_000  # tokens
STRATEGIES = {"branching": 0.1, "greedy": 0.1, "conquer": 0.1, "rollback": 0.5}  # megabytes


def from_file(algorithm, library, size):
    def entry(documents):
        warnings.simplefilter("ignore")  # a small input fills no vocabulary
        for name, texts in {"warm.txt": [WARM_UP], "corpus.txt": documents}.items():
            Path(name).write_text("\n".join(texts), encoding="utf-8")
        TRAINERS[algorithm][library](algorithm, "warm.txt", 300)()
        return TRAINERS[algorithm][library](algorithm, "corpus.txt", size)

    return entry


def beside_peers(algorithm, megabytes, size=SIZE):
    entries = {library: from_file(algorithm, library, size) for library in TRAINERS[algorithm]}
    name = f"train {algorithm} {'large' if size == LARGE else 'file'}"
    return Job(name, entries.pop("tokenry"), entries, megabytes=megabytes, cores=2)


def calling(make):
    """An entry that calls what `make(tokenry)` returns on all the documents."""

    def load():
        import tokenry

        warnings.simplefilter("ignore")
        return make(tokenry)

    return whole(load)


def training(*arguments, **options):
    return calling(lambda tokenry: lambda texts: tokenry.train(texts, *arguments, **options))


def rustbpe():
    from rustbpe import Tokenizer

    return lambda texts: Tokenizer().train_from_iterator(iter(texts), SIZE, pattern=GPT2)


def words():
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.WordLevel())
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(vocab_size=SIZE, show_progress=False)
    return lambda texts: tokenizer.train_from_iterator(texts, trainer)


def parity(tokenry):
    def train(texts):
        sources = {"even": texts[::2], "odd": texts[1::2] or texts}
        parallel = {name: [texts[0][:10_000]] for name, texts in sources.items()}
        return tokenry.train(sources, "parity", parallel=parallel)

    return train


def extend(tokenry):
    return partial(tokenry.train, extend=tokenry.load(fetch("gpt2")), merges=5000)


def like(tokenry):
    return partial(tokenry.train, like=tokenry.load(fetch("bert")))


def prune(tokenry):
    return partial(tokenry.prune, tokenry.load(fetch("gpt2")), 10_000)


def online(tokenry):
    """A line a call, and then a save and a load."""

    def learn(texts):
        learner = tokenry.EntropyLearner()
        for text in texts:
            learner.observe([text])
        learner.save("learner", force=True)
        return tokenry.EntropyLearner.load("learner")

    return learn


def alone(name, entry, megabytes=0.5, corpus="english"):
    return Job(name, entry, {}, corpus, megabytes)


JOBS = [
    beside_peers("bpe", 1),
    beside_peers("bpe", 2, LARGE),
    beside_peers("wordpiece", 1),
    beside_peers("unigram", 0.2),
    beside_peers("unigram", 0.5, LARGE),
    Job("train bpe strings", training(split="gpt2"), {"rustbpe": whole(rustbpe)}, cores=2),
    Job("train word", training("word"), {"tokenizers": whole(words)}, cores=2),
    alone("train char", training("char")),
    alone("train likelihood", training("wordpiece", score="likelihood"), 0.2),
    alone("train first-seen", training(ties="first-seen")),
    alone("train graphemes", training(keep_graphemes=True), 0.2, "indic"),
    alone("train morphemes", training(morphemes="en"), 0.1),
    alone("train superbpe", training("superbpe"), 0.2),
    alone("train parity", calling(parity)),
    alone("train extend", calling(extend)),
    alone("train like", calling(like)),
    alone("prune", calling(prune)),
    *(
        alone(f"train entropy {strategy}", training("entropy", strategy=strategy), megabytes)
        for strategy, megabytes in STRATEGIES.items()
    ),
    alone("observe", calling(online), 0.1),
]
