"""Unigram's samples and n best, against listing every spelling."""

import math
from collections import Counter
from itertools import product
from random import Random

import pytest

import tokenry
from tokenry.spec import AddedToken, Spec, splitters
from tokenry.spec.models import Unigram


@pytest.fixture(scope="module")
def t5(real):
    return tokenry.load(real("t5"))


def random_tokenizer(random):
    longer = ["".join(letters) for n in (2, 3, 4) for letters in product("ab", repeat=n)]
    tokens = ("a", "b", *random.sample(longer, 14))
    model = Unigram(tokens, scores=tuple(-random.uniform(1, 6) for _ in tokens))
    added = (AddedToken(len(tokens), "!"),)
    return tokenry.Tokenizer(Spec(model, added, splitters=(splitters.WhitespaceSplit(),)))


def every_spelling(tok, text):
    if not (text := text.lstrip()):
        return [((), 0.0)]
    scores = (*tok.spec.model.scores, 0)
    return [
        ((id, *ids), scores[id] + score)
        for token, id in tok.vocab.items()
        if text.startswith(token)
        for ids, score in every_spelling(tok, text[len(token) :])
    ]


@pytest.mark.parametrize("seed", range(30))
def test_the_n_best_are_the_best_of_all(seed):
    random = Random(seed)
    tok, text = random_tokenizer(random), "".join(random.choices("aaaabbbb !", k=13))
    everything, n = dict(every_spelling(tok, text)), random.choice([1, 2, 7, 60, 5000])
    best = tok.nbest(text, n)
    expected = sorted(everything.values(), reverse=True)[:n]
    assert [one.score for one in best] == pytest.approx(expected)
    assert [everything[ids] for ids in dict.fromkeys(tuple(one.ids) for one in best)] == (
        pytest.approx(expected)
    )


@pytest.mark.parametrize(("alpha", "nbest"), [(0, None), (0.4, None), (1, None), (0.4, 3)])
def test_a_spelling_is_drawn_by_its_probability_to_the_power_alpha(alpha, nbest):
    tok, text = random_tokenizer(Random(0)), "abab!ba a"
    ranked = sorted(every_spelling(tok, text), key=lambda one: -one[1])[:nbest]
    total = sum(math.exp(alpha * score) for _, score in ranked)
    counts = Counter(tuple(tok.sample(text, alpha=alpha, nbest=nbest, seed=s)) for s in range(6000))
    assert counts.keys() <= dict(ranked).keys()
    for ids, score in ranked:
        assert counts[ids] / 6000 == pytest.approx(math.exp(alpha * score) / total, abs=0.02)


@pytest.mark.parametrize("name", ["t5", "t5-model"])
def test_the_best_is_what_encode_gives(real, corpus, name):
    tok = tokenry.load(real(name))
    for text in [*corpus("multilingual")[:20], *corpus("code")[:20], "", " ", "------- ......."]:
        assert tok.nbest(text, 2)[0].ids == tok.encode(text)


def test_a_long_piece_is_sampled_whole(t5):
    text = "ACGT" * 50_000
    assert t5.decode(t5.sample(text, alpha=1, seed=0)) == text


def test_text_becomes_a_control_token_only_when_allowed(t5):
    rows = [t5.sample("a</s>", False, seed=seed) for seed in range(30)]
    rows += [one.ids for one in t5.nbest("a</s>", 30, False)]
    assert not any(t5.eos_id in row for row in rows)
    assert t5.sample("</s>", False, True) == t5.nbest("</s>", 9, False, True)[0].ids == [t5.eos_id]


@pytest.mark.parametrize("options", [{"alpha": -1}, {"nbest": 0}, {"nbest": 10**9}, {"dropout": 0}])
def test_a_bad_option_is_named(t5, options):
    with pytest.raises(tokenry.ArgumentError, match=next(iter(options))):
        t5.sample("a", **options)
