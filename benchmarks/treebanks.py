"""Span F1 against treebanks, from raw text, as in the CoNLL 2018 shared task.

English is scored by its own paragraphs, on syntactic words. The others are scored on surface
tokens, with 50 sentences joined as a paragraph: by a space, or by nothing in Chinese and Japanese.
"""

from benchmarks.corpora import DATA, files
from tokenry.text import conllu

# Under gold/ in the data folder, for each language.
TREEBANKS = {
    "en": "en_ewt-ud-dev",
    "de": "de_gsd-ud-dev",
    "es": "es_gsd-ud-dev",
    "fr": "fr_gsd-ud-dev",
    "hi": "hi_pud-half-dev",
    "ta": "ta_mwtt-half-dev",
    "zh": "zh_gsdsimp-ud-dev",
    "ja": "ja_gsd-ud-dev",
    "th": "th_tud-ud-dev",
}
# The training splits in CoNLL-U. Japanese has one too, as lines of words.
TRAINING = {"en": ["en_ewt-ud-train"], "th": ["th_tud-ud-train"], "ja": []}
# The Tamil treebank above puts a space before each stop, so ordinary text is scored in its place.
ONLY_SCORED = {"ta": "ta_ttb-ud-dev"}


def read(name, data=DATA):
    return list(conllu.read(files(f"gold/{name}.conllu*", data)[0]))


def as_paragraphs(sentences, language):
    """Paragraphs, whose `text` is the input and whose `words` and `sentences` are the answers."""
    if language == "en":
        return [conllu.join(group) for group in conllu.paragraphs(sentences)]
    separator = "" if language in ("zh", "ja") else " "
    joined = [conllu.join(group, separator) for group in conllu.paragraphs(sentences, 50)]
    return [paragraph._replace(words=paragraph.tokens) for paragraph in joined]


def paragraphs(language, data=DATA):
    return as_paragraphs(read(TREEBANKS[language], data), language)


def _parts(language, data):
    """Where there is no training split, the models learn from two in three blocks of sentences."""
    sentences = read(TREEBANKS[language], data)
    if language in TRAINING:
        return [], sentences
    parts = [], []
    for number, block in enumerate(conllu.paragraphs(sentences, 50)):
        parts[number % 3 == 1].extend(block)
    return parts


def for_training(language, data=DATA):
    splits = [sentence for name in TRAINING.get(language, []) for sentence in read(name, data)]
    return splits + _parts(language, data)[0]


def held_out(language, data=DATA):
    """The paragraphs that the shipped models have not seen: score those models on no others."""
    if language in ONLY_SCORED:
        return as_paragraphs(read(ONLY_SCORED[language], data), language)
    return as_paragraphs(_parts(language, data)[1], language)


def spans_of(text, pieces):
    """Find a peer's words or sentences in the text. One that it rewrote is left out."""
    spans, end = [], 0
    for piece in filter(None, map(str.strip, pieces)):
        start = text.find(piece, end)
        if start >= 0:
            end = start + len(piece)
            spans.append((start, end))
    return spans


def f1(paragraphs, unit, split):
    """The percentage for `split`, from a text to spans, on the unit "words" or "sentences"."""
    right = total = 0
    for paragraph in paragraphs:
        gold, found = getattr(paragraph, unit), list(map(tuple, split(paragraph.text)))
        right += len(set(gold) & set(found))
        total += len(gold) + len(found)
    return 200 * right / total
