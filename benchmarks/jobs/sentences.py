"""Split documents into sentences. benchmarks/sentences.py runs it, as its peers are its own."""

import zipfile
from collections import deque
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.jobs import WARM_UP, timed
from tests.fixtures.fetch import fetch

CELLS = []
PUNKT = {"de": "german", "es": "spanish", "fr": "french"}


def tokenry(language):
    from tokenry import sentences

    return lambda text: sentences(text, language)


def sentencex(language):
    from sentencex import segment

    return partial(segment, language)


def punkt(language):
    """With NLTK's published parameters: the English ones, for a language that has none."""
    from nltk import data
    from nltk.tokenize import PunktTokenizer

    with TemporaryDirectory() as folder, zipfile.ZipFile(fetch("punkt")) as archive:
        name = PUNKT.get(language, "english")
        members = [member for member in archive.namelist() if f"/{name}/" in member]
        archive.extractall(f"{folder}/tokenizers", members)
        data.path.append(folder)
        return PunktTokenizer(name).tokenize


def blingfire(language):
    from blingfire import text_to_sentences

    return lambda text: text_to_sentences(text).split("\n")


SPLITTERS = {make.__name__: make for make in (tokenry, sentencex, punkt, blingfire)}


def run(_, request):
    name, language, texts = request
    split = SPLITTERS[name](language)
    split(f"{WARM_UP} {WARM_UP}")
    return timed(deque, map(split, texts), 0)[0]
