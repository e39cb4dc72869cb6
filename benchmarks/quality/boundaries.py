"""Span F1 of words and of sentences on held-out treebanks, beside the peers."""

from functools import partial

import tokenry
from benchmarks.splitters import SENTENCES, WORDS
from benchmarks.tables import print_heading, print_row
from tests.fixtures import treebanks

PEERS = ["nltk", "spacy", "blingfire", "icu"]
# For these languages, the others do nothing or need a dictionary that is installed apart.
OWN_PEERS = {"zh": ["jieba", "icu"], "ja": ["icu"], "th": ["icu"], "ko": ["nltk", "icu"]}


def word_spans(name, language):
    """Return a function from a text to the spans of its words, by one library."""
    if name == "tokenry":
        return tokenry.WordSplitter(language).spans
    split = WORDS[name](language)

    def spans(text):
        pieces = split(text)
        if name == "nltk":  # which rewrites double quotes
            pieces = ['"' if p in ("``", "''") and p not in text else p for p in pieces]
        return treebanks.spans_of(text, pieces.split() if name == "blingfire" else pieces)

    return spans


def sentence_spans(name, language):
    """Return a function from a text to the spans of its sentences, by one library."""
    if name == "tokenry":
        return partial(tokenry.sentence_spans, language=language)
    split = SENTENCES[name](language)
    return lambda text: treebanks.spans_of(text, split(text))


def print_scores(unit, language, paragraphs, spans_by, peers):
    ours, *theirs = (
        f"{treebanks.f1(paragraphs, unit, spans_by(name, language)):.2f}"
        for name in ["tokenry", *peers]
    )
    print_row([unit, language, ours, ", ".join(map("{} {}".format, peers, theirs))])


if __name__ == "__main__":
    print_heading(["Unit", "Language", "Tokenry", "Peers"])
    for language in treebanks.TREEBANKS:
        peers = OWN_PEERS.get(language, PEERS)
        print_scores("words", language, treebanks.unseen_by_rules(language), word_spans, peers)
    for language in treebanks.WITH_SENTENCES:
        paragraphs = treebanks.held_out(language)
        print_scores("sentences", language, paragraphs, sentence_spans, SENTENCES)
