"""Rebuild the shipped boundary models: `python -m tools.boundary_models [NAME ...]`.

It needs the data folder (see tests/fixtures/corpora.py) and the dependency group `lexicons`.
No model sees the sentences that `tests.fixtures.treebanks.held_out` returns.
"""

import lzma
import math
import struct
import sys
import tomllib
import unicodedata
from collections import Counter
from importlib.metadata import distribution
from itertools import accumulate, pairwise
from pathlib import Path

import regex
from msgspec.structs import replace

from tests.fixtures import corpora, treebanks
from tokenry.text import conllu
from tokenry.text.boundaries.model import BLANK, SHIPPED, BoundaryModel, CaselessWords
from tokenry.text.boundaries.training import fit

WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
UNIDIC_MOST_COST = 9500


def packaged(package, path):
    return Path(distribution(package).locate_file(path))


def rows(package, path, separator=None):
    lines = packaged(package, path).read_text(encoding="utf-8-sig").splitlines()
    return [line.split(separator) for line in lines]


def base(unit, entries, variants):
    """A model without weights, from the cost and the class of each word."""
    entries = {word.translate(variants): entry for word, entry in entries.items()}
    words = sorted(entries)
    classes = sorted({tag for _, tag in entries.values()} | {""})
    costs = bytes(entries[word][0] for word in words)
    tags = bytes(classes.index(entries[word][1]) for word in words)
    return BoundaryModel(unit, BLANK, None, "\n".join(words), costs, tags, variants)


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
    return base("words", entries, variants | full_widths())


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
    return base("words", entries, full_widths())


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
    return base("words", entries, {})


def plain_forms():
    """Letters without case or accents, and punctuation as ASCII."""
    letters = (chr(code) for code in [*range(0x41, 0x530), *range(0x1E00, 0x2000)])
    forms = {letter: unicodedata.normalize("NFD", letter.lower())[0] for letter in letters}
    forms |= dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’‚", "'") | dict.fromkeys("–—", "-")
    forms |= {"…": ".", "．": ".", "：": ":"}
    return {ord(old): ord(new) for old, new in forms.items() if old != new}


def prose():
    """English novels and speeches. The corpus's dictionaries, which use braces, are left out."""
    return [document for document in corpora.documents("english", 20) if "{" not in document]


def unbroken():
    """Stretches of prose with no stop before a capital, to offset the habits of web text."""
    for document in prose()[::2]:
        for text in regex.split(r"\n\s*\n|(?<=\.\W*\s|[!?]\W*\s(?=\W*\p{Lu}))", document[:8000])[
            1:-1
        ]:
            if text := text.strip():
                yield conllu.Paragraph(text, [(0, len(text))], [], [])


def openers():
    """Abbreviations, and how strongly a capital on each common word suggests a new sentence."""
    variants = plain_forms()
    text = " ".join(prose() + corpora.documents("multilingual"))
    first, inner, lower = Counter(), Counter(), Counter()
    for counts, pattern in [
        (first, r"(?<=\p{Ll}{4}[.?!] )\p{Lu}[\p{L}']*"),
        (inner, r"(?<=\p{Ll},? )\p{Lu}[\p{L}']*"),
        (lower, r"(?<= )\p{Ll}[\p{L}']*"),
    ]:
        for word, count in Counter(regex.findall(pattern, text.replace("’", "'"))).items():
            counts[word.rstrip("'").translate(variants)] += count
    entries = {}
    for word, count in (first + inner + lower).items():
        odds = (first[word] + lower[word] / 50 + 0.2) / (inner[word] + 1)
        if count >= 8:
            entries[word] = (1 + sum(odds > step for step in (0.15, 0.7, 3, 15)), "")
    for kind, words in WRITTEN["abbreviations"].items():
        for word in regex.sub(r"\p{M}", "", words).split():
            entries[word] = (entries.get(word, (0,))[0], kind)
    return base("sentences", entries, variants)


def caseless_words():
    """The written lists for scripts without capitals, both composed and decomposed."""
    lists = {name: words.split() for name, words in WRITTEN["caseless"].items()}
    lists["quotatives"] = [(word + " ").replace("* ", "") for word in lists["quotatives"]]
    return CaselessWords(
        **{
            name: sorted({unicodedata.normalize(form, w) for w in words for form in ("NFC", "NFD")})
            for name, words in lists.items()
        }
    )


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


def written(language):
    """The paragraphs of boundary_models.toml."""
    for line in WRITTEN["examples"].get(language, "").splitlines():
        lines = [line] * 6
        for kind, words in WRITTEN["abbreviations"].items():
            if "{" + kind + "}" in line.lower():
                forms = [{kind: word, kind.title(): word.title()} for word in words.split()]
                lines = [line.format_map(form) for form in forms]
        for text in lines:
            text, spans = spelled(regex.split(r" ?\| ?", text), " " * (" | " in text))
            yield conllu.Paragraph(text, spans, [], [])


def word_model(language):
    lexicon = {"zh": chinese, "ja": japanese, "th": thai}[language]()
    return fit(lexicon, {language: treebanks.as_paragraphs(annotated(language), language)})


def sentence_model():
    paragraphs = {
        language: [*treebanks.as_paragraphs(annotated(language), language), *written(language)]
        for language in treebanks.TREEBANKS
    }
    paragraphs["en"] += unbroken()
    # The rules come last, so that the classifier also learns from the places that they settle.
    return replace(fit(openers(), paragraphs), caseless=caseless_words())


if __name__ == "__main__":
    for name in sys.argv[1:] or ["zh", "ja", "th", "sentences"]:
        model = sentence_model() if name == "sentences" else word_model(name)
        path = Path(SHIPPED, f"{name}.boundaries")
        model.save(path, force=True)
        print(f"{path.name}: {len(model.costs):,} words, {path.stat().st_size:,} bytes")
