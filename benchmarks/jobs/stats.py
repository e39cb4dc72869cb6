"""Count a corpus's words by type. benchmarks/analysis.py makes the table."""

from benchmarks.jobs import WARM_UP, timed, words

CELLS = []


def tokenry():
    from tokenry import stats

    return lambda texts: stats(texts, "word")


def nltk():
    from nltk import FreqDist

    split = words.nltk("en")
    return lambda texts: FreqDist(word for text in texts for word in split(text)).most_common(10)


COUNTERS = {"tokenry": tokenry, "nltk": nltk}


def run(load, request):
    name, texts = request
    count = COUNTERS[name]()
    count([WARM_UP])
    return timed(count, texts)[0]
