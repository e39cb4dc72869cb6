"""Statistics, comparisons and inspection, their reports, and the data of the viewer's views."""

from collections import Counter
from contextlib import suppress
from functools import partial

from benchmarks.jobs import stats, words
from benchmarks.width import Job, whole
from benchmarks.width.areas.training import alone, calling
from tests.fixtures.fetch import fetch


def blingfire():
    """A Counter over the fastest splitter of words among the peers."""
    split = words.blingfire("en")

    def count(texts):
        counts = Counter()
        for text in texts:
            counts.update(split(text).split(" "))
        return counts.most_common(10)

    return count


def counting(*arguments, **options):
    return calling(lambda tokenry: lambda texts: tokenry.stats(texts, *arguments, **options))


def tokens(tokenry):
    return partial(tokenry.stats, units=(), tokenizers=tokenry.load(fetch("gpt2")))


def compare(tokenry):
    return partial(tokenry.compare, [tokenry.load(fetch(name)) for name in ("gpt2", "bert")])


def choose(tokenry):
    return lambda texts: tokenry.choose([*texts, "A second document."], max_vocab=4000)


def inspect(tokenry):
    return lambda texts: tokenry.inspect("\n".join(texts))


def audit(documents):
    """Of a vocabulary that is learned from the documents."""
    import tokenry

    tokenry.audit(tokenry.train(["a"], merges=0))
    return partial(tokenry.audit, tokenry.train(documents, merges=5000))


def score(documents):
    import tokenry

    gold = [(text, tokenry.word_spans(text)) for text in documents]
    return partial(tokenry.valid_token_score, tokenry.load(fetch("gpt2")), gold)


def report(method):
    def entry(documents):
        import tokenry

        show = getattr(tokenry.stats(documents), method)
        show()  # imports what draws it
        return show

    return entry


def view(name):
    def make(tokenry):
        from tokenry.viewer.views import PageText, Views

        views = Views(tokenry.load(fetch("gpt2")))

        def show(texts):
            with suppress(tokenry.ArgumentError):  # the page shows it in place of the view
                return getattr(views, name)(PageText("\n".join(texts)))

        return show

    return calling(make)


JOBS = [
    Job(
        "stats word",
        whole(stats.tokenry),
        {"blingfire": whole(blingfire), "nltk": whole(stats.nltk)},
    ),
    alone("stats default", counting()),
    alone("stats grapheme", counting("grapheme")),
    alone("stats casefold", counting("word", casefold=True, punctuation=False)),
    alone("stats ngrams", counting((), ngrams=2)),
    alone("stats token", calling(tokens)),
    alone("compare", calling(compare), 0.2),
    alone("choose", calling(choose), 0.1),
    alone("datasheet", calling(lambda tokenry: tokenry.datasheet)),
    alone("inspect", calling(inspect), 1),
    alone("audit", audit),
    alone("valid_token_score", score, 0.1),
    *(alone(f"report {method}", report(method), 0.1) for method in ("__str__", "to_html")),
    *(alone(f"viewer {name}", view(name), 0.1) for name in ("tokens", "stages", "merges")),
]
