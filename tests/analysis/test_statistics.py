import random
import unicodedata
from collections import Counter

import numpy as np
import pytest
import tokenizers

import tokenry
from tests.fixtures import corpora
from tokenry.analysis import reading
from tokenry.analysis.characters import fold_case
from tokenry.unicode import tables


def test_the_republic_has_its_published_counts(corpus):
    corpus("english")  # skips if the data is missing
    found = tokenry.stats(corpora.DATA / "plato.txt", ["character", "word"], style="whitespace")
    counts = {name: (unit.instances, unit.types) for name, unit in found.units.items()}
    assert counts == {"character": (1_214_416, 85), "word": (219_263, 20_727)}


@pytest.mark.parametrize(
    ("options", "instances", "types"),
    [({}, 8, 7), ({"casefold": True}, 8, 6), ({"casefold": True, "punctuation": False}, 6, 4)],
)
def test_case_and_punctuation_can_be_ignored(options, instances, types):
    words = tokenry.stats(["The picnic was, the picnic Rained!"], **options).units["word"]
    assert (words.instances, words.types) == (instances, types)


def test_the_commonest_and_those_seen_once_are_listed():
    words = tokenry.stats(["The picnic was a great picnic"], top=2).units["word"]
    assert (words.commonest[0], words.hapaxes, words.seen_once) == (
        ("picnic", 2),
        4,
        ["The", "was"],
    )


def test_case_folding_is_unicodes():
    """For the letters that both the interpreter and our tables have."""
    ours = (c for first, last in tables.property_ranges("letter") for c in range(first, last + 1))
    known = [c for c in map(chr, ours) if unicodedata.category(c) in ("Lu", "Ll")]
    assert len(known) > 4000
    assert [c for c in known if fold_case(c) != fold_case(c.casefold())] == []
    assert len(set(map(fold_case, known))) == len(set(map(str.casefold, known)))


def test_ngrams_stay_inside_a_document():
    found = tokenry.stats(["Data science is fun", "fun fact"], ngrams=2).units["2-gram"]
    assert found.counts == Counter(["Data science", "science is", "is fun", "fun fact"])


def test_a_long_document_counts_as_if_it_were_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "PASSAGE", 50_000)
    words = random.Random(0).choices(["alpha", "beta", "gamma", "delta\r\n"], k=400_000)
    (tmp_path / "long.txt").write_bytes(b"\xef\xbb\xbf" + " ".join(words).encode())
    found = tokenry.stats(tmp_path / "long.txt", ["character"], ngrams=3)
    assert found.documents == 1
    assert found.units["3-gram"].instances == len(words) - 2
    assert found.units["character"].counts == Counter(" ".join(words).replace("\r", ""))


def test_tokens_are_the_references(real, gpt2, udhr):
    rows = tokenizers.Tokenizer.from_file(str(real("gpt2"))).encode_batch(udhr[:4])
    expected = Counter(id for row in rows for id in row.ids)
    found = tokenry.stats(udhr[:4], (), tokenizers={"a": gpt2}).units["token (a)"]
    assert sorted(found.counts.values()) == sorted(expected.values())


def test_a_document_that_cannot_be_spelled_is_named(saved):
    tokenizer = saved(tokenizers.models.BPE({"a": 0, "b": 1}, []))
    with pytest.raises(tokenry.EncodeError, match=r"document 2: .*U\+0063"):
        tokenry.stats(["ab", "abc"], tokenizers=tokenizer)


@pytest.mark.parametrize("exponent", [1.3, 1.6, 2.0])
def test_the_fits_recover_known_exponents(exponent):
    """Words drawn by Zipf's law with exponent α follow Heaps' with 1 / α."""
    ranks = np.random.default_rng(0).zipf(exponent, 200_000)
    words = tokenry.stats([" ".join(map(str, ranks))], "word", style="whitespace").units["word"]
    assert words.zipf.exponent == pytest.approx(exponent, abs=0.04)
    assert words.heaps.exponent == pytest.approx(1 / exponent, abs=0.04)


def test_a_short_or_empty_text_gets_no_fit():
    for texts in (["One two."], [""], []):
        found = tokenry.stats(texts)
        assert found.units["word"].zipf is found.units["word"].heaps is None
        assert "instances" in str(found)


def test_sentences_that_mix_scripts_are_counted():
    found = tokenry.stats(["இது ஒரு test.", "Café 12.", "私はパンを食べる。", "Привет world."])
    assert found.mixes == {"Latin + Tamil": 1, "Cyrillic + Latin": 1}
    assert (found.mixed_sentences, found.scripts["Cyrillic"]) == (2, 6)


@pytest.mark.parametrize("options", [{"units": "line"}, {"top": -1}, {"ngrams": 0}, {"feild": "x"}])
def test_a_bad_option_is_refused(options):
    with pytest.raises(tokenry.ArgumentError):
        tokenry.stats(["text"], **options)
