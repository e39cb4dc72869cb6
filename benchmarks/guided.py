"""The table of guided vocabularies: Tamil that none has seen, under ours, plain BPE and o200k."""

import tokenry
from benchmarks.measure import files_of
from tests.fixtures import corpora
from tests.fixtures.guided import WORD, score

COLUMNS = ["tokens a word", "% letters cut", "seen, and cut", "analyser F1"]
ROWS = [("morphemes", "guided", str(size)) for size in (4000, 8000, 16000)]


def rows(words):
    return [row for row in ROWS if words <= set(row)]


def measure(_, __, size, options):
    texts = [text for text in corpora.documents("indic", None, options.data) if WORD.search(text)]
    unseen = corpora.files("parallel/flores/tam_Taml.txt", options.data)[0].read_text("utf-8")
    seen = set(tokenry.graphemes(" ".join(texts), "ta"))
    tokenizers = {
        "tokenry": tokenry.train(texts, vocab_size=int(size), morphemes="ta"),
        "plain": tokenry.train(texts, vocab_size=int(size)),
        "o200k": tokenry.load(files_of("o200k").json),
    }
    return {name: score(one, WORD.findall(unseen), seen) for name, one in tokenizers.items()}


def describe(name, results):
    tokens, cut, known, f1 = results[name]
    return [f"{tokens:.3f}", f"{cut:.2f}", str(known), f"{f1:.1f}"]
