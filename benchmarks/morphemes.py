"""The table of morphemes: Tamil lemmas, and English boundaries beside BPE and Morfessor."""

import lzma
import random
import time
from itertools import accumulate

import tokenry
from benchmarks.corpora import DATA, files
from tokenry.text.morphology import analyser

COLUMNS = ["%", "words", "words/s"]
ROWS = [("morphemes", "ta", "lemmas"), ("morphemes", "en", "boundary-F1")]
BPE_SIZES = [1000, 2000, 4000, 8000, 16000]


def rows(words):
    return [row for row in ROWS if words <= set(row)]


def read_lines(name, data):
    path = files(f"gold/{name}*", data)[0]
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def tamil_words(unseen, data=DATA):
    """The form and lemma of nouns, pronouns and verbs. Every third sentence was kept unseen."""
    sentences = "\n".join(read_lines("ta_mwtt-half-dev.conllu", data)).strip().split("\n\n")
    chosen = [lines for number, lines in enumerate(sentences) if (number % 3 == 2) == unseen]
    words = [line.split("\t") for lines in chosen for line in lines.split("\n") if line[0] != "#"]
    return [(form, lemma) for _, form, lemma, tag, *_ in words if tag in ("NOUN", "PRON", "VERB")]


def english_words(odd, data=DATA):
    """Each word and its morphemes. The tables and the peers are built on the odd lines."""
    lines = read_lines("sigmorphon2022-eng.word.dev.tsv", data)[0 if odd else 1 :: 2]
    return [(word, parts.split(" @@")) for word, parts, _ in (line.split("\t") for line in lines)]


def lemmas(data=DATA):
    words, seen = tamil_words(True, data), {lemma for _, lemma in tamil_words(False, data)}
    grammar = analyser("ta").grammar
    parts = {
        "all": words,
        "not in tuning": [pair for pair in words if pair[1] not in seen],
        "in no list": [pair for pair in words if grammar.read(pair[1])[0] not in grammar.roots],
    }
    results = {
        name: [percent(tokenry.morphemes(w, "ta")[0].text == lemma for w, lemma in some), len(some)]
        for name, some in parts.items()
    }
    return results | {"left whole": [percent(word == lemma for word, lemma in words), len(words)]}


def percent(outcomes):
    outcomes = list(outcomes)
    return 100 * sum(outcomes) / len(outcomes)


def f1(pairs):
    """The percentage over pairs of sets: the right boundaries, and those that were found."""
    pairs = list(pairs)
    return 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def edges(parts):
    return set(accumulate(map(len, parts[:-1])))


def boundary_f1(words, cuts):
    """The F1, the number of words and the rate, where the morphemes join up to the word."""
    words = [(word, parts) for word, parts in words if "".join(parts) == word]
    start = time.perf_counter()
    pairs = [(edges(parts), cuts(word)) for word, parts in words]
    return [f1(pairs), len(words), len(words) / (time.perf_counter() - start)]


def starts(split):
    return lambda word: {part.start for part in split(word)} - {0}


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
