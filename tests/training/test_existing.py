"""Extending a tokenizer, and training a new one with its pipeline."""

import pytest

import tokenry
from tokenry import ArgumentError, train


def total(tokenizer, texts):
    return len(tokenizer.encode_batch(texts).ids)


@pytest.mark.parametrize("name", ["gpt2", "modernbert", "mistral"])
def test_extending_keeps_old_ids_and_reaches_new_ones(real, corpus, travels, name):
    old, texts = tokenry.load(real(name)), corpus("indic")
    new = train(texts[5:], extend=old, vocab_size=old.vocab_size + 400)
    assert new.vocab_size == old.vocab_size + 400
    assert new.vocab.items() > old.vocab.items()
    assert new.special_tokens == old.special_tokens
    assert new.encode("Nothing changes here.") == old.encode("Nothing changes here.")
    assert total(new, texts[:5]) < 0.8 * total(old, texts[:5])
    assert [new.decode(new.encode(text)) for text in texts[:5]] == [
        old.decode(old.encode(text)) for text in texts[:5]
    ]
    for id in range(old.vocab_size, new.vocab_size):
        text = new.id_to_bytes(id)
        # SentencePiece puts a space before a text, which a null byte keeps off the token.
        assert id in new.encode(b"\0" + text if name == "mistral" else text)
    travels(new, texts[:5])


def test_extending_goes_on_where_training_stopped(english):
    first = train(english, vocab_size=700)
    assert train(english, extend=first, merges=300).spec == train(english, vocab_size=1000).spec


@pytest.mark.parametrize("name", ["roberta", "bert", "mistral"])
def test_a_pipeline_gets_a_new_vocabulary(real, english, travels, name):
    old = tokenry.load(real(name))
    new = train(english, like=old, vocab_size=1500, special_tokens=["<|new|>"])
    text = "Héllo,  World 123"
    assert (new.vocab_size, type(new.spec.model)) == (1500, type(old.spec.model))
    assert {*new.special_tokens} == {*old.special_tokens, "<|new|>"}
    assert new.explain(text)[:2] == old.explain(text)[:2]
    assert new.decode(new.encode(text), False) == old.decode(old.encode(text), False)
    travels(new, english[:5])


def test_what_the_existing_tokenizer_rules_out_is_refused(real):
    gpt2, bert = tokenry.load(real("gpt2")), tokenry.load(real("bert"))
    for options, message in [
        ({"extend": bert, "merges": 5}, "needs a BPE tokenizer"),
        ({"extend": gpt2}, "above the tokenizer's 50257"),
        ({"like": gpt2, "split": "bert"}, "split comes from the existing"),
        ({"like": bert, "algorithm": "bpe"}, "does not suit bpe"),
    ]:
        with pytest.raises(ArgumentError, match=message):
            train(["text"], **options)


@pytest.mark.parametrize(("limits", "wanted"), [({}, "16,257"), ({"vocab_size": 300}, "300")])
def test_running_out_of_pairs_gets_a_warning(limits, wanted):
    base = train(["ab"], merges=1)
    with pytest.warns(UserWarning, match=f"has 258 tokens, not {wanted}:"):
        train(["abc"], extend=base, merges=16_000, **limits)


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "superbpe"])
def test_only_a_shortfall_of_merges_gets_a_warning(algorithm, recwarn):
    train(["abc"], algorithm, 1000, merges=2)
    assert not recwarn
    with pytest.warns(UserWarning, match="holds no more"):
        train(["abc"], algorithm, merges=3)
