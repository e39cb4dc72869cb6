import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenry
from tests.fixtures import stops, treebanks
from tests.fixtures.fetch import UnavailableError

CASES = [
    ("en", "Tokenizers convert text. |They are essential in NLP."),
    ("en", "It was the Ph.D.'s job."),
    ("en", "Mrs. Patel met Prof. Adams on Oct. 3 at noon. |They talked."),
    ("en", "R. L. Stevenson wrote it. |See fig. 2 for the map."),
    ("en", '"Are you there?" she called. |"I am here." |The door opened.'),
    ("en", "The café is shut. |Émile didn't know. |Thank you, Dobbin."),
    ("en", "Steps:\n|1. Open the box.\n|2. Take it out"),
    ("en", "Shopping\n|- milk\n|- eggs"),
    ("en", "It was then\n- or so he says - that it fell."),
    ("en", "A heading\n \n|and a paragraph"),
    ("en", "# Getting started\n|Open the box.\n|## 2. Next steps\n|Take it out"),
    ("en", "# A comment goes on\n# over two lines."),
    ("en", "Is it safe?\n===========\n|It is. |Overview\n--------\n|Read on"),
    ("en", "He wrote _the end._ |**Nobody** read it. |Run `make`. |It builds."),
    ("en", "It is a _very_ English habit, as in\n> Jane Austen & Co (Bath)."),
    ("en", '"Why did you go?" |"I had to..." |"Tell me!" |"Later."'),
    ("en", "Life is short.\n  |-- Anonymous"),
    ("en", "2.1. Scope of the work\n\n|IV. Results\n\n|1.E.6. You may copy it."),
    ("de", "Am 9. November fiel die Mauer. |Das gilt z. B. für Berlin."),
    ("es", "La Sra. Ruiz llegó. |¿Dónde está? |¡Aquí!"),
    ("fr", "« Tu viens ? » demanda-t-elle. |M. Blanc se leva."),
    ("hi", "वह घर गया। |उसने कहा, “ठीक है।” |फिर सो गया।"),
    ("zh", "今天下雨。|她说：“别出门。”|我们留在家里！"),
    ("ja", "雨が降った。|「帰ろう。」と母が言った。"),
    (None, "ሰላም ነው። |ደህና ነኝ።"),
]
WITHOUT_CAPITALS = [
    ("ta", "மழை பெய்தது. |நாங்கள் வீட்டில் இருந்தோம்."),
    ("ta", 'திரு. எம். ஜி. குமார் கி.பி. 1010 என்றார். |அது 1990. |வா. |"ஏன்?" என்று கேட்டார்.'),
    ("te", "వర్షం పడింది. |డా. కె. రావు వచ్చారు."),
    ("hi", "बारिश हुई थी. |डॉ. ए. पी. शर्मा ने घोषणा की. |वह घर पर है. |NASA ने कहा."),
    ("ne", "पानी परेको छ. |हामी घरमा छौं."),
    ("ko", '비가 왔다. |우리는 집에 있었다. |네. |정말 그래? |"가자." 라고 말했다.'),
    ("ko", "가. 목적은 Dr. 김이 정한다. |그는 2021. 3. 15. 서울에 왔다."),
    ("ar", "هطل المطر. |جاء د. أحمد عام 1990 م. |بقينا في البيت.\u200f |ثم خرجنا."),
    ("fa", "باران بارید.[4][12] |ما در خانه ماندیم."),
    ("fa", "کتاب و دفتر و… را در کیف گذاشت. |بعد به مدرسه رفت."),
    ("he", 'ירד גשם. |פרופ. א. כהן נסע לארה"ב. |הוא עבד ב-Google. |(זה היה מזמן.) |חזרנו.'),
    ("ka", "წვიმდა. |პროფ. ი. ბერიძე მოვიდა."),
    ("th", "ดร. สมชายมาถึง กทม. เวลา 10 น. วันนี้"),
    ("ti", "ዝናብ ዘኒቡ፡፡ |ኣብ ገዛ ነይርና::"),
    ("bn", 'সে বলল, ""বৃষ্টি হবে।""" |আমরা (সবাই) বাড়িতে ছিলাম।'),
    ("zh", "他說：「我們走吧。」 |大家都站了起來。"),
    ("es", "Es la Sra. Ruiz, en el n.º 5 – según dicen."),
]
WITH_SIGNS = [
    ("en", "It opened in 1932.[4] |It was widened."),
    ("en", "It was shown in vitro. [4] |See the table."),
    ("en", "I love it. 😍 |Best day"),
    ("fr", "« Je reste ici. » |Son frère est parti."),
    ("pl", "— To dobrze — mówi. |— Odwiedzam go."),
    ("el", "Τι κάνεις; |Είμαι καλά."),
    ("ja", "手法を提案する.|評価も行った.|詳細はさくら.jpにある."),
]
WITH_ABBREVIATIONS = [
    ("en", "Chen et al. [12] report a gain."),
    ("en", "It is B. subtilis subsp. spizizenii."),
    ("en", "See 210 F. Supp. 3d 44 and J. Biol. Chem. 280 on this."),
    ("en", "They lacked vitamin D. |Supplements were given."),
    ("ru", "Л. Н. Толстой жил в г. Пермь. |Он писал."),
    ("el", "Ο κ. Παππάς ήρθε."),
    ("it", "Lo dice l'avv. Conti."),
    ("pt", "A Profa. Marta chegou."),
    ("de", "Er feiert sein 100. Jubiläum."),
]
CASES += WITHOUT_CAPITALS + WITH_SIGNS + WITH_ABBREVIATIONS


@pytest.mark.parametrize(("language", "marked"), CASES)
def test_sentences_end_at_the_marks(language, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert tokenry.sentences(marked.replace("|", ""), language) == expected


@pytest.mark.parametrize("language", ["en", None])
@pytest.mark.parametrize("marked", [marked for _, marked in WITHOUT_CAPITALS])
def test_a_script_without_capitals_needs_no_language(language, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert tokenry.sentences(marked.replace("|", ""), language) == expected


def test_a_bar_is_a_stop_only_where_it_stands_for_a_danda():
    assert tokenry.sentences("वह घर गया| फिर सो गया|") == ["वह घर गया|", "फिर सो गया|"]
    assert tokenry.sentences("नाम | उम्र") == ["नाम | उम्र"]


@pytest.mark.parametrize(
    ("language", "word", "text"),
    [
        ("en", "Dep.", "Ask Dep. Walker first."),
        ("en", "dep", "Ask DEP. Walker first."),
        ("de", "gem. Anl.", "Es gilt gem. Anl. Vier weiter."),
        ("hi", "सूबे.", "कल सूबे. सिंह आए."),
    ],
)
def test_no_sentence_ends_after_the_users_abbreviations(language, word, text):
    assert len(tokenry.sentences(text, language)) > 1
    assert tokenry.sentences(text, language, abbreviations=[word]) == [text]
    assert tokenry.sentence_spans(text, language, abbreviations={word}) == [(0, len(text))]


def test_an_abbreviation_is_not_found_at_the_end_of_a_longer_word():
    assert tokenry.sentences("It is deep. We swam.", abbreviations=["eep."]) == [
        "It is deep.",
        "We swam.",
    ]


def test_the_full_stops_of_flores_are_found_in_every_script():
    try:
        texts = stops.flores()
    except UnavailableError as error:
        pytest.skip(str(error))
    del texts["tha_Thai"]  # which marks no ends of sentences
    most_inside = 2 * stops.stops_found(texts["eng_Latn"], "en")[2]
    for name, lines in texts.items():
        for language in (name, "en", None):
            total, found, inside = stops.stops_found(lines, language)
            assert found > 0.97 * total and inside < most_inside, (name, language)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("'", "’").replace('" ', "” ").replace('"', "“"),
    ],
)
def test_other_forms_of_a_text_have_the_same_boundaries(change):
    for language, marked in CASES:
        found = tokenry.sentences(change(marked.replace("|", "")), language)
        assert found == [change(sentence).strip() for sentence in marked.split("|")]


@pytest.mark.parametrize("width", [12, 30, 72])
def test_wrapping_changes_nothing(width):
    text = " ".join(marked.replace("|", "") for _, marked in CASES[:6])
    wrapped = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    assert tokenry.sentence_spans(wrapped) == tokenry.sentence_spans(text)


@settings(derandomize=True, max_examples=300)
@given(st.text('aB1.!。”"(「)- \n\r\u0301语とமد😀\ud800'))
def test_sentences_hold_all_but_the_spaces(text):
    found = tokenry.sentences(text)
    assert found == [text[start:end] for start, end in tokenry.sentence_spans(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "unit", [".", ". ", "(。", "a.b/", "\n- ", "\u0301. A", " ", "ம. ", '。"', '" \u200f']
)
def test_long_runs_are_split_to_their_end(unit):
    text = unit * 200_000 + "x"
    assert tokenry.sentence_spans(text)[-1][1] == len(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": b"a"}, "decode it first"),
        ({"text": "a", "language": "english"}, "a code such as"),
        ({"text": "a", "language": ["en"]}, "a code such as"),
        ({"text": "a", "model": "file"}, "load_boundaries"),
        ({"text": "a", "abbreviations": "etc."}, "must be a list"),
        ({"text": "a", "abbreviations": ["."]}, "must be words"),
        ({"text": "a", "abbreviations": [["etc."]]}, "must be words"),
    ],
)
def test_wrong_arguments_are_named(arguments, message):
    with pytest.raises(tokenry.TokenryError, match=message):
        tokenry.sentences(**arguments)


@pytest.mark.parametrize(
    ("unit", "language", "least"),
    [
        *(
            ("sentences", *goal)
            for goal in {"en": 86, "de": 86, "es": 95, "ta": 95, "zh": 98, "ja": 98}.items()
        ),
        *(("words", *goal) for goal in {"zh": 87, "ja": 95, "th": 87}.items()),
    ],
)
def test_shipped_models_reach_their_goals_on_unseen_text(unit, language, least):
    try:
        paragraphs = treebanks.held_out(language)
    except UnavailableError as error:
        pytest.skip(str(error))
    split = tokenry.word_spans if unit == "words" else tokenry.sentence_spans
    assert treebanks.f1(paragraphs, unit, lambda text: split(text, language)) >= least


@pytest.mark.parametrize("before", ["Best wishes,", "Best wishes", "Room 12"])
def test_a_long_row_divides_where_a_lone_sign_does_not(before):
    assert tokenry.sentences(f"{before} {'-' * 12}") == [before, "-" * 12]
    assert tokenry.sentences(f"{before} - 12 34") == [f"{before} - 12 34"]
