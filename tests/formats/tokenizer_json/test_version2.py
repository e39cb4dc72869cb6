"""Files of version 2.0, made by `tokenizers` 1.x and checked against it."""

import json
import subprocess

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

import tokenry
from tokenry.errors import ConversionError, FormatError
from tokenry.formats.tokenizer_json import read
from tokenry.formats.tokenizer_json.writing import write

UPGRADE_AND_ENCODE = """
import json, sys, tokenizers
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[1])
tokenizer.save(sys.argv[2])
compiled = tokenizer.compile()
texts = json.load(sys.stdin)
json.dump([compiled.encode(t, padding=None, truncation=None).ids for t in texts], sys.stdout)
"""
NAMES = ["gpt2", "roberta", "smollm", "modernbert", "deepseek", "bert", "t5", "mistral-json"]
EDGES = ["", " ", "  a  b ", "▁a ▁▁\tb\n", "<s> a</s>b [SEP] <|endoftext|>c", "12345 -------"]
VOCAB = {token: id for id, token in enumerate(["<s>", "a", "b", "▁", "Ġ", "▁a", "Ġa", "?"])}
MODEL = {"type": "BPE", "vocab": VOCAB, "merges": [["▁", "a"], ["Ġ", "a"]], "unk_token": "?"}
FLAGS = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "control"], False)
METASPACE = {"type": "Metaspace", "replacement": "▁", "whitespace_match": "only_space"}


@pytest.fixture
def upgrade(tokenizers1, tmp_path):
    def run(path, texts=()):
        target = tmp_path / "upgraded.json"
        command = [tokenizers1, "-c", UPGRADE_AND_ENCODE, path, target]
        return target, json.loads(
            subprocess.check_output(command, input=json.dumps(texts).encode())
        )

    return run


def small(byte_level=False, **fields):
    added = [{"id": 0, "content": "<s>", "special": True} | FLAGS]
    model = MODEL | {"byte_level": byte_level}
    return json.dumps({"version": "2.0", "model": model, "added_tokens": added} | fields).encode()


def code_points():
    """Those outside the two large ranges that are unassigned or private, and a sample of these."""
    points = [*range(0xD800), *range(0xE000, 0x34000), *range(0xE0000, 0xE0200)]
    points += range(0x34000, 0x110000, 251)
    return ["a".join(map(chr, points[at : at + 64])) for at in range(0, len(points), 64)]


@pytest.mark.parametrize("name", NAMES)
def test_an_upgraded_file_gives_the_ids_of_its_reference(real, name, upgrade, udhr):
    texts = [*EDGES, *(text[:1000] for text in udhr), *code_points()]
    path, expected = upgrade(real(name), texts)
    tokenizer = tokenry.load(path)
    for text, ids in zip(texts, expected, strict=True):
        assert tokenizer.encode(text, allow_special=True, on_unknown="skip") == ids, text


@pytest.mark.parametrize("name", NAMES)
def test_upgrading_keeps_the_pipeline(real, name, upgrade):
    old, new = read(real(name).read_bytes()), read(upgrade(real(name))[0].read_bytes())
    assert new.edition == "2.0"
    assert (new.model, new.added, new.splitters) == (old.model, old.added, old.splitters)
    assert (new.template.single, new.template.pair) == (old.template.single, old.template.pair)


@pytest.mark.parametrize("pre_tokenizer", [None, {"type": "Split", "pattern": {"String": "b"}}])
@pytest.mark.parametrize(
    ("piece_normalizer", "byte_level"),
    [
        ({"type": "PrefixSpace"}, True),
        ({"type": "PrefixSpace"}, False),
        *((METASPACE | {"prepend": scheme}, False) for scheme in ["always", "first", "never"]),
    ],
)
def test_piece_normalizers_convert(piece_normalizer, byte_level, pre_tokenizer, upgrade, tmp_path):
    data = small(byte_level, piece_normalizer=piece_normalizer, pre_tokenizer=pre_tokenizer)
    (tmp_path / "small.json").write_bytes(data)
    texts = ["", " ", "a", " a  a", "aba b a", "<s>a", "a<s> a<s>a"]
    written = Tokenizer.from_buffer(write(read(data)))
    assert [written.encode(text).ids for text in texts] == upgrade(tmp_path / "small.json", texts)[
        1
    ]


@pytest.mark.parametrize(
    "behavior", ["Isolated", "Removed", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
)
def test_each_behavior_has_its_references_punctuation(behavior, upgrade, tmp_path):
    """U+061D is punctuation only in the newer table."""
    old = Tokenizer(models.WordLevel({"?": 0, "a": 1}, unk_token="?"))
    old.pre_tokenizer = pre_tokenizers.Punctuation()
    file = json.loads(old.to_str())
    file["pre_tokenizer"]["behavior"] = behavior
    (tmp_path / "old.json").write_text(json.dumps(file))
    texts = ["a\u061da", "a!a"]
    path, expected = upgrade(tmp_path / "old.json", texts)
    assert tokenry.load(path).encode_batch(texts).tolist() == expected


@pytest.mark.parametrize("name", ["gpt2", "deepseek", "t5"])
def test_a_file_whose_tables_did_not_change_converts(real, name, upgrade):
    path, expected = upgrade(real(name), texts := EDGES + code_points()[::20])
    written = Tokenizer.from_buffer(write(read(path.read_bytes())))
    assert [encoding.ids for encoding in written.encode_batch_fast(texts)] == expected


@pytest.mark.parametrize(
    "fields",
    [
        {"normalizer": {"type": "NFC"}},
        {"pre_tokenizer": {"type": "Digits"}},
        {
            "pre_tokenizer": {
                "type": "Split",
                "pattern": {"Regex": {"pattern": "^a", "syntax": "oniguruma"}},
            }
        },
    ],
)
def test_a_step_that_changed_does_not_convert(fields):
    with pytest.raises(ConversionError, match="keep the file of version"):
        write(read(small(**fields)))


def test_roles_are_read():
    assert read(small(role_to_token={"bos_token": "<s>"})).config.roles == {"bos_token": "<s>"}


UNSUPPORTED = {
    "'Magic'": {"piece_normalizer": {"type": "Magic"}},
    "any_unicode": {
        "piece_normalizer": METASPACE | {"prepend": "never", "whitespace_match": "any_unicode"}
    },
    "after the normalizer Nmt": {
        "piece_normalizer": METASPACE | {"prepend": "first"},
        "normalizer": {"type": "Nmt"},
    },
}


@pytest.mark.parametrize("message", UNSUPPORTED)
def test_what_has_no_equal_is_refused_by_name(message):
    with pytest.raises(FormatError, match=message):
        read(small(**UNSUPPORTED[message]))
