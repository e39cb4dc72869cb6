"""Tamil lemmas, and English boundaries of morphemes beside BPE and Morfessor."""

import random

import tokenry
from benchmarks.splitters import morfessor_model
from benchmarks.tables import print_heading, print_row
from tests.fixtures.morphemes import boundary_f1, edges, english_words, lemmas, starts

BPE_SIZES = [1000, 2000, 4000, 8000, 16000]


def morfessor_cuts(words, analyses=None):
    random.seed(0)
    model = morfessor_model(words, analyses)
    return lambda word: edges(model.viterbi_segment(word)[0])


def boundaries():
    """Return each method's F1 and its number of words. BPE gets its best size."""
    taught, unseen = english_words(odd=True), english_words(odd=False)
    counts = dict.fromkeys((word for word, _ in taught), 1)
    models = [tokenry.train(counts, vocab_size=size) for size in BPE_SIZES]
    analyses = {word: [parts] for word, parts in taught if "".join(parts) == word}
    return {
        "tokenry": boundary_f1(unseen, starts(tokenry.morphemes)),
        "bpe": max(boundary_f1(unseen, starts(model.tokenize)) for model in models),
        "morfessor": boundary_f1(unseen, morfessor_cuts(counts)),
        "morfessor supervised": boundary_f1(unseen, morfessor_cuts(counts, analyses)),
    }


if __name__ == "__main__":
    for title, scores in {"Tamil lemmas": lemmas, "English boundary F1": boundaries}.items():
        print_heading([title, "%", "Words"])
        for name, (score, words) in scores().items():
            print_row([name, f"{score:.1f}", words])
