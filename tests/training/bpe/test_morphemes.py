import pytest
import tokenizers

import tokenry
from tests.fixtures.guided import WORD, score


@pytest.fixture(scope="module")
def texts(corpus):
    return [text[:3000] for text in corpus("indic") if WORD.search(text)]


def test_guided_tokens_keep_letters_and_follow_morphemes_at_little_cost(texts):
    taught, words = texts[1::2], WORD.findall(" ".join(texts[::2]))[:2000]
    seen = set(tokenry.graphemes(" ".join(taught), "ta"))
    guided = score(tokenry.train(taught, vocab_size=1500, morphemes="ta"), words, seen)
    plain = score(tokenry.train(taught, vocab_size=1500), words, seen)
    assert guided[0] <= 1.1 * plain[0]
    assert guided[2] == 0 < plain[2]
    assert guided[3] > plain[3]


@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_a_rare_conjunct_is_never_cut_and_the_file_is_plain_bpe(tmp_path):
    words = {"லக்ஷ்மி": 1, "ஸ்ரீ": 1, "லக்": 50, "மரங்கள்": 50, "பஸ்": 50, "ரீல்": 50}
    tokenizer = tokenry.train(words, merges=80, morphemes="ta")
    assert len(tokenizer.encode("க்ஷ்")) == len(tokenizer.encode("ஸ்ரீ")) == 1
    tokenizer.save(tmp_path / "tokenizer.json")
    reference = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    assert reference.encode(" ".join(words)).ids == tokenizer.encode(" ".join(words))
