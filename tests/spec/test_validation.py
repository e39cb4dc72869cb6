"""A spec refuses whatever compiled code could not trust."""

import math
import struct

import msgspec
import pytest

from tokenry.errors import FormatError
from tokenry.spec import (
    AddedToken,
    Config,
    Pattern,
    Spec,
    Template,
    decoders,
    normalizers,
    splitters,
)
from tokenry.spec.models import BPE, Unigram, WordLevel, WordPiece, tokens_by_id
from tokenry.spec.template import Fixed, Text, Trim

TOKENS = ("a", "b", None, "ab")
MODEL = WordLevel(TOKENS)


def merge(*numbers):
    return struct.pack("4I", *numbers)


FAULTS = {
    "'a' and 'b' both have the id 0": lambda: tokens_by_id({"a": 0, "b": 0}),
    "'b' has the id -1": lambda: tokens_by_id({"a": 0, "b": -1}),
    "'a' has the id 4000000000": lambda: tokens_by_id({"a": 4_000_000_000}),
    "unknown id 2": lambda: WordLevel(TOKENS, unk_id=2),
    "merge 1 has the id 2": lambda: BPE(TOKENS, merges=merge(0, 1, 2, 0)),
    "merge 1 has the id 4": lambda: BPE(TOKENS, merges=merge(4, 1, 3, 0)),
    "the rank 2147483648": lambda: BPE(TOKENS, merges=merge(0, 1, 3, 2**31)),
    "16 bytes each": lambda: BPE(TOKENS, merges=b"abc"),
    "user-defined symbol 9": lambda: BPE(TOKENS, atoms=(9,)),
    "max_input_chars_per_word": lambda: WordPiece(TOKENS, max_input_chars_per_word=2**31),
    "1 tokens but 0 scores": lambda: Unigram(("a",)),
    "'a' has the score nan": lambda: Unigram(("a",), scores=(math.nan,)),
    "unknown score": lambda: Unigram((), unk_score=-math.inf),
    "reserved id -1": lambda: Unigram(("a",), scores=(0.0,), reserved=(-1,)),
    "length must be positive": lambda: splitters.FixedLength(0),
    "length must be from": lambda: splitters.FixedLength(2**31),
    "Strip's stop": lambda: decoders.Strip(" ", 0, -1),
    "character map is damaged": lambda: normalizers.Precompiled(b"\x08\0\0\0abcd"),
    "type id": lambda: Fixed(0, type_id=2**31),
    "exactly once": lambda: Template(single=(Text(0), Text(0))),
    "template adds the id 2": lambda: Spec(MODEL, template=Template(pair=(Fixed(2),))),
    "lone surrogate": lambda: AddedToken(0, "\ud800"),
    "'x' is added twice": lambda: Spec(MODEL, (AddedToken(4, "x"), AddedToken(5, "x"))),
    "'y' and the token 'x'": lambda: Spec(MODEL, (AddedToken(4, "x"), AddedToken(4, "y"))),
    "'x' and the token 'b'": lambda: Spec(MODEL, (AddedToken(1, "x"),)),
    "limit of 1000": lambda: Spec(MODEL, normalizers=(normalizers.Nmt(),) * 1001),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(message):
    with pytest.raises(FormatError, match=message):
        FAULTS[message]()


def test_ids_may_have_gaps():
    assert tokens_by_id({"ab": 3, "a": 0, "b": 1}) == TOKENS


@pytest.mark.parametrize(
    "model",
    [
        MODEL,
        WordPiece(TOKENS, unk_id=0),
        BPE(TOKENS, merges=merge(0, 1, 3, 0), atoms=(1,)),
        Unigram(("a", "b"), scores=(-0.1, -2.0), reserved=(0,)),
    ],
)
def test_a_spec_survives_messagepack(model):
    spec = Spec(
        model,
        added=(AddedToken(2, "<s>", special=True),),
        normalizers=(normalizers.Strip(), normalizers.SentencePiece(verbatim=("a",))),
        splitters=(splitters.Split(Pattern("a+", "tiktoken")), splitters.ByteLevel()),
        template=Template(single=(Fixed(2), Text(0)), trims=(Trim(True),)),
        decoders=(decoders.ByteLevel(), decoders.Strip(" ", 1)),
        config=Config(roles={"bos_token": "<s>"}),
    )
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(spec), type=Spec) == spec
