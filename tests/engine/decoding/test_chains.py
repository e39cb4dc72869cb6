"""Random chains, vocabularies and ids, against tokenizers."""

import json

import pytest
import tokenizers
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tokenry.engine.compiling.decoders import decoder_of
from tokenry.spec import AddedToken, Pattern, Spec, decoders, models

FRAGMENTS = ["a", "b", " ", "▁", "##", "</w>", "|", "<pad>", ".", "'", "n't", "do not", "Ġ", "語"]
HALVES = ["Ã", "©", "â", "Ĥ", "¬"]  # é and € in the byte alphabet
BYTES = ["<0x20>", "<0x61>", "<0xC3>", "<0xa9>", "<0xE2>", "<0x96>", "<0x81>"]

words = st.lists(st.sampled_from(FRAGMENTS + HALVES), max_size=4).map("".join)
tokens = words | st.sampled_from([*BYTES, " ", "▁", "a" * 15, "b" * 16, "▁" * 20])
patterns = st.builds(
    Pattern, st.sampled_from(["▁", "a", "aa", "aba", "</w>", " "]), st.just("literal")
) | st.builds(Pattern, st.sampled_from(["a+", " ?b", "^a"]))
parts = st.one_of(
    st.sampled_from([decoders.ByteLevel(), decoders.ByteFallback(), decoders.Fuse()]),
    st.builds(decoders.WordPiece, st.sampled_from(["##", "", "a"]), st.booleans()),
    st.builds(decoders.Metaspace, st.just("▁"), st.sampled_from(["always", "first", "never"])),
    st.builds(decoders.BPE, st.sampled_from(["</w>", "a", ""])),
    st.builds(decoders.CTC, st.just("<pad>"), st.just("|"), st.booleans()),
    st.builds(decoders.Replace, patterns, st.sampled_from(["", " ", "ab"])),
    st.builds(decoders.Strip, st.sampled_from(" a▁"), st.integers(0, 3), st.integers(0, 2)),
)
LLAMA = (
    decoders.Replace(Pattern("▁", "literal"), " "),
    decoders.ByteFallback(),
    decoders.Fuse(),
    decoders.Strip(" ", 1, 0),
)
joins = st.sampled_from([(decoders.ByteLevel(),), LLAMA[1:3], LLAMA[2:3]])
chains = st.one_of(
    st.lists(parts, max_size=4).map(tuple),
    st.builds(lambda join, after: (*join, *after), joins, st.lists(parts, max_size=2)),
    st.sampled_from([None, LLAMA]),
)
thorough = settings(max_examples=600, deadline=None, derandomize=True)


@st.composite
def cases(draw):
    vocabulary = draw(st.lists(tokens, min_size=1, max_size=8, unique=True))
    size = len(vocabulary)
    added = (AddedToken(size, "<s>", special=True), AddedToken(size + 1, "▁x y"))
    spec = Spec(models.WordLevel(tuple(vocabulary)), added, decoders=draw(chains))
    return spec, draw(st.lists(st.integers(0, size + 1), max_size=12)), draw(st.booleans())


def as_json(part):
    fields = {name: getattr(part, name) for name in part.__struct_fields__}
    if isinstance(part, decoders.Replace):
        kind = "String" if part.pattern.dialect == "literal" else "Regex"
        fields["pattern"] = {kind: part.pattern.source}
    name = type(part).__name__
    if name == "ByteLevel":
        fields = {"add_prefix_space": False, "trim_offsets": False}
    return {"type": "BPEDecoder" if name == "BPE" else name, **fields}


def reference(spec):
    vocabulary = {token: id for id, token in enumerate(spec.model.tokens)}
    file = {"model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"}}
    if spec.decoders is not None:
        file["decoder"] = {"type": "Sequence", "decoders": [as_json(p) for p in spec.decoders]}
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(file))
    tokenizer.add_special_tokens(["<s>"])
    tokenizer.add_tokens(["▁x y"])
    return tokenizer


@thorough
@given(cases())
def test_any_chain_decodes_as_the_reference_does(case):
    spec, ids, skip = case
    try:
        expected = reference(spec).decode(ids, skip)
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        assume(False)
    # There the reference lets a bad byte spoil its neighbours.
    assume("\ufffd" not in expected or decoders.ByteFallback() not in spec.decoders)
    assert decoder_of(spec).decode(ids, skip) == expected


@thorough
@given(cases())
def test_a_stream_joins_up_to_the_decoded_text(case):
    spec, ids, skip = case
    decoder = decoder_of(spec)
    stream = decoder.stream([], skip)
    streamed = "".join(map(stream.step, ids)) + stream.flush()
    assert [streamed, streamed] == decoder.decode_batch([ids, ids], skip)


@thorough
@given(cases())
def test_a_stream_is_not_changed_by_those_before_it(case):
    spec, ids, skip = case
    decoder = decoder_of(spec)
    decoder.stream(ids[::-1], not skip)
    stream = decoder.stream([], skip)
    assert "".join(map(stream.step, ids)) + stream.flush() == decoder.decode(ids, skip)


@thorough
@given(cases(), st.integers(0, 12))
def test_steps_in_bulk_join_up_to_the_decoded_bytes(case, cut):
    spec, ids, skip = case
    decoder = decoder_of(spec)
    stream = decoder.stream([], skip)
    streamed = stream.step_bytes(ids[:cut]) + stream.step_bytes(ids[cut:], final=True)
    assert streamed == decoder.decode_bytes(ids, skip)


@thorough
@given(cases(), st.integers(0, 12))
def test_a_stream_gives_what_follows_its_prompt(case, cut):
    spec, ids, skip = case
    decoder = decoder_of(spec)
    prompt, whole = decoder.decode(ids[:cut], skip), decoder.decode(ids, skip)
    assume(whole.startswith(prompt) and not prompt.endswith("\ufffd"))
    stream = decoder.stream(ids[:cut], skip)
    assert prompt + "".join(map(stream.step, ids[cut:])) + stream.flush() == whole


@pytest.mark.parametrize(
    ("chain", "vocabulary", "steps"),
    [
        (LLAMA, ["▁", "<0xC3>", "<0xA9>", "▁a"], ["", "", "é", " a"]),
        ((decoders.WordPiece(),), ["a", "##b", "c", "."], ["a", "b", " c", "."]),
        ((decoders.CTC(),), ["a", "<pad>", "|", "b"], ["a", "", " ", "b"]),
        (
            (decoders.ByteLevel(), decoders.Replace(Pattern("</w>", "literal"), " ")),
            ["a</w>", "b</", "w>"],
            ["a ", "b", " "],
        ),
    ],
)
def test_a_stream_releases_text_as_soon_as_it_is_settled(chain, vocabulary, steps):
    stream = decoder_of(Spec(models.WordLevel(tuple(vocabulary)), decoders=chain)).stream([], True)
    assert [stream.step(id) for id in range(len(vocabulary))] == steps


@pytest.mark.parametrize(
    ("chain", "token", "data"),
    [
        (LLAMA, "▁a", b" a"),
        (LLAMA, "<0xC3>", b"\xc3"),
        ((decoders.ByteLevel(),), "ĠÃ", b" \xc3"),
        ((decoders.WordPiece(),), "a", b" a"),
        ((decoders.WordPiece(),), "##a", b"a"),
        ((decoders.BPE(),), "a</w>", b"a "),
        ((decoders.Fuse(), LLAMA[0]), "▁a", b" a"),
    ],
)
def test_token_bytes_are_those_in_the_middle_of_a_text(chain, token, data):
    assert decoder_of(Spec(models.WordLevel((token,)), decoders=chain)).token_bytes(0) == data


def test_chains_on_which_the_reference_panics_give_empty_text():
    model = models.WordLevel((" ",))
    assert decoder_of(Spec(model, decoders=(decoders.Strip(" ", 1, 1),))).decode([0], True) == ""
    assert decoder_of(Spec(model, decoders=(decoders.BPE(),))).decode([], True) == ""


def test_a_normalized_added_token_decodes_as_its_normalized_text():
    spec = Spec(models.WordLevel(("a",)), (AddedToken(1, "Day", normalized=True),))
    assert decoder_of(spec, {1: "day"}).decode([0, 1], True) == "a day"
