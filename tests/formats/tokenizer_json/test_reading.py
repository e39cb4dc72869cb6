"""Reading version 1.0, against `tokenizers`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, processors
from tokenizers import normalizers as norm
from tokenizers import pre_tokenizers as pre

from tokenry.errors import FormatError, TokenryError
from tokenry.formats.tokenizer_json import read
from tokenry.formats.tokenizer_json.writing import write
from tokenry.spec.merges import pack_pairs
from tokenry.spec.template import Fixed

VOCAB = {"a": 0, "b": 1, "ab": 2, "<s>": 3, "</s>": 4, "?": 5}
BPE = {"type": "BPE", "vocab": VOCAB, "merges": ["a b"]}
TEMPLATE = processors.TemplateProcessing(
    single="<s>:1 $A:2",
    pair="$B:3 both:4 $A",
    special_tokens=[("<s>", 3), {"id": "both", "ids": [3, 4], "tokens": ["<s>", "</s>"]}],
)
BERT = processors.BertProcessing(("</s>", 4), ("<s>", 3))
ROBERTA = processors.RobertaProcessing(("</s>", 4), ("<s>", 3))
STEPS = {
    "normalizer": [
        *(norm.BertNormalizer(False, False, True, False), norm.ByteLevel(), norm.Lowercase()),
        *(norm.NFC(), norm.NFD(), norm.NFKC(), norm.NFKD(), norm.Nmt(), norm.Prepend("▁")),
        *(norm.Replace("a.", "b"), norm.Replace(Regex("a."), ""), norm.Strip(False, True)),
        norm.Sequence([norm.StripAccents(), norm.NFC()]),
    ],
    "pre_tokenizer": [
        *(pre.BertPreTokenizer(), pre.ByteLevel(False, use_regex=False), pre.Digits(True)),
        *(pre.CharDelimiterSplit("x"), pre.FixedLength(3), pre.Metaspace("_", "first", False)),
        *(pre.Punctuation("contiguous"), pre.Split(Regex("a+"), "merged_with_next", True)),
        pre.Sequence([pre.UnicodeScripts(), pre.Whitespace(), pre.WhitespaceSplit()]),
    ],
    "decoder": [
        *(decoders.BPEDecoder("@"), decoders.ByteLevel(), decoders.CTC("p", "w", False)),
        *(decoders.Replace("a", "b"), decoders.Strip("_", 1, 2), decoders.WordPiece("@", False)),
        decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()]),
        decoders.Sequence([]),
    ],
}


def file(**fields):
    return json.dumps({"model": BPE} | fields).encode()


def small(**stages):
    tokenizer = Tokenizer(models.BPE(VOCAB, [("a", "b")]))
    for stage, step in stages.items():
        setattr(tokenizer, stage, step)
    return tokenizer


@pytest.mark.parametrize(("stage", "step"), [(k, s) for k in STEPS for s in STEPS[k]], ids=str)
def test_every_step_comes_back_as_the_reference_stored_it(stage, step):
    stored = small(**{stage: step}).to_str()
    assert Tokenizer.from_buffer(write(read(stored.encode()))).to_str() == stored


@pytest.mark.parametrize(
    "steps",
    [
        *([], [BERT], [ROBERTA], [TEMPLATE], [processors.ByteLevel(), TEMPLATE]),
        *([BERT, ROBERTA], [ROBERTA, BERT], [BERT, TEMPLATE]),
    ],
)
def test_processors_reduce_to_the_same_ids_and_type_ids(steps):
    reference = small(post_processor=processors.Sequence(steps))
    spec = read(reference.to_str().encode())
    for layout, texts in [(spec.template.single, "a"), (spec.template.pair, "ab")]:
        expected = reference.encode(*texts)
        assert [s.id if isinstance(s, Fixed) else s.sequence for s in layout] == expected.ids
        assert [slot.type_id for slot in layout] == expected.type_ids
        written = Tokenizer.from_buffer(write(spec)).encode(*texts)
        assert (written.ids, written.type_ids) == (expected.ids, expected.type_ids)


@pytest.mark.parametrize(
    "fields",
    [
        {
            "normalizer": {
                "normalizers": [{"strip_left": True, "strip_right": False}, {"prepend": "a"}]
            }
        },
        {"normalizer": {"clean_text": True, "handle_chinese_chars": True, "lowercase": False}},
        {"pre_tokenizer": {"type": "Metaspace", "replacement": "_", "add_prefix_space": True}},
        {"pre_tokenizer": {"type": "Punctuation"}},
        {"pre_tokenizer": {"type": "FixedLength"}},
        {"post_processor": {"sep": ["</s>", 4], "cls": ["<s>", 3]}},
        {"post_processor": {"type": "RobertaProcessing", "sep": ["</s>", 4], "cls": ["<s>", 3]}},
        {"decoder": {"prefix": "##", "cleanup": False}},
        {"model": {"vocab": VOCAB, "merges": ["#version: 0.2"]}},
        {"model": {"vocab": VOCAB, "unk_token": "?"}},
        {"model": {"vocab": [["a", -1], ["b", -2.5]], "unk_id": 0}},
    ],
)
def test_an_older_spelling_means_what_the_reference_makes_of_it(fields):
    modern = Tokenizer.from_buffer(file(**fields)).to_str()
    assert read(file(**fields)) == read(modern.encode())


FLAGS = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], st.booleans())
CONTENTS = st.sampled_from(["", "a", "<s>", "x", "y", "z"])
ADDED = st.fixed_dictionaries({"id": st.integers(0, 9), "content": CONTENTS} | FLAGS)


@given(st.lists(ADDED, max_size=6), st.booleans())
def test_added_tokens_get_the_ids_that_the_reference_assigns(entries, special):
    data = file(added_tokens=[entry | {"special": special} for entry in entries])
    expected = Tokenizer.from_buffer(data).get_added_tokens_decoder()
    fields = ["content", "special", *FLAGS]
    assert {a.id: [getattr(a, f) for f in fields] for a in read(data).added} == {
        id: [getattr(token, f) for f in fields] for id, token in expected.items()
    }


HALF = st.text('a"\\/ #é😀\n],', min_size=1, max_size=3) | st.just("x" * 700)


@given(st.lists(st.tuples(HALF, HALF), max_size=6), st.booleans(), st.sampled_from([None, 1]))
def test_merges_are_read_however_json_spells_them(pairs, escaped, indent):
    tokens = sorted({token for a, b in pairs for token in (a, b, a + b)})
    ids = {token: id for id, token in enumerate(tokens)}
    for merges in (pairs, [f"{a} {b}" for a, b in pairs if " " not in a + b]):
        model = {"vocab": ids, "merges": merges}
        text = json.dumps({"model": model}, ensure_ascii=escaped, indent=indent)
        assert read(text.encode()).model.merges == pack_pairs(ids, merges)


def test_a_byte_order_mark_and_crlf_change_nothing():
    text = small().to_str(pretty=True)
    assert read(text.replace("\n", "\r\n").encode("utf-8-sig")) == read(text.encode())


def test_an_unknown_token_outside_the_vocabulary_is_none():
    assert read(file(model=BPE | {"unk_token": "<unk>"})).model.unk_id is None


@pytest.mark.parametrize(("pad", "roles"), [("?", {"pad_token": "?"}), ("[PAD]", {})])
def test_stored_padding_gives_only_its_token_and_only_if_known(pad, roles):
    tokenizer = small()
    tokenizer.enable_padding(pad_token=pad, length=8)
    tokenizer.enable_truncation(1)
    spec = read(tokenizer.to_str().encode())
    assert spec.config.roles == roles
    assert Tokenizer.from_buffer(write(spec)).encode("aab").ids == [0, 2]


def nested(depth):
    return {"type": "Sequence", "normalizers": [nested(depth - 1)] if depth else []}


DAMAGED = {
    "'a' and 'z' both have the id 0": file(model=BPE | {"vocab": VOCAB | {"z": 0}}),
    "merge 2, 'a x'": file(model=BPE | {"merges": ["a b", "a x"]}),
    "merge 2, .* the token '<'": file(model=BPE | {"merges": ["a b", "< s>"]}),
    "merge 1, .* is not a pair": file(model=BPE | {"merges": [["a", "b", "a"]]}),
    "`merges` must be a list": file(model=BPE | {"merges": None}),
    "damaged or incomplete": file()[:50],
    "model: the type 'Magic' is not supported": file(model=BPE | {"type": "Magic"}),
    "normalizer: the type 'Magic'": file(normalizer={"type": "Magic"}),
    "post_processor: the type 'Magic'": file(post_processor={"type": "Magic"}),
    "ByteLevel: the field `add_prefix_space`": file(pre_tokenizer={"type": "ByteLevel"}),
    "not base64": file(normalizer={"type": "Precompiled", "precompiled_charsmap": "é"}),
    "'a' has the score": file(model={"vocab": [["a", "-1"]]}),
    "version '3.0'": file(version="3.0"),
    "nested past the limit": file(normalizer=nested(40)),
    "nested too deeply": b'{"normalizer": {"x": ' + b"[" * 100_000,
    "missing required field `model`": b"{}",
}


@pytest.mark.parametrize("message", DAMAGED)
def test_damage_is_named(message):
    with pytest.raises(FormatError, match=message):
        read(DAMAGED[message])


def whole_files():
    vocabularies = [
        models.BPE(VOCAB, [("a", "b")], unk_token="?"),
        models.WordPiece(VOCAB, unk_token="?"),
        models.Unigram([(token, -1.5) for token in VOCAB], 5),
    ]
    for model, processor in zip(vocabularies, [TEMPLATE, ROBERTA, BERT], strict=True):
        tokenizer = small(model=model, post_processor=processors.Sequence([processor]))
        tokenizer.normalizer = norm.Sequence(STEPS["normalizer"])
        tokenizer.pre_tokenizer = pre.Sequence(STEPS["pre_tokenizer"])
        tokenizer.decoder = decoders.Sequence(STEPS["decoder"])
        tokenizer.add_tokens([AddedToken("<x>", normalized=False)])
        yield tokenizer.to_str()
    pieces = [{"ids": [3], "type_id": 1}, {"seq": "A"}]
    metaspace = {"replacement": "_", "prepend": "always", "whitespace_match": "only_space"}
    pattern = {"Regex": {"pattern": "a+", "syntax": "fancy_regex"}}
    yield file(
        version="2.0",
        model=BPE | {"byte_level": True},
        piece_normalizer={"type": "Metaspace"} | metaspace,
        pre_tokenizer={"type": "Split", "pattern": pattern},
        post_processor={"type": "TemplateProcessing", "single": pieces, "pair": pieces},
    ).decode()


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


FILES = list(whole_files())
VALUES = [
    None,
    True,
    -1,
    0,
    7,
    2**31,
    2**70,
    0.5,
    "",
    "ab",
    "\ud800",
    "Sequence",
    [],
    [[]],
    {},
    [{}],
]


@pytest.mark.parametrize("text", FILES, ids=["BPE", "WordPiece", "Unigram", "2.0"])
def test_any_one_wrong_value_gives_a_spec_or_our_error(text):
    document = json.loads(text)
    refusals = 0
    for node, key in list(places(document)):
        original = node[key]
        for node[key] in VALUES:
            try:
                Tokenizer.from_buffer(write(read(json.dumps(document).encode())))
            except TokenryError:
                refusals += 1
        node[key] = original
    assert refusals


@settings(max_examples=300)
@given(st.sampled_from(FILES), st.data())
def test_a_file_cut_short_is_refused_whatever_else_is_wrong(text, data):
    damaged = bytearray(text.encode())
    del damaged[data.draw(st.integers(1, len(damaged) - 3)) :]
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    with pytest.raises(FormatError):
        read(bytes(damaged))
