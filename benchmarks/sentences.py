"""The table of sentences: span F1 on held-out text, and speed on one core, beside the peers."""

from statistics import median

import tokenry
from benchmarks import corpora, treebanks
from benchmarks.jobs.sentences import SPLITTERS
from benchmarks.measure import OURS, in_fresh_process
from benchmarks.words import COLUMNS as COLUMNS
from benchmarks.words import describe as describe

CORPORA = {"en": "english", "zh": "chinese"}
ROWS = [
    # Thai marks no ends of sentences.
    *(("sentences", language, "accuracy") for language in treebanks.TREEBANKS if language != "th"),
    *(("sentences", language, "documents") for language in CORPORA),
    ("sentences", "en", "lines"),
]
MEGABYTES = 12
TIMED = [OURS, "sentencex"]


def rows(words):
    return [row for row in ROWS if words <= set(row)]


def accuracy(name, language, options):
    split = SPLITTERS[name](language)

    def spans(text):
        if name == OURS:
            return tokenry.sentence_spans(text, language)
        return treebanks.spans_of(text, split(text))

    return treebanks.f1(treebanks.held_out(language, options.data), "sentences", spans)


def measure(_, language, what, options):
    """Each library's F1 and median MB/s, of which a row has one."""
    if what == "accuracy":
        return {name: [accuracy(name, language, options), None] for name in SPLITTERS}
    texts = corpora.documents(CORPORA[language], options.megabytes or MEGABYTES, options.data)
    if what == "lines":
        texts = [line for text in texts for line in text.split("\n") if line]
    size = sum(len(text.encode()) for text in texts) / 1e6
    rounds = [
        [in_fresh_process("sentences", OURS, None, 1, (name, language, texts)) for name in TIMED]
        for _ in range(options.runs)
    ]
    seconds = zip(TIMED, zip(*rounds, strict=True), strict=True)
    return {name: [None, size / median(times)] for name, times in seconds}
