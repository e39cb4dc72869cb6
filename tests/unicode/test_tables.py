"""Every code point of every table is as its reference has it."""

import json
import random
import subprocess
from pathlib import Path

import pytest
from tokenizers import Regex, decoders, normalizers, pre_tokenizers

from tokenry.unicode import (
    combining_classes,
    compositions,
    difference,
    mapping,
    ranges,
    ranges_of,
    tables,
)

PROBE = Path(__file__).parents[2] / "tools" / "unicode_probe.py"
TEXT = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))
HANGUL = range(0xAC00, 0xD7A4)
BERT_OFF = {"clean_text": False, "handle_chinese_chars": False, "lowercase": False}


def members(table):
    return "".join(chr(point) for low, high in table for point in range(low, high + 1))


def removal(table):
    return dict.fromkeys(map(ord, members(table)))


def normalized(normalizer, text):
    """Each character by itself, so that marks keep their order."""
    return normalizer.normalize_str("|".join(text))


def pieces(splitter, text):
    return [piece for piece, _ in splitter.pre_tokenize_str(text)]


@pytest.mark.parametrize(
    ("name", "normalizer"),
    [
        ("lowercase", normalizers.Lowercase()),
        ("nfd", normalizers.NFD()),
        ("nfkd", normalizers.NFKD()),
    ],
)
def test_mappings_are_the_normalizers(name, normalizer):
    assert "|".join(TEXT).translate(mapping(name, "1.0")) == normalized(normalizer, TEXT)


def test_bert_control_is_what_clean_text_removes():
    clean = normalizers.BertNormalizer(**BERT_OFF | {"clean_text": True})
    spaces = dict.fromkeys(removal(ranges("whitespace", "1.0")), " ")
    table = spaces | removal(ranges("bert_control", "1.0"))
    assert TEXT.translate(table) == clean.normalize_str(TEXT)


def test_nonspacing_marks_are_what_bert_strips():
    strip = normalizers.BertNormalizer(**BERT_OFF, strip_accents=True)
    decomposed = "|".join(TEXT).translate(mapping("nfd", "1.0"))
    assert decomposed.translate(removal(ranges("nonspacing_mark", "1.0"))) == normalized(
        strip, TEXT
    )


def test_combining_marks_are_what_strip_accents_removes():
    expected = normalizers.StripAccents().normalize_str(TEXT)
    assert TEXT.translate(removal(ranges("combining_mark", "1.0"))) == expected


@pytest.mark.parametrize(
    ("name", "splitter"),
    [("punctuation", pre_tokenizers.Punctuation()), ("numeric", pre_tokenizers.Digits(True))],
)
def test_splitters_isolate_the_members_and_nothing_else(name, splitter):
    inside, outside = members(ranges(name, "1.0")), TEXT.translate(removal(ranges(name, "1.0")))
    assert pieces(splitter, "a".join(inside)) == list("a".join(inside))
    assert pieces(splitter, outside) == [outside]


def test_words_and_whitespace_are_those_of_the_whitespace_splitter():
    word, space = ranges("word", "1.0"), ranges("whitespace", "1.0")
    other = TEXT.translate(removal(word) | removal(space))
    text = members(space) + members(word) + other
    assert pieces(pre_tokenizers.Whitespace(), text) == [members(word), other]


def test_combining_classes_give_the_order_of_nfd():
    classes, decomposed = combining_classes("1.0"), mapping("nfd", "1.0")
    marks = [chr(point) for point in classes if point not in decomposed] * 3
    random.Random(0).shuffle(marks)
    expected = normalizers.NFD().normalize_str("".join(marks))
    assert "".join(sorted(marks, key=lambda mark: classes[ord(mark)])) == expected
    starters = TEXT.translate(dict.fromkeys([*classes, *decomposed]))
    text = "\u0345\u0334".join(starters)
    assert normalizers.NFD().normalize_str(text) == "\u0334\u0345".join(starters)


def test_compositions_are_all_that_nfc_makes():
    table, nfc = compositions("1.0"), normalizers.NFC()
    assert nfc.normalize_str("|".join(table)) == "|".join(table.values())
    composites = map(chr, mapping("nfd", "1.0"))
    assert {c for c in composites if nfc.normalize_str(c) == c} == set(table.values())


@pytest.mark.parametrize(
    "name", ["l", "lu", "ll", "lt", "lm", "lo", "m", "n", "nd", "p", "s", "c", "space", "han"]
)
def test_the_properties_of_real_patterns_are_onigurumas(name):
    expected = decoders.Replace(Regex(rf"\P{{{name}}}+"), "").decode([TEXT])
    assert members(difference(tables.property_ranges(name), ((0xD800, 0xDFFF),))) == expected


def test_the_second_edition_is_tokenizers_1(tokenizers1):
    probed = json.loads(subprocess.check_output([tokenizers1, PROBE]))
    for name, points in probed["sets"].items():
        assert ranges(name, "2.0") == ranges_of(map(chr, points)), name
    for name in ("lowercase", "nfd", "nfkd"):
        ours = {
            str(point): new for point, new in mapping(name, "2.0").items() if point not in HANGUL
        }
        assert ours == probed["tables"][name], name
    ours = {pair: one for pair, one in compositions("2.0").items() if ord(one) not in HANGUL}
    assert ours == probed["tables"]["compositions"]
    assert set(combining_classes("2.0")) ^ set(probed["non_starters"]) <= set(mapping("nfd", "2.0"))
