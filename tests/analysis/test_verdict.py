import pytest
from tokenizers import models

import tokenry

TEXTS = {"en": ["aaaa"], "es": ["bbbb"]}


@pytest.fixture
def made(saved):
    """A tokenizer of the letters a and b, with a merge that doubles each of these strings."""

    def made(*halves):
        tokens = ["a", "b", *(half * 2 for half in halves)]
        merges = [(half, half) for half in halves]
        return saved(models.BPE({token: id for id, token in enumerate(tokens)}, merges))

    return made


def test_the_cheapest_need_not_be_the_fairest(made):
    found = tokenry.compare({"skewed": made("a", "aa"), "even": made()}, TEXTS, parallel=True)
    assert (found.cheapest, found.fairest) == (["skewed"], ["even"])
    assert str(found).startswith("skewed is cheapest, and even is fairest\n")
    assert "skewed needs 5; even needs 3 more." in found.opening().text
    assert "0.000 for even, 0.300 for skewed" in found.opening().text


def test_a_tie_names_both(made):
    found = tokenry.compare({"x": made("a"), "y": made("b")}, TEXTS, parallel=True)
    assert found.opening().title == "x and y are jointly cheapest and fairest"


def test_only_parallel_texts_have_a_fairest(made):
    found = tokenry.compare({"x": made("a"), "y": made()}, TEXTS)
    assert (found.opening().title, found.fairest) == ("x is cheapest", [])


def test_one_tokenizer_is_not_called_cheapest(made):
    found = tokenry.compare({"x": made("a")}, TEXTS, parallel=True).opening()
    assert found.title == "x needs 6 tokens for both texts"
    assert "es costs most: 2.00 times the tokens of en" in found.text


def test_losing_text_does_not_pass_for_being_cheap(gpt2, bert):
    both = {"gpt2": gpt2, "bert": bert}
    assert tokenry.compare(both, ["🌍🌍🌍"]).cheapest == []
    assert "bert does not give all text back" in tokenry.compare(both, ["A    B"]).opening().text
