"""Rebuild the shipped model of sentences: `python -m tools.sentence_model`.

It needs the data folder (see tests/fixtures/corpora.py). The model sees neither the sentences that
`tests.fixtures.treebanks.held_out` returns, nor the later lines of FLORES.
"""

import tomllib
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import regex
from msgspec.structs import replace

from tests.fixtures import corpora, stops, treebanks
from tokenry.text import conllu
from tokenry.text.boundaries.abbreviations import Tag
from tokenry.text.boundaries.model import BoundaryModel, CaselessWords
from tokenry.text.boundaries.training import fit
from tokenry.text.languages import language_code
from tools.boundary_models import annotated, save, spelled

WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
ABBREVIATIONS = tomllib.loads(Path(__file__).with_name("abbreviations.toml").read_text("utf-8"))
LANGUAGES = sorted({*treebanks.TREEBANKS, *WRITTEN["examples"]})
WEIGHTS = 1 << 20  # so many that a feature which was never seen seldom shares one that was
ALIASES = {"nb": "no", "nn": "no", "bs": "hr", "ms": "id"}  # these share another's table
# A word, and the sign or else the first character of the word that comes after it.
WORD = regex.compile(r"(?<![\w.'’-])(\p{LC}+(?:\.\p{LC}+)*)(?=(\. ?\w|\.,|[^.]))")


def plain_forms():
    """Letters without case or accents, and punctuation as ASCII."""
    letters = (chr(code) for code in [*range(0x41, 0x530), *range(0x1E00, 0x2000)])
    forms = {letter: unicodedata.normalize("NFD", letter.lower())[0] for letter in letters}
    forms |= dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’‚", "'") | dict.fromkeys("–—", "-")
    forms |= {"…": ".", "．": ".", "：": ":"}
    return {ord(old): ord(new) for old, new in forms.items() if old != new}


VARIANTS = plain_forms()


@cache
def prose():
    """English novels and speeches. The corpus's dictionaries, which use braces, are left out."""
    return [document for document in corpora.documents("english", 20) if "{" not in document]


@cache
def raw_texts():
    """Some text in each language, from treebanks and FLORES. Its sentence ends are not used."""
    lines = defaultdict(list)
    for language in treebanks.TREEBANKS:
        lines[language] += [sentence.text for sentence in treebanks.for_training(language)]
    for path in corpora.files("parallel/flores/*.txt", corpora.DATA):
        lines[language_code(path.stem)] += path.read_text("utf-8").splitlines()[: stops.SEEN]
    return {language: " ".join(each) for language, each in lines.items()}


@cache
def capitals(text):
    """How often each word opens a sentence, has a capital inside one, and has none."""
    found = Counter(), Counter(), Counter()
    patterns = r"(?<=\p{Ll}{4}[.?!] )\p{Lu}", r"(?<=\p{Ll},? )\p{Lu}", r"(?<= )\p{Ll}"
    for counts, start in zip(found, patterns, strict=True):
        words = Counter(regex.findall(start + r"[\p{L}']*", text.replace("’", "'")))
        for word, count in words.items():
            counts[word.rstrip("'").translate(VARIANTS)] += count
    return found


def openers(small_texts):
    """How strongly a capital on each common word suggests a new sentence, from 1 to 5."""
    first, inner, lower = Counter(), Counter(), Counter()
    large = " ".join(prose() + corpora.documents("multilingual"))
    # Without a weight, the words of most languages would be too rare to count.
    for text, weight in [(large, 1), *((text, 3) for text in small_texts)]:
        for total, counts in zip((first, inner, lower), capitals(text), strict=True):
            total.update({word: weight * count for word, count in counts.items()})
    costs = {}
    for word, count in (first + inner + lower).items():
        odds = (first[word] + lower[word] / 50 + 0.2) / (inner[word] + 1)
        if count >= 8:
            costs[word] = 1 + sum(odds > step for step in (0.15, 0.7, 3, 15))
    return costs


@cache
def uses(text):
    """How often each word has no stop, a stop, a stop in mid-sentence, and one before a number."""
    bare, stopped, inner, numbered = Counter(), Counter(), Counter(), Counter()
    for (written, after), count in Counter(WORD.findall(text)).items():
        word = written.translate(VARIANTS)
        (stopped if after[0] == "." else bare)[word] += count
        if after[0] == "." and not after[-1].isupper():
            inner[word] += count
            numbered[word] += count * after[-1].isdigit()
    return bare, stopped, inner, numbered


def learned(text):
    """The short words that nearly always have a stop, which is often before no capital."""
    bare, stopped, inner, numbered = uses(text)
    return {
        word: Tag.NUMBERING if numbered[word] > 0.8 * count else Tag.CLOSING
        for word, count in stopped.items()
        if 1 < len(word) <= 7 and inner[word] >= max(2, count / 2) and bare[word] <= count / 4
    }


def written_table(language):
    """A language's part of abbreviations.toml, as a dict from each word to its tag."""
    return {
        word.translate(VARIANTS): Tag.TITLE if word[0].isupper() else Tag[kind.upper()]
        for kind, words in ABBREVIATIONS.get(language, {}).items()
        for word in words.split()
    }


def is_distinct(word, tag):
    """Whether an abbreviation is unlikely to be a word, even in a language with no text here."""
    return tag == Tag.TITLE or not regex.fullmatch(r"[a-z]|(?=.*[aeiouy])[a-z]{2,3}", word)


def abbreviations(texts, languages):
    """The tag of each abbreviation: `dr` stands for one in any language, and `mia da` in Danish."""
    tables = {name: learned(texts.get(name, "")) | written_table(name) for name in languages}
    tables |= {alias: tables[name] for alias, name in ALIASES.items() if name in tables}
    ordinary = set()
    for text in [*texts.values(), *corpora.udhr(), " ".join(prose())]:
        bare, stopped, *_ = uses(text)
        ordinary.update(word for word, count in bare.items() if count > stopped[word])
    tags = {}
    for language, table in sorted(tables.items()):
        for word, tag in table.items():
            tags[f"{word} {language}"] = tag
            if is_distinct(word, tag) and (word not in ordinary or len(word) == 1):
                tags.setdefault(word, tag)
    return tags | written_table("any")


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


def unbroken():
    """Stretches of prose with no stop before a capital, to offset the habits of web text."""
    between = regex.compile(r"\n\s*\n|(?<=\.\W*\s|[!?]\W*\s(?=\W*\p{Lu}))")
    for document in prose()[::2]:
        for text in between.split(document[:8000])[1:-1]:
            if text := text.strip():
                yield conllu.Paragraph(text, [(0, len(text))], [], [])


def written(language):
    """The paragraphs of sentence_model.toml."""
    tables = [ABBREVIATIONS.get(language, {})] + [ABBREVIATIONS["any"]] * (language == "en")
    for line in WRITTEN["examples"].get(language, "").splitlines():
        lines = [line] * 6
        for kind in "leading", "closing", "numbering":
            if "{" + kind + "}" in line.lower():
                words = " ".join(table[kind] for table in tables).split()
                lines = [
                    line.format_map({kind: w, kind.title(): w[0].upper() + w[1:]}) for w in words
                ]
        for text in lines:
            text, spans = spelled(regex.split(r" ?\| ?", text), " " * (" | " in text))
            yield conllu.Paragraph(text, spans, [], [])


@cache
def paragraphs(language):
    """All that the weights learn from in one language."""
    sentences = annotated(language) if language in treebanks.TREEBANKS else []
    extra = unbroken() if language == "en" else ()
    return [*treebanks.as_paragraphs(sentences, language), *written(language), *extra]


def sentence_model(without=None):
    """The model. It has nothing from the language `without`, except words in the large corpus."""
    texts = {name: text for name, text in raw_texts().items() if name != without}
    costs = openers(texts.values())
    tags = abbreviations(texts, {*texts, *ABBREVIATIONS} - {"any", without})
    words = sorted({*costs, *tags})
    blank = BoundaryModel(
        "sentences",
        bytes(WEIGHTS),
        lexicon="\n".join(words),
        costs=bytes(costs.get(word, 0) for word in words),
        tags=bytes(tags.get(word, 0) for word in words),
        variants=VARIANTS,
        edition=2,
    )
    model = fit(blank, {name: paragraphs(name) for name in LANGUAGES if name != without})
    # The rules come last, so that the classifier also learns from the places that they settle.
    return replace(model, caseless=caseless_words())


if __name__ == "__main__":
    save(sentence_model(), "sentences")
