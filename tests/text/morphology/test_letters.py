import pytest

import tokenry
from tokenry import join_letter, split_letter

CONSONANTS = [letter + "்" for letter in "கஙசஞடணதநபமயரலவழளறனஜஷஸஹ"] + ["க்ஷ்"]
VOWELS = "அஆஇஈஉஊஎஏஐஒஓஔ"


def test_the_row_of_a_consonant_is_that_of_the_alphabet_chart():
    row = " ".join(join_letter("க்", vowel) for vowel in VOWELS)
    assert row == "க கா கி கீ கு கூ கெ கே கை கொ கோ கௌ"


def test_every_letter_is_one_unit_that_splits_and_joins_back():
    pairs = [(consonant, vowel) for consonant in CONSONANTS for vowel in [*VOWELS, ""]]
    for pair in [*pairs, *(("", vowel) for vowel in VOWELS), ("ஃ", ""), ("ஸ்ர்", "ஈ")]:
        letter = join_letter(*pair)
        assert tokenry.graphemes(letter, language="ta") == [letter]
        assert split_letter(letter) == pair


def test_a_sign_typed_in_two_parts_is_one_vowel():
    assert split_letter("க\u0bc6\u0bbe") == ("க்", "ஒ")


def test_conjuncts_are_single_letters_only_in_tamil():
    assert tokenry.graphemes("ஸ்ரீ லக்ஷ்மி", language="ta-IN") == ["ஸ்ரீ", " ", "ல", "க்ஷ்", "மி"]
    assert tokenry.graphemes("ஸ்ரீ", language="hi") == tokenry.graphemes("ஸ்ரீ") == ["ஸ்", "ரீ"]
    assert tokenry.graphemes("இஸ்ரோ", language="ta") == ["இ", "ஸ்", "ரோ"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: split_letter("தமிழ்"),
        lambda: split_letter(""),
        lambda: split_letter(None),
        lambda: join_letter("க", "இ"),
        lambda: join_letter("", ""),
        lambda: tokenry.graphemes("க", language="Tamil"),
    ],
)
def test_what_is_no_letter_or_language_is_refused(call):
    with pytest.raises(tokenry.ArgumentError):
        call()
