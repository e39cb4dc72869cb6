"""What each language, style and option makes of a text. `|` separates the expected tokens."""

import re
import unicodedata

import pytest
from nltk.tokenize import NLTKWordTokenizer, regexp_tokenize

from tests.fixtures import treebanks
from tokenry import WordSplitter, word_spans, word_tokens, words

KINDS = {
    "abbreviation": "U.S.A. I.S.R.O e.g. Ph.D. Dr.",
    "word": "co-op o'clock AT&T naïve தமிழ் हिन्दी",
    "date": "12/31/2023 2023-12-31 31.12.2023",
    "time": "10:30",
    "url": "https://www.example.com www.example.com/a_(b)?c=1 example.org",
    "hashtag": "#NLP",
    "mention": "@username",
    "email": "user@example.com first.last+tag@mail.example.co.uk",
    "number": "1,000.5 42 555-867-5309",
    "emoticon": ":) ;-) <3",
    "emoji": "👍🏽 👨‍👩‍👧 🇮🇳 1️⃣ ❤️",
    "punctuation": "... — ।",
    "symbol": "$ + ©",
}
CASES = [
    ("Let|'s|go|to|the|picnic|.", "Let's go to the picnic.", {}),
    ("do|n't|hello|!", "don't hello!", {}),
    ("should|n't|'ve|can|not|gon|na", "shouldn't've cannot gonna", {}),
    ("O'Neill|'s|dogs|'|well|-|known|e-mail", "O'Neill's dogs' well-known e-mail", {}),
    ("It|was|the|Ph.D.|'s|job|.", "It was the Ph.D.'s job.", {}),
    ("No|.|See|No.|5|(|http://a.org/b|)|.", "No. See No. 5 (http://a.org/b).", {}),
    ("So|do|I|.|Get|v1.2|at|.5", "So do I. Get v1.2 at .5", {}),
    ("z.|B.|1'000", "z. B. 1'000", {"language": "de"}),
    ("do|n't|买", "don't买", {}),
    ("$|45.55|or|5|km", "$45.55 or 5km", {}),
    ("Let's|go|.", "Let's go.", {"keep_clitics": True}),
    ("mother-in-law|'s|5-star", "mother-in-law's 5-star", {"keep_hyphens": True}),
    ("Yes|$|5", '"Yes," ($5)...', {"drop_punctuation": True}),
    ("am|3.|Mai|z.B.|1.000,5|.", "am 3. Mai z.B. 1.000,5.", {"language": "de"}),
    ("L'|été|a|-t-il|10 000|jours|?", "L'été a-t-il 10 000 jours ?", {"language": "fr-CA"}),
    ("aujourd'hui|10|000", "aujourd'hui 10\n000", {"language": "fr"}),
    ("¿|Sra.|Ruiz|,|EE.UU.|?", "¿Sra. Ruiz, EE.UU.?", {"language": "ES"}),
    ("डॉ.|राम|आए|।", "डॉ. राम आए।", {"language": "hi"}),
    ("திரு.|குமார்|வந்தான்|.", "திரு. குமார் வந்தான்.", {"language": "ta"}),
    ("кто-то|пришёл|.", "кто-то пришёл.", {"language": "ru"}),
    ("$45.55|iont|bp120/80|isn't", "$45.55 iont bp120/80 isn't", {"style": "social"}),
    ("a|@username|!|beautiful|:)", "a @username! beautiful:)", {"style": "social"}),
    ("I|do|uh|main-|mainly", "I do uh main- mainly", {"style": "speech"}),
    ("I|do|mainly", "I do uh main- mainly", {"style": "speech", "drop_disfluencies": True}),
    ("er|um", "er ähm um", {"language": "de", "style": "speech", "drop_disfluencies": True}),
    ('"|Mr.|Li|left|.|"|We|did|n\'t|.', '"Mr. Li left." We didn\'t.', {"style": "treebank"}),
    ("can't|3.14", "can't, 3.14!", {"style": "unicode", "drop_punctuation": True}),
    ("a,|b", " a,\u2003b\r\n", {"style": "whitespace"}),
    ("I|love|北京|and|Python|。", "I love北京and Python。", {}),
    ("总决赛|开始", "总决赛开始", {"dictionary": ["总决赛", "开始"]}),
    ("C++|and|New York|.", "C++ and New York.", {"dictionary": ["C++", "New York"]}),
]


@pytest.mark.parametrize(("expected", "text", "options"), CASES)
def test_words_spans_and_tokens_follow_the_conventions(expected, text, options):
    assert words(text, **options) == expected.split("|")
    assert [text[start:end] for start, end in word_spans(text, **options)] == expected.split("|")
    assert [token[1:3] for token in word_tokens(text, **options)] == word_spans(text, **options)


@pytest.mark.parametrize("kind", KINDS)
def test_a_unit_stays_whole_and_gives_its_kind(kind):
    for unit in KINDS[kind].split():
        assert word_tokens(unit) == [(unit, 0, len(unit), kind)]
        assert words(f"see {unit}, too") == ["see", unit, ",", "too"]


def test_speech_names_pauses_and_fragments():
    assert [t.kind for t in word_tokens("uh main-", style="speech")] == ["filler", "fragment"]


@pytest.mark.parametrize("style", ["ud", "treebank", "social"])
@pytest.mark.parametrize("language", ["en", "fr"])
def test_typographic_forms_get_the_boundaries_of_plain_ones(language, style):
    plain = "\"É. Zola's café isn't l'été,\" éd. 10 000.\nDr. No"
    fancy = "“É. Zola’s café isn’t l’été,” éd.\xa010\u202f000.\r\nDr. No"
    back = str.maketrans("“”’\xa0\u202f", '""\'  ')
    found = words(unicodedata.normalize("NFD", fancy), language, style)
    restored = [unicodedata.normalize("NFC", word).translate(back) for word in found]
    assert restored == words(plain, language, style)


@pytest.mark.parametrize(
    "sentence",
    [
        "Good muffins cost $3.88 (roughly 3,36 euros) in New York.",
        "They'll say: we cannot--or won't--pay Mr. O'Neil's 10% fee; see the boys' well-kept sum!",
        "He said 'gimme that' at 10:30, and/or so... in the U.S.",
    ],
)
def test_treebank_has_the_boundaries_of_nltk(sentence):
    assert words(sentence, style="treebank") == NLTKWordTokenizer().tokenize(sentence)


def test_a_pattern_gives_what_nltk_does():
    pattern = (
        r"""(?x) (?:[A-Z]\.)+ | \$?\d+(?:\.\d+)?%? | \w+(?:-\w+)* | \.\.\. | [][.,;"'?():_`-]"""
    )
    text = "That U.S.A. poster-print costs $12.40..."
    assert words(text, pattern=pattern) == regexp_tokenize(text, pattern)
    assert words("aB ab", pattern=re.compile("(a)b|", re.I)) == ["aB", "ab"]


@pytest.mark.parametrize(
    ("language", "least"), {"en": 98.8, "de": 99.5, "es": 99.8, "fr": 99.5, "hi": 99.5}.items()
)
def test_unseen_treebank_text_is_split_accurately(language, least, udhr):
    paragraphs = treebanks.unseen_by_rules(language)
    assert treebanks.f1(paragraphs, "words", WordSplitter(language).spans) >= least
