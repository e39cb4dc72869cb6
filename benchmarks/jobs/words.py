"""Split documents or lines into words. benchmarks/words.py runs it, as its peers are its own."""

import gc
from collections import deque

from benchmarks.jobs import WARM_UP, timed

CELLS = []


def tokenry(language):
    import tokenry

    return tokenry.WordSplitter(language).words


def nltk(language):
    """`word_tokenize`, with a Punkt that has learned no abbreviations, to need no download."""
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    sentences, words = PunktSentenceTokenizer().tokenize, NLTKWordTokenizer().tokenize
    return lambda text: [word for sentence in sentences(text) for word in words(sentence)]


def spacy(language):
    import spacy

    tokenizer = spacy.blank(language).tokenizer
    return lambda text: [token.text for token in tokenizer(text)]


def blingfire(language):
    """Its fastest form is one string, with spaces between the words."""
    import blingfire

    return blingfire.text_to_words


def icu(language):
    import icu

    breaker = icu.BreakIterator.createWordInstance(icu.Locale(language))

    def split(text):
        units = icu.UnicodeString(text)  # which the breaks index
        breaker.setText(units)
        ends = list(breaker)
        return [str(units[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    return split


def jieba(language):
    import jieba

    jieba.setLogLevel("ERROR")
    return jieba.lcut


SPLITTERS = {make.__name__: make for make in (tokenry, nltk, spacy, blingfire, icu, jieba)}


def run(load, request):
    import numpy

    name, language, texts = request
    split = SPLITTERS[name](language)
    split(WARM_UP + " It’s warm. 天气很好。")
    numpy.ones(500_000_000, numpy.uint8)  # as in `warmed`
    gc.collect()
    seconds, _ = timed(deque, map(split, texts), 0)
    return seconds
