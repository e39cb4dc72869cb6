"""Training Unigram."""

import math
from random import Random

import pytest
import tokenizers

import tokenry

AWKWARD = ["a ▁ b\0\r\n", "<0x41> <unk> <s>", "🦀 \U0010ffff é", "  x   y  ", ""]


@pytest.fixture(scope="module")
def texts(corpus):
    return corpus("english")[:30] + corpus("multilingual")[:30] + corpus("chinese")[:5]


@pytest.mark.parametrize(
    "options", [{}, {"byte_fallback": True}, {"split": "sentencepiece"}, {"split": "none"}]
)
def test_the_saved_file_gives_the_same_ids_in_the_reference(texts, udhr, tmp_path, options):
    tok = tokenry.train(texts + AWKWARD * 50, "unigram", 1500, special_tokens=["<s>"], **options)
    path = tok.save(tmp_path / "tokenizer.json")
    reference = tokenizers.Tokenizer.from_file(str(path))
    assert tok.vocab_size == len(tok.vocab) == 1500
    assert tokenry.load(path).spec.model == tok.spec.model
    for text in [*AWKWARD, *(text[:300] for text in udhr)]:
        assert tok.encode(text, allow_special=True) == reference.encode(text).ids
        if options.get("split") != "sentencepiece" or not ("▁" in text or text.startswith(" ")):
            assert tok.decode(tok.encode(text)) == tok.decode(tok.sample(text, seed=0)) == text


def test_it_recovers_the_tokens_and_probabilities_that_made_the_text():
    random, truth = Random(0), {"abc": 0.4, "cab": 0.3, "dde": 0.2, "ead": 0.1}
    texts = ["".join(random.choices([*truth], [*truth.values()], k=30)) for _ in range(500)]
    model = tokenry.train(texts, "unigram", 256 + 4).spec.model
    learned = {t: math.exp(s) for t, s in zip(model.tokens, model.scores, strict=True) if t[1:]}
    assert learned == pytest.approx(truth, abs=0.02)


def test_it_compresses_unseen_text_as_well_as_the_reference(corpus):
    lines = [line.strip() for text in corpus("english") for line in text.splitlines()]
    seen, unseen = lines[::2], lines[1::2]
    reference = tokenizers.SentencePieceUnigramTokenizer()
    reference.normalizer = tokenizers.normalizers.Sequence([])
    reference.train_from_iterator(seen, 2000, False, ["<unk>"], unk_token="<unk>")
    tok = tokenry.train(seen, "unigram", 2000, "sentencepiece", byte_fallback=False)
    theirs = sum(len(one.ids) for one in reference.encode_batch(unseen))
    assert 0.99 * len(tok.encode_batch(unseen).ids) <= theirs


def test_any_number_of_workers_gives_the_same_file(texts, tmp_path):
    paths = [
        tokenry.train(texts, "unigram", 1000, workers=n).save(tmp_path / f"{n}.json")
        for n in (1, 3)
    ]
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_no_token_joins_part_of_a_character_to_another(texts):
    tok = tokenry.train(texts, "unigram", 2000)
    for data in map(tok.id_to_bytes, range(2000)):
        assert len(data) == 1 or data.decode(errors="ignore").encode() == data


def test_one_huge_piece_is_used_to_its_end():
    text = "".join(Random(0).choices("ACGT", k=200_000)) + "wxyz" * 500
    tok = tokenry.train([text], "unigram", 400)
    assert tok.count("wxyz" * 20) < 20
    assert tok.decode(tok.encode(text)) == text


@pytest.mark.parametrize("byte_level", [True, False])
def test_seed_tokens_are_whole_and_lengths_are_limited(texts, byte_level):
    seeds = ["eeeeee", " the", "zq", "மி"]
    options = {"seed_tokens": seeds, "max_token_length": 6, "byte_level": byte_level}
    tok = tokenry.train(texts, "unigram", 900, **options)
    assert [tok.count(seed) for seed in seeds] == [1] * 4
    assert max(map(len, tok.vocab)) == 6
    assert tok.vocab_size == 900


def test_rare_letters_are_unknown_past_the_alphabet():
    options = {"byte_level": False, "byte_fallback": False, "max_alphabet": 2}
    tok = tokenry.train({"abab": 9, "abc": 2}, "unigram", 4, **options)
    assert tok.encode("abc")[-1] == tok.unk_id


def test_the_size_is_checked_against_the_alphabet_and_the_source():
    with pytest.raises(tokenry.ArgumentError, match="at least 256"):
        tokenry.train(["low lower"], "unigram", 255)
    with pytest.warns(UserWarning, match="not 1,000"):
        assert tokenry.train(["low low lower"], "unigram", 1000).vocab_size < 300
    assert tokenry.train(["低 low low"], "unigram", 256).count("低 low") == 7
