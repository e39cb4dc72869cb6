"""The table of words: span F1 in every language, and speed on one core, beside the peers."""

from statistics import median

import tokenry
from benchmarks.jobs.words import SPLITTERS
from benchmarks.measure import OURS, in_fresh_process
from tests.fixtures import corpora, treebanks

COLUMNS = ["span F1", "MB/s", "Tokenry's ratio"]
ROWS = [
    *(("words", language, "accuracy") for language in treebanks.TREEBANKS),
    ("words", "en", "documents"),
    ("words", "en", "lines"),
    ("words", "zh", "documents"),
]
CORPORA = {"en": "english", "zh": "chinese"}
MEGABYTES = 12
PART = {"nltk": 12, "spacy": 12, "jieba": 12, "icu": 6}  # the slow run on a part of the input
UNSPACED = {"zh": ["jieba", "icu"], "ja": ["icu"], "th": ["icu"]}  # and their peers
PEERS = ["nltk", "spacy", "blingfire", "icu"]


def rows(words):
    return [row for row in ROWS if words <= set(row)]


def peer_spans(name, language):
    split = SPLITTERS[name](language)

    def spans(text):
        pieces = split(text)
        if name == "nltk":  # which rewrites double quotes
            pieces = ['"' if p in ("``", "''") and p not in text else p for p in pieces]
        return treebanks.spans_of(text, pieces.split() if name == "blingfire" else pieces)

    return spans


def accuracy(names, language, options):
    paragraphs = treebanks.unseen_by_rules(language, options.data)
    splits = {name: peer_spans(name, language) for name in names if name != OURS}
    splits = {OURS: tokenry.WordSplitter(language).spans} | splits
    return {name: [treebanks.f1(paragraphs, "words", splits[name]), None] for name in names}


def speed(job, names, language, unit, options):
    """Each library's median MB/s, in the form of a row. `job` is "words" or "sentences"."""
    texts = corpora.documents(CORPORA[language], options.megabytes or MEGABYTES, options.data)
    if unit == "lines":
        texts = [line for text in texts for line in text.split("\n") if line]
    rates = {name: [] for name in names}
    for _ in range(options.runs):
        for name in names:
            part = texts[: len(texts) // PART.get(name, 1) + 1]
            seconds = in_fresh_process(job, OURS, None, 1, (name, language, part))
            rates[name].append(sum(len(text.encode()) for text in part) / 1e6 / seconds)
    return {name: [None, median(rates[name])] for name in names}


def measure(_, language, what, options):
    """Each library's F1 and median MB/s, of which a row has one."""
    names = [OURS, *UNSPACED.get(language, PEERS)]
    if what == "accuracy":
        return accuracy(names, language, options)
    return speed("words", names, language, what, options)


def describe(name, results):
    f1, rate = results[name]
    if rate is None:
        return [f"{f1:.2f}", "", ""]
    return ["", f"{rate:.2f}", f"{results[OURS][1] / rate:.1f}" if name != OURS else ""]
