"""SentencePiece's `.model`. A file that both libraries load must give the same ids."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from google.protobuf.message import DecodeError
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tools.fuzz.exercise import PLAIN_TEXTS, exercise
from tools.fuzz.samples import train_model

PIECES = ["", " ", "▁", "▁▁", "a", "ab", "a b", "abab", "<0x41>", "<s>", "\0", "e\u0301", "😀"]
SCORES = [0, -0.0, -1, 1, 3e38, -3e38, 1e-45, math.inf, math.nan]
FLAGS = ["add_dummy_prefix", "remove_extra_whitespaces", "escape_whitespaces"]


def seeds(folder: Path) -> Iterator[bytes]:
    for kind in "unigram", "bpe", "char":
        yield train_model(folder, model_type=kind, user_defined_symbols=["<u>", "ca"])
    yield train_model(folder, model_type="bpe", byte_fallback=True)


def mutate(data: bytes, random: Random) -> bytes:
    try:
        model = ModelProto.FromString(data)
    except DecodeError:
        return data
    piece = random.choice(model.pieces or [model.pieces.add()])
    match random.randrange(7):
        case 0:
            piece.piece = random.choice(PIECES)
        case 1:
            piece.score = random.choice(SCORES)
        case 2:
            piece.type = random.randint(1, 6)
        case 3:
            model.pieces.add(piece=random.choice(PIECES), type=random.choice([1, 4]))
        case 4:
            model.trainer_spec.model_type = random.randint(1, 4)
        case 5:
            setattr(model.normalizer_spec, random.choice(FLAGS), random.random() < 0.5)
        case 6:
            model.normalizer_spec.ClearField("precompiled_charsmap")
    return model.SerializeToString()


def run(data: bytes, folder: Path) -> None:
    (path := folder / "spiece.model").write_bytes(data)
    tokenizer = exercise(path)
    with suppress(RuntimeError, OSError):
        reference = SentencePieceProcessor(model_proto=data)
        assert tokenizer.encode_batch(PLAIN_TEXTS).tolist() == [*map(reference.encode, PLAIN_TEXTS)]
