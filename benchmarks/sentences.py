"""The table of sentences: span F1 on held-out text, and speed on one core, beside the peers."""

import tokenry
from benchmarks.jobs.sentences import SPLITTERS
from benchmarks.measure import OURS
from benchmarks.words import COLUMNS as COLUMNS
from benchmarks.words import CORPORA, speed
from benchmarks.words import describe as describe
from tests.fixtures import treebanks

ROWS = [
    # Thai marks no ends of sentences.
    *(("sentences", language, "accuracy") for language in treebanks.TREEBANKS if language != "th"),
    *(("sentences", language, "documents") for language in CORPORA),
    ("sentences", "en", "lines"),
]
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
    return speed("sentences", TIMED, language, what, options)
