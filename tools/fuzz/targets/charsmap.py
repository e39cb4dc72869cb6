"""A character map, in a `.model` and in a tokenizer.json."""

import json
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tokenry.errors import FormatError
from tools.fuzz.exercise import exercise
from tools.fuzz.samples import charsmap

MODEL = {"type": "WordLevel", "vocab": {"?": 0, "a": 1}, "unk_token": "?"}
PIECES = [{"piece": "<unk>", "type": "UNKNOWN"}, {"piece": "a"}]


def seeds(folder: Path) -> Iterator[bytes]:
    yield charsmap(folder)


def run(data: bytes, folder: Path) -> None:
    normalizer = {"type": "Precompiled", "precompiled_charsmap": b64encode(data).decode()}
    file = json.dumps({"model": MODEL, "normalizer": normalizer}).encode()
    model = ModelProto(
        pieces=PIECES, trainer_spec={}, normalizer_spec={"precompiled_charsmap": data}
    )
    for name, content in ("json", file), ("model", model.SerializeToString()):
        (folder / name).mkdir()
        (path := folder / name / "tokenizer").write_bytes(content)
        with suppress(FormatError):
            exercise(path)
