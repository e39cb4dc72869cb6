import pickle
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenry
from tokenry.text.boundaries.characters import Mark
from tokenry.text.unspaced import Dictionary, split_runs


@pytest.mark.parametrize(
    "spaced", ["我们 喜欢 音乐", "我們 喜歡 音樂", "私 は 学生 です", "ฉัน รัก แมว"]
)
def test_the_script_picks_the_model(spaced):
    assert tokenry.words("See " + spaced.replace(" ", "")) == ["See", *spaced.split()]


def test_decomposed_kana_divide_as_composed_ones():
    words = [unicodedata.normalize("NFD", word) for word in ["パン", "が", "好き", "です"]]
    assert tokenry.words("".join(words)) == words


def test_a_users_words_stay_whole_and_the_longest_wins():
    dictionary = pickle.loads(pickle.dumps(Dictionary(["\ufeff姚明\r\n", "", "总决", "总决赛"])))
    assert tokenry.words("姚明进入总决赛", dictionary=dictionary) == ["姚明", "进入", "总决赛"]


@pytest.mark.parametrize(
    "lines",
    [
        ["进入总决赛 3 n\n", "C# 3 nz\n"],
        ["进入总决赛 3", "C#"],
        ["进入总决赛 nz", "C#", "台中", "姚明"],
        ["进入总决赛\t3\tn", "C#\t7"],
        ["进入总决赛\rC#\r"],
    ],
)
def test_the_lines_of_a_jieba_dictionary_stand_for_their_words(lines):
    assert tokenry.words("姚明进入总决赛C#", dictionary=lines) == ["姚明", "进入总决赛", "C#"]


def test_a_number_in_a_plain_dictionary_is_part_of_its_word():
    words = ["Windows 10", "小米 14", "华为 mate", "姚明"]
    assert tokenry.words(" ".join(words), dictionary=words) == words


def test_a_users_word_is_not_found_inside_a_spaced_word():
    assert tokenry.words("concatenate", dictionary=["cat"]) == ["concatenate"]


@pytest.mark.parametrize("words", ["姚明", [1], ["长" * 101], 3])
def test_a_wrong_dictionary_is_refused(words):
    with pytest.raises(tokenry.TokenryError, match="dictionary"):
        Dictionary(words)


@settings(derandomize=True, max_examples=300)
@given(st.text("中国のカーก\u0e31ກa1. 。\n\u3099\ufe00𠀀"))
def test_no_word_reaches_across_a_space(text):
    marks = split_runs(text) or bytes(len(text) + 1)
    assert len(marks) == len(text) + 1
    assert all(marks[n] != Mark.JOIN for n, character in enumerate(text) if character.isspace())
