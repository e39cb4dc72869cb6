"""The table of morphemes: Tamil lemmas, and English boundaries beside BPE and Morfessor."""

import random

import tokenry
from tests.fixtures.corpora import DATA
from tests.fixtures.morphemes import boundary_f1, edges, english_words, lemmas, starts

COLUMNS = ["%", "words", "words/s"]
ROWS = [("morphemes", "ta", "lemmas"), ("morphemes", "en", "boundary-F1")]
BPE_SIZES = [1000, 2000, 4000, 8000, 16000]


def rows(words):
    return [row for row in ROWS if words <= set(row)]


def boundaries(data=DATA):
    """BPE gets its best size. Morfessor runs on the words alone, and with their analyses too."""
    odd, even = english_words(True, data), english_words(False, data)
    counts = dict.fromkeys((word for word, _ in odd), 1)
    models = [tokenry.train(counts, vocab_size=size) for size in BPE_SIZES]
    results = {
        "tokenry": boundary_f1(even, starts(tokenry.morphemes)),
        "bpe": max(boundary_f1(even, starts(model.tokenize)) for model in models),
    }
    analyses = {word: [parts] for word, parts in odd if "".join(parts) == word}
    for name, given in ("morfessor", None), ("morfessor supervised", analyses):
        results[name] = boundary_f1(even, morfessor_cuts(counts, given))
    return results


def morfessor_cuts(counts, analyses):
    import morfessor

    random.seed(0)
    morfessor.utils.show_progress_bar = False
    model = morfessor.BaselineModel()
    model.load_data([(count, word) for word, count in counts.items()])
    if analyses:
        model.set_annotations(analyses)
    model.train_batch()
    return lambda word: edges(model.viterbi_segment(word)[0])


def measure(_, language, what, options):
    return lemmas(options.data) if language == "ta" else boundaries(options.data)


def describe(name, results):
    score, words, *rate = results[name]
    return [f"{score:.1f}", str(words), f"{rate[0]:.0f}" if rate else ""]
