"""Parity-aware BPE evens out what languages cost."""

import pytest

from tokenry import ArgumentError, train


def test_each_merge_serves_the_language_that_is_worst_off():
    sources = {"big": {"abcd": 1000}, "small": {"wxyz": 1, "wx": 1, "wxy": 1}}
    parallel = {"big": ["ab", "cd"], "small": ["wxyz", "wx"]}
    tokenizer = train(sources, "parity", parallel=parallel, merges=4)
    # Costs of 4 and 6, 4 and 4, 3 and 4, then 3 and 3. A tie goes to the first language.
    assert [a + b for a, b in tokenizer.merges] == ["wx", "ab", "wxy", "cd"]


def test_parity_evens_out_the_cost_of_unseen_text(english, corpus, udhr, travels):
    tamil = [text for text in corpus("indic") if "க" in text][:10]
    lines = {
        "en": next(text for text in udhr if "All human beings" in text).splitlines(),
        "ta": next(text for text in udhr if "க" in text).splitlines(),
    }
    sources = {"en": english * 20, "ta": tamil}
    steering = {name: text[::2] for name, text in lines.items()}
    fair = train(sources, "parity", 1200, parallel=steering)

    def ratio(tokenizer):
        costs = [sum(map(tokenizer.count, text[1::2])) for text in lines.values()]
        return max(costs) / min(costs)

    assert ratio(fair) < 1.2 < 1.5 < ratio(train(sources, "bpe", 1200))
    travels(fair, lines["ta"])


def test_parity_needs_both_texts_of_each_language():
    with pytest.raises(ArgumentError, match="a source for each language"):
        train(["text"], "parity")
    with pytest.raises(ArgumentError, match="'ta' has no parallel text"):
        train({"en": ["a"], "ta": ["b"]}, "parity", parallel={"en": ["a"]})
    with pytest.raises(ArgumentError, match="'en': 1, 'ta': 2"):
        train({"en": ["a"], "ta": ["b"]}, "parity", parallel={"en": ["a"], "ta": ["b", "c"]})
