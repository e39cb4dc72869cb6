"""Training with every algorithm, extending and pruning, and the entropy learner."""

from functools import partial

import tokenry
from benchmarks.checks import same_as, same_letters, whole
from benchmarks.job import Job, sample
from benchmarks.trainers import TRAINERS, words_with_tokenizers

SIZE, LARGE, ALL_WORDS = 32_000, 200_000, 1_000_000  # tokens
MOST_EXTRA_TOKENS = 0.05  # on unseen text, as a share of those that the reference trainer needs
# For each algorithm, its peers. The last is the reference.
PEERS = {
    "bpe": ["gigabpe", "gigatoken", "rustbpe", "tokenizers"],
    "wordpiece": ["tokenizers"],
    "unigram": ["tokenizers", "sentencepiece"],
}
STRATEGIES = ["branching", "greedy", "conquer", "rollback"]


def file_and_unseen_lines(case):
    """Write the texts as a file. The unseen text is in lines, as SentencePiece knows no others."""
    path = case.folder / "corpus.txt"
    path.write_text("\n".join(case.texts), encoding="utf-8")
    return str(path), [line for text in case.unseen() for line in text.split("\n") if line]


def from_file(algorithm, size, run):
    """Train from a file, and return how many tokens the unseen text then takes."""
    path, unseen = run.input
    count = run.time(TRAINERS[run.library], algorithm, path, size)
    tokens = count(unseen)
    run.notes["bytes a token"] = len("".join(unseen).encode()) / tokens
    return tokens


def beside_peers(algorithm, corpora, megabytes, size=SIZE):
    def is_about_as_short(case, tokens):
        return tokens <= (1 + MOST_EXTRA_TOKENS) * case.output_of(PEERS[algorithm][-1])

    return Job(
        f"train {algorithm}" if size == SIZE else f"train_large {algorithm}",
        partial(from_file, algorithm, size),
        whole(is_about_as_short),
        [f"{corpus} 2-cores" for corpus in corpora],
        PEERS[algorithm],
        megabytes,
        file_and_unseen_lines,
    )


def round_trips(tokenizer, texts):
    return [tokenizer.decode(tokenizer.encode(text)) for text in sample(texts)]


def alone(name, make, megabytes=0.5, cell="english"):
    """Return a job that times `make(run)`. The tokenizer made has to give the letters back."""

    def function(run):
        if run.files:
            run.load()  # before the clock starts
        return round_trips(run.time(make, run), run.input)

    return Job(name, function, same_letters, [cell], megabytes=megabytes)


def training(*arguments, **options):
    return lambda run: tokenry.train(run.input, *arguments, **options)


def words(run):
    """Learn every word of the texts, and return the ids that a sample of them then takes."""
    if run.is_ours:
        tokenizer = run.time(tokenry.train, run.input, "word", ALL_WORDS)
        return list(map(tokenizer.encode, sample(run.input)))
    tokenizer = run.time(words_with_tokenizers, run.input, ALL_WORDS)
    return [tokenizer.encode(text).ids for text in sample(run.input)]


def parity(run):
    sources = {"even": run.input[::2], "odd": run.input[1::2] or run.input}
    parallel = {name: [texts[0][:10_000]] for name, texts in sources.items()}
    return tokenry.train(sources, "parity", parallel=parallel)


def extend(run):
    return tokenry.train(run.input, extend=run.load().tokenizer, merges=5000)


def extend_for_a_script(run):
    return tokenry.train(run.input, extend=run.load().tokenizer, merges=4000, scripts=["Tamil"])


def like(run):
    return tokenry.train(run.input, like=run.load().tokenizer)


def prune(run):
    return tokenry.prune(run.load().tokenizer, 10_000, run.input)[0]


def observe(run):
    """Learn from a text a call, and then save and load the learner."""
    learner = tokenry.EntropyLearner()
    for text in run.input:
        learner.observe([text])
    learner.save("learner")
    return tokenry.EntropyLearner.load("learner").tokenizer()


def entropy_encode(strategy, run):
    """Encode with an entropy tokenizer that has learned from the unseen text."""
    texts, unseen = run.input
    tokenizer = tokenry.train(unseen, "entropy", strategy=strategy)
    return list(map(tokenizer.decode, sample(run.time(tokenizer.encode_batch, texts))))


JOBS = [
    beside_peers("bpe", ["english", "multilingual"], 32),
    beside_peers("wordpiece", ["english"], 32),
    beside_peers("unigram", ["english", "multilingual"], 8),
    beside_peers("bpe", ["english"], 8, LARGE),
    beside_peers("unigram", ["english"], 2, LARGE),
    alone("train_other strings", training(split="gpt2")),
    Job("train_other word", words, same_as("tokenizers"), peers=["tokenizers"], megabytes=0.5),
    alone("train_other char", training("char")),
    alone("train_other likelihood", training("wordpiece", score="likelihood"), 0.2),
    alone("train_other first-seen", training(ties="first-seen")),
    alone("train_other graphemes", training(keep_graphemes=True), 0.2, "indic"),
    alone("train_other morphemes", training(morphemes="en"), 0.1),
    alone("train_other superbpe", training("superbpe"), 0.2),
    alone("train_other parity", parity),
    alone("train_other extend", extend, cell="gpt2"),
    alone("train_other extend scripts", extend_for_a_script, 2, "gpt2 indic"),
    alone("train_other like", like, cell="bert"),
    alone("prune", prune, cell="gpt2"),
    *(alone(f"entropy learn {name}", training("entropy", strategy=name), 1) for name in STRATEGIES),
    alone("entropy observe", observe, 0.1),
    *(
        Job(
            f"entropy encode {name}",
            partial(entropy_encode, name),
            same_letters,
            megabytes=4,
            prepare=lambda case: (case.texts, case.unseen()),
        )
        for name in STRATEGIES
    ),
]
