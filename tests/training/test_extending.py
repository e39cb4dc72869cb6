"""Extending a tokenizer for some scripts."""

import json
import warnings

import pytest
import transformers
from msgspec.structs import replace

import tokenry
from tests.fixtures import guided, ranks
from tokenry import ArgumentError, TokenryWarning, train
from tokenry.analysis.characters import scripts_in
from tokenry.spec import splitters

BASES = ["gpt2", "smollm", "o200k", "qwen", "mistral"]
SIGNS = "x = f(a);  // ❤️ 👩‍👩‍👧 cafe\u0301 ฿5 ।  it's\n\n\t1234"


@pytest.fixture(scope="module")
def base(real):
    return lambda name: tokenry.load(real(name), **(ranks.OPTIONS[name] if name == "qwen" else {}))


@pytest.fixture(scope="module")
def written_in(corpus, udhr):
    """`written_in(script)` is the Indic documents and the declarations that have that script."""
    return lambda script: [text for text in corpus("indic") + udhr if script in scripts_in(text)]


@pytest.fixture(scope="module")
def tamil(written_in):
    return written_in("Tamil")


def total(tokenizer, texts):
    return len(tokenizer.encode_batch(texts, add_special_tokens=False).ids)


def cut_graphemes(tokenizer, text):
    """The graphemes of a text that are tokens of their own, but are cut where they stand."""
    ends = {token.end for token in tokenizer.tokenize(text)}
    return [
        text[start:end]
        for start, end in tokenry.grapheme_spans(text)
        if ends.intersection(range(start + 1, end))
        and len(tokenizer.encode("\0" + text[start:end])) == len(tokenizer.encode("\0")) + 1
    ]


@pytest.mark.parametrize("options", [{}, {"keep_graphemes": True}])
@pytest.mark.parametrize("script", ["Tamil", "Devanagari"])
@pytest.mark.parametrize("name", BASES)
def test_only_the_sources_script_changes(
    base, written_in, corpus, udhr, travels, name, script, options
):
    old, (*source, unseen) = base(name), written_in(script)
    new = train([*source, *corpus("code")[:1]], extend=old, merges=500, **options)
    others = [text for text in udhr if script not in scripts_in(text)]
    others += [SIGNS, *corpus("code")[:3]]
    assert new.encode_batch(others).tolist() == old.encode_batch(others).tolist()
    assert new.vocab.items() > old.vocab.items()
    assert total(new, [unseen]) <= 1.1 * total(train(source, merges=500), [unseen])
    assert new.decode(new.encode(unseen, add_special_tokens=False)) == unseen
    if options:
        assert not cut_graphemes(new, unseen)
    if name in ("smollm", "mistral"):  # the others' files are large
        travels(new, [unseen, SIGNS, "abcதமிழ்12हिन्दी।"])


def test_old_merges_that_cut_graphemes_give_way(base, tamil):
    old = base("o200k")
    new = train(tamil, extend=old, merges=300, keep_graphemes=True)
    assert new.vocab_size == old.vocab_size + 300
    assert cut_graphemes(old, tamil[0])
    assert not cut_graphemes(new, tamil[0])


def test_morphemes_guide_an_extension(base, tamil, travels):
    def agreement(**options):
        new = train(tamil, extend=base("smollm"), merges=1000, **options)
        travels(new, tamil[:1])
        words = guided.WORD.findall(tamil[-1])
        return guided.score(new, words, set())[-1]

    assert agreement(morphemes="ta") > agreement(keep_graphemes=True) > agreement()


def test_a_letter_stays_with_its_mark_after_a_latin_one(base, tamil):
    new = train([*tamil, "aமி " * 1000], extend=base("gpt2"), merges=300)
    assert new.tokenize("aமி")[-1].start <= 1


def test_a_space_before_the_text_is_added_once(base, tamil, travels):
    old = tokenry.Tokenizer(replace(base("gpt2").spec, splitters=(splitters.ByteLevel(True),)))
    new = train(tamil, extend=old, merges=100)
    texts = ["Hello, world!", " Hello", "\nHello", SIGNS]
    assert new.encode_batch(texts).tolist() == old.encode_batch(texts).tolist()
    assert [token[1:] for token in new.tokenize(SIGNS)] == [t[1:] for t in old.tokenize(SIGNS)]
    travels(new, [*texts, tamil[0]])


def test_scripts_can_be_named(base, english, tamil):
    old, source = base("gpt2"), [*english, tamil[-1]]
    new = train(source, extend=old, merges=100, scripts=["tamil"])
    assert new.encode_batch(english).tolist() == old.encode_batch(english).tolist()
    assert new.spec == train(source, extend=old, merges=100, scripts=["Taml"]).spec
    assert total(new, tamil[-1:]) < total(old, tamil[-1:]) / 3


def test_a_latin_source_or_no_scripts_keep_the_split_and_learn_anything(base, english, tamil):
    old = base("gpt2")
    for source, options in ([*english, tamil[-1]], {}), (tamil, {"scripts": []}):
        new = train([*source, "qzx " * 5000], extend=old, merges=200, **options)
        assert new.spec.splitters == old.spec.splitters
        assert len(new.encode(" qzx")) == 1
        assert all(id in new.encode(new.id_to_bytes(id)) for id in range(50257, 50457))


def test_scripts_without_marks_keep_the_split(base, udhr):
    old, source = base("gpt2"), [text for text in udhr if "Cyrillic" in scripts_in(text)]
    new = train(source, extend=old, merges=200)
    assert new.spec.splitters == old.spec.splitters
    assert total(new, source) < total(old, source) / 2


@pytest.mark.parametrize("script", ["Georgian", "Thai", "Hiragana", "Hangul", "Arabic", "Myanmar"])
def test_other_scripts_become_cheaper(base, udhr, script):
    old, source = base("gpt2"), [text for text in udhr if script in scripts_in(text)]
    new = train(source, extend=old, merges=400)
    assert total(new, source) < total(old, source) / 2
    assert new.encode(SIGNS) == old.encode(SIGNS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scripts": ["Hindi"]}, "such as Tamil, Devanagari or Han, not 'Hindi'"),
        ({"scripts": ["Common"]}, "not 'Common'"),
        ({"scripts": "Tamil"}, r"give a list, such as \['Tamil'\]"),
        ({"scripts": ["Greek"]}, "no text in Greek"),
        ({"scripts": ["Tamil"], "extend": None}, "give extend"),
    ],
)
def test_wrong_scripts_are_named(base, options, message):
    with pytest.raises(ArgumentError, match=message):
        train(["தமிழ்"], **{"extend": base("gpt2"), "merges": 5} | options)


def save_beside_model(tokenizer, folder, model_type):
    (folder / "config.json").write_text(json.dumps({"model_type": model_type}))
    tokenizer.save(folder)


@pytest.mark.parametrize(
    ("name", "model_type"), [("gpt2", "gpt2"), ("smollm", "llama"), ("mistral", "mistral")]
)
def test_transformers_gives_the_same_ids_beside_the_model(base, tamil, tmp_path, name, model_type):
    new = train(tamil, extend=base(name), merges=200)
    with warnings.catch_warnings(action="error"):
        save_beside_model(new, tmp_path, model_type)
    loaded = transformers.AutoTokenizer.from_pretrained(tmp_path)
    texts = [tamil[-1], SIGNS]
    assert loaded(texts)["input_ids"] == new.encode_batch(texts).tolist()


def test_saving_says_how_to_load_what_transformers_would_split_anew(base, tamil, tmp_path):
    new, text = train(tamil, extend=base("qwen"), merges=200), tamil[-1]
    advice = "'qwen2'.*PreTrainedTokenizerFast.from_pretrained"
    with pytest.warns(TokenryWarning, match=advice):
        new.save(tmp_path / "alone")
    with pytest.warns(TokenryWarning, match=advice):
        save_beside_model(new, tmp_path, "qwen2")
    assert transformers.AutoTokenizer.from_pretrained(tmp_path).encode(text) != new.encode(text)
    plain = transformers.PreTrainedTokenizerFast.from_pretrained(tmp_path)
    assert plain.encode(text) == tokenry.load(tmp_path).encode(text) == new.encode(text)
    with warnings.catch_warnings(action="error"):
        base("qwen").save(tmp_path, force=True)
