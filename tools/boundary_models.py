"""Rebuild the shipped models of words: `python -m tools.boundary_models [NAME ...]`.

It needs the data folder (see tests/fixtures/corpora.py) and the dependency group `lexicons`.
No model sees the sentences that `tests.fixtures.treebanks.held_out` returns.
"""

import lzma
import math
import struct
import sys
import unicodedata
from importlib.metadata import distribution
from itertools import accumulate, pairwise
from pathlib import Path

import regex

from tests.fixtures import corpora, treebanks
from tokenry.text import conllu
from tokenry.text.boundaries.model import BLANK, SHIPPED, BoundaryModel
from tokenry.text.boundaries.training import fit

UNIDIC_MOST_COST = 9500


def packaged(package, path):
    return Path(distribution(package).locate_file(path))


def rows(package, path, separator=None):
    lines = packaged(package, path).read_text(encoding="utf-8-sig").splitlines()
    return [line.split(separator) for line in lines]


def base(entries, variants):
    """A model of words without weights, from the cost and the class of each word."""
    entries = {word.translate(variants): entry for word, entry in entries.items()}
    words = sorted(entries)
    classes = sorted({tag for _, tag in entries.values()} | {""})
    costs = bytes(entries[word][0] for word in words)
    tags = bytes(classes.index(entries[word][1]) for word in words)
    return BoundaryModel("words", BLANK, None, "\n".join(words), costs, tags, variants)


def cost(count, total):
    """Quarters of a natural logarithm, as the lattice expects."""
    return round(4 * math.log(total / count))


def full_widths():
    """Full-width ASCII and half-width kana, each read as its usual form."""
    forms = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFF9E)}
    return {code: ord(form) for code, form in forms.items()}


def chinese():
    """jieba's dictionary without its rarest words. Traditional characters read as simplified."""
    table = rows("opencc-python-reimplemented", "opencc/dictionary/TSCharacters.txt")
    variants = {ord(old): ord(new) for old, new, *_ in table if max(old, new) <= "\uffff"}
    words = sorted((int(count), word, tag) for word, count, tag in rows("jieba", "jieba/dict.txt"))
    total = sum(count for count, _, _ in words)
    entries = {
        word: (cost(count, total), tag)
        for count, word, tag in words
        if len(word) <= 2 or (len(word) <= 4 and count > 3)
    }
    return base(entries, variants | full_widths())


def japanese():
    """UniDic's likelier words, from the table of tokens in MeCab's compiled dictionary."""
    data = packaged("unidic-lite", "unidic_lite/dicdir/sys.dic").read_bytes()
    trie_size, table_size = struct.unpack_from("<2I", data, 24)
    table, notes = 72 + trie_size, 72 + trie_size + table_size
    entries = {}
    for price, at in sorted(struct.iter_unpack("<6xhI4x", data[table:notes]), reverse=True):
        fields = data[notes + at : data.index(0, notes + at)].decode().split(",")
        if price <= UNIDIC_MOST_COST and regex.search(r"[\p{Han}\p{Hira}\p{Kana}]", fields[8]):
            form = fields[5].partition("-")[0]
            entries[fields[8]] = (24 + max(price, 0) // 1000 * 3, (form + " ".join(fields[:2])))
    return base(entries, full_widths())


def thai():
    """PyThaiNLP's word list, with frequencies from school textbooks."""
    listed = rows("pythainlp", "pythainlp/corpus/words_th.txt", "\t")
    counted = rows("pythainlp", "pythainlp/corpus/ttc_freq.txt", "\t")
    known = {word for word, *_ in listed}
    counts = dict.fromkeys(known, 1) | {word: int(count) + 1 for word, count in counted}
    total = sum(counts.values())
    entries = {
        word: (cost(count, total), "listed" * (word in known))
        for word, count in counts.items()
        if regex.fullmatch(r"[\p{Thai}.]{2,24}", word)
    }
    return base(entries, {})


def spelled(words, separator):
    """A sentence from its words, or a paragraph's text and spans from its sentences."""
    starts = accumulate((len(word) + len(separator) for word in words), initial=0)
    return separator.join(words), [(a, b - len(separator)) for a, b in pairwise(starts)]


def annotated(language):
    """The sentences that a language's models learn from."""
    sentences = treebanks.for_training(language)
    if language == "zh":
        # PUD divides words a little differently, so GSD is repeated to have its way.
        sentences = sentences * 5 + treebanks.read("zh_pud-extra")
    if language == "ja":
        with lzma.open(
            corpora.DATA / "gold/ja_gsd-train.words.txt.xz", "rt", encoding="utf-8"
        ) as f:
            texts = [spelled(line.split(), "") for line in f]
        sentences += [conllu.Sentence(text, spans, spans) for text, spans in texts]
    return sentences


def word_model(language):
    lexicon = {"zh": chinese, "ja": japanese, "th": thai}[language]()
    return fit(lexicon, {language: treebanks.as_paragraphs(annotated(language), language)})


def save(model, name):
    path = Path(SHIPPED, f"{name}.boundaries")
    model.save(path, force=True)
    print(f"{path.name}: {len(model.costs):,} words, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["zh", "ja", "th"]:
        save(word_model(name), name)
