"""The peers for words and sentences. Each takes a language and returns a function of a text."""

import zipfile
from functools import partial
from itertools import pairwise
from tempfile import TemporaryDirectory

from tests.fixtures.fetch import fetch

PUNKT_NAMES = {"de": "german", "es": "spanish", "fr": "french"}


def nltk_words(language):
    """Split as `word_tokenize`, but with a Punkt that has learned nothing and needs no download."""
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    sentences, words = PunktSentenceTokenizer().tokenize, NLTKWordTokenizer().tokenize
    return lambda text: [word for sentence in sentences(text) for word in words(sentence)]


def spacy_words(language):
    import spacy

    tokenizer = spacy.blank(language).tokenizer
    return lambda text: [token.text for token in tokenizer(text)]


def blingfire_words(language):
    """Its fastest form is one string, with spaces between the words."""
    from blingfire import text_to_words

    return text_to_words


def icu_breaker(unit, language):
    """Return ICU's iterator over the breaks of the unit "Word", "Sentence" or "Character"."""
    import icu

    return getattr(icu.BreakIterator, f"create{unit}Instance")(icu.Locale(language))


def icu_pieces(unit, language):
    from icu import UnicodeString

    breaker = icu_breaker(unit, language)

    def split(text):
        units = UnicodeString(text)  # which the breaks index
        breaker.setText(units)
        return [str(units[start:end]) for start, end in pairwise([0, *breaker])]

    return split


def jieba_words(language):
    import jieba

    jieba.setLogLevel("ERROR")
    return jieba.lcut


def sentencex_sentences(language):
    from sentencex import segment

    return partial(segment, language)


def punkt_sentences(language):
    """Use NLTK's published parameters: the English ones, for a language that has none."""
    from nltk import data
    from nltk.tokenize import PunktTokenizer

    with TemporaryDirectory() as folder, zipfile.ZipFile(fetch("punkt")) as archive:
        name = PUNKT_NAMES.get(language, "english")
        members = [member for member in archive.namelist() if f"/{name}/" in member]
        archive.extractall(f"{folder}/tokenizers", members)
        data.path.append(folder)
        return PunktTokenizer(name).tokenize


def blingfire_sentences(language):
    from blingfire import text_to_sentences

    return lambda text: text_to_sentences(text).split("\n")


def morfessor_model(words, analyses=None):
    """Return Morfessor trained on some words, and on the morphemes of some if they are given."""
    import morfessor

    morfessor.utils.show_progress_bar = False
    model = morfessor.BaselineModel()
    model.load_data([(1, word) for word in words])
    if analyses:
        model.set_annotations(analyses)
    model.train_batch()
    return model


WORDS = {
    "blingfire": blingfire_words,
    "icu": partial(icu_pieces, "Word"),
    "nltk": nltk_words,
    "spacy": spacy_words,
    "jieba": jieba_words,
}
SENTENCES = {
    "sentencex": sentencex_sentences,
    "blingfire": blingfire_sentences,
    "icu": partial(icu_pieces, "Sentence"),
    "punkt": punkt_sentences,
}
