"""The units that need no vocabulary: words, sentences, graphemes, n-grams and morphemes."""

import re
import subprocess
import sys
from collections import Counter, deque
from functools import partial
from importlib import import_module
from itertools import pairwise

from benchmarks.jobs import sentences, words
from benchmarks.width import Job, each

PATTERN = r"\w+(?:[-']\w+)*|\$?\d+(?:\.\d+)?|[^\w\s]"
BOUNDED = r"\b\w\w+\b"
EXPRESSIONS = ["of the", "as well as", "New York", "in order to", "for example"]
UNSPACED = "It’s 天气很好。 雨が降った。 ฉันรักแมว"  # loads what is loaded on first use


def tokenry():
    return import_module("tokenry")


def ours(name, **options):
    def load():
        function = partial(getattr(tokenry(), name), **options)
        function(UNSPACED)
        return function

    return each(load)


def our_splitter(**options):
    def load():
        split = tokenry().WordSplitter(**options).words
        split(UNSPACED)
        return split

    return each(load)


def theirs(module, language, *names):
    def load(name):
        split = module.SPLITTERS[name](language)
        split(UNSPACED)
        return split

    return {name: each(partial(load, name)) for name in names}


def with_nltk(make):
    return {"nltk": each(lambda: make(import_module("nltk")))}


def on_tokens(load):
    """An entry that calls what `load` returns on each document's list of words."""

    def entry(documents):
        call, lists = load(), [document.split() for document in documents]
        return lambda: sum(len(call(tokens)) for tokens in lists)

    return entry


def on_words(load):
    """An entry that calls what `load` returns on each word, a frequent one many times."""

    def entry(documents):
        found = re.findall(r"[\w\u0b80-\u0bff]+", " ".join(documents))
        call = load(found)
        call("warming")
        return lambda: deque(map(call, found), 0)

    return entry


def first_call(*statements):
    """Entries that start Python and run a statement, with the first document as `text`."""

    def entry(statement, documents):
        command = [sys.executable, "-c", f"import sys; text = sys.argv[1]; {statement}"]
        return partial(subprocess.run, [*command, documents[0][:1000]], check=True)

    first, *others = (partial(entry, statement) for statement in statements)
    return first, dict(zip(statements[1:], others, strict=True))


def icu_spans(kind, language="en"):
    """In UTF-16 units, and with the spaces."""

    def load():
        import icu

        breaker = getattr(icu.BreakIterator, f"create{kind}Instance")(icu.Locale(language))
        return lambda text: breaker.setText(text) or list(pairwise([0, *breaker]))

    return {"icu": each(load)}


def morfessor(found):
    """Trained on the most frequent words, which is quick and makes it no slower."""
    import morfessor

    morfessor.utils.show_progress_bar = False
    model = morfessor.BaselineModel()
    model.load_data([(1, word) for word, _ in Counter(found).most_common(300)])
    model.train_batch()
    return model.viterbi_segment


def morphemes(name, language):
    def load(_):
        return partial(getattr(tokenry(), name), language=language)

    return on_words(load)


def nltk_multiwords(nltk):
    merge = nltk.MWETokenizer([expression.split() for expression in EXPRESSIONS], " ").tokenize
    split = words.blingfire("en")
    return lambda text: merge(split(text).split())


def nltk_trigrams():
    from nltk import ngrams

    return lambda tokens: list(ngrams(tokens, 3))


def our_collocations():
    from tokenry import collocations

    return lambda tokens: collocations([tokens])


def nltk_collocations():
    import nltk

    def collocations(tokens):
        finder = nltk.BigramCollocationFinder.from_words(tokens)
        finder.apply_freq_filter(3)
        return finder.score_ngrams(nltk.BigramAssocMeasures.likelihood_ratio)

    return collocations


def conllu_texts(documents):
    from tokenry import sentences, word_spans
    from tokenry.text import conllu

    found = (sentence for text in documents for sentence in sentences(text))
    return (conllu.write(text, word_spans(text), n) for n, text in enumerate(found))


def conllu_writer(documents):
    list(conllu_texts([UNSPACED]))
    return lambda: list(conllu_texts(documents))


def conllu_reader(documents):
    from tokenry.text import conllu

    lines = "".join(conllu_texts(documents)).split("\n")
    return lambda: list(conllu.parse(lines))


SPACED = theirs(words, "en", "blingfire", "icu")
SPLIT = {"str.split": each(lambda: str.split)}
CLUSTERS = {"regex": each(lambda: import_module("regex").compile(r"\X").findall)}
MORFESSOR = {"morfessor": on_words(morfessor)}
ICU = "import icu; b = icu.BreakIterator.createWordInstance(icu.Locale()); b.setText(text); [*b]"

JOBS = [
    *(
        Job(f"words {style}", ours("words", style=style), SPACED, megabytes=2)
        for style in ["ud", "treebank", "social", "speech", "unicode"]
    ),
    Job("words whitespace", ours("words", style="whitespace"), SPLIT, megabytes=2),
    Job("words code", ours("words"), SPACED, "code"),
    Job("words indic", ours("words", language="hi"), SPACED, "indic"),
    # blingfire does not divide the scripts that have no spaces.
    Job("words multilingual", ours("words"), theirs(words, "en", "icu"), "multilingual"),
    Job("words chinese", ours("words"), theirs(words, "zh", "jieba", "icu"), "chinese", 0.5),
    Job("word_spans ud", ours("word_spans"), icu_spans("Word")),
    Job("word_spans chinese", ours("word_spans"), icu_spans("Word", "zh"), "chinese", 0.5),
    Job("word_tokens ud", ours("word_tokens"), {}),
    Job("word_tokens treebank", ours("word_tokens", style="treebank"), {}),
    Job(
        "words pattern",
        ours("words", pattern=PATTERN),
        {"re": each(lambda: re.compile(PATTERN).findall)},
    ),
    Job(
        "words backtracking",
        ours("words", pattern=BOUNDED),
        {"re": each(lambda: re.compile(BOUNDED).findall)},
    ),
    Job(
        "words multiwords",
        our_splitter(multiwords=EXPRESSIONS),
        with_nltk(nltk_multiwords),
    ),
    Job("words dictionary", our_splitter(dictionary=EXPRESSIONS), {}),
    *(
        Job(
            f"sentences {corpus}",
            ours("sentences"),
            theirs(sentences, language, "sentencex", "blingfire"),
            corpus,
            3,
        )
        for corpus, language in {"english": "en", "code": "en", "chinese": "zh"}.items()
    ),
    Job("sentence_spans", ours("sentence_spans"), icu_spans("Sentence"), megabytes=3),
    Job("graphemes english", ours("graphemes"), CLUSTERS),
    Job("graphemes indic", ours("graphemes", language="ta"), CLUSTERS, "indic"),
    Job("grapheme_spans", ours("grapheme_spans"), icu_spans("Character"), megabytes=0.3),
    Job(
        "ngrams words",
        on_tokens(lambda: partial(tokenry().ngrams, n=3)),
        {"nltk": on_tokens(nltk_trigrams)},
    ),
    Job(
        "ngrams characters",
        ours("ngrams", n=3),
        with_nltk(lambda nltk: lambda text: list(map("".join, nltk.ngrams(text, 3)))),
        megabytes=0.3,
    ),
    Job(
        "collocations",
        on_tokens(our_collocations),
        {"nltk": on_tokens(nltk_collocations)},
        megabytes=0.3,
    ),
    Job("morphemes english", morphemes("morphemes", "en"), MORFESSOR, megabytes=0.05),
    Job("morphemes indic", morphemes("morphemes", "ta"), MORFESSOR, "indic", 0.05),
    Job("lemmatize english", morphemes("lemmatize", "en"), MORFESSOR, megabytes=0.05),
    Job("conllu write", conllu_writer, {}, megabytes=0.2),
    Job("conllu read", conllu_reader, {}, megabytes=0.1),
    Job(
        "first words english",
        *first_call(
            "import tokenry; tokenry.words(text)",
            "import blingfire; blingfire.text_to_words(text)",
            ICU,
        ),
    ),
    Job(
        "first words chinese",
        *first_call(
            "import tokenry; tokenry.words(text)",
            "import jieba; jieba.setLogLevel(40); jieba.lcut(text)",
            ICU,
        ),
        "chinese",
    ),
    Job(
        "first sentences",
        *first_call(
            "import tokenry; tokenry.sentences(text)",
            "import sentencex; sentencex.segment('en', text)",
        ),
    ),
    Job(
        "first graphemes",
        *first_call(
            "import tokenry; tokenry.graphemes(text)", r"import regex; regex.findall(r'\X', text)"
        ),
    ),
    Job("first morphemes", *first_call("import tokenry; tokenry.morphemes(text[:20])")),
]
