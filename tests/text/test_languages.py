import subprocess
import sys

import pytest

import tokenry


@pytest.mark.parametrize("code", ["eng", "eng_Latn", "EN", "en-GB", "en_US.UTF-8"])
def test_any_code_for_english_gets_its_rules(code):
    assert tokenry.words("I can't", code) == ["I", "ca", "n't"]
    assert tokenry.lemmatize("cats", code).text == "cat"


@pytest.mark.parametrize(
    ("code", "short"), [("ger", "de"), ("deu_Latn", "de"), ("cmn_Hans", "zh"), ("und", None)]
)
def test_bibliographic_codes_and_macrolanguages_are_known(code, short):
    assert tokenry.WordSplitter(code).language == short


def test_tamil_is_known_by_three_letters():
    assert tokenry.graphemes("லக்ஷ்மி", "tam_Taml") == ["ல", "க்ஷ்", "மி"]
    assert tokenry.lemmatize("மரங்களை", "tam").text == "மரம்"


@pytest.mark.parametrize("code", ["enm", "xx"])
def test_another_code_gets_the_neutral_rules(code):
    assert tokenry.words("I can't", code) == ["I", "can't"]


@pytest.mark.parametrize("code", ["english", "", "e n", 5, b"en"])
def test_what_is_no_code_is_refused(code):
    with pytest.raises(tokenry.ArgumentError, match="a code such as"):
        tokenry.words("a", code)


def test_a_usual_code_needs_no_table_of_codes():
    program = "import sys, tokenry; tokenry.words('a', 'en'); sys.exit('langcodes' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
