"""A folder with vocab.json, merges.txt and settings, as one JSON object of names and contents."""

import json
from collections.abc import Iterator
from pathlib import Path

from tools.fuzz.exercise import exercise
from tools.fuzz.structure import mutate_json as mutate  # noqa: F401

TOKENS = ["<s>", "</s>", "a", "b", "c", "Ġ", "ab", "Ġab"]
MODEL = {
    "vocab.json": {token: id for id, token in enumerate(TOKENS)},
    "merges.txt": "#version: 0.2\na b\nĠ ab\n",
}
NEWER = {
    "tokenizer_config.json": {
        "tokenizer_class": "GPT2Tokenizer",
        "added_tokens_decoder": {"8": {"content": "[CLS]", "special": True, "lstrip": True}},
        "bos_token": "<s>",
        "add_bos_token": True,
        "add_prefix_space": True,
        "model_max_length": 8,
        "chat_template": [{"name": "default", "template": "a"}],
    },
}
OLDER = {
    "config.json": {"model_type": "roberta"},
    "special_tokens_map.json": {"cls_token": {"content": "<s>"}, "additional_special_tokens": []},
    "added_tokens.json": {"cab": 8},
    "chat_template.jinja": "a",
}


def seeds(folder: Path) -> Iterator[bytes]:
    yield from (json.dumps(MODEL | settings).encode() for settings in ({}, NEWER, OLDER))


def run(data: bytes, folder: Path) -> None:
    try:
        files = dict(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        return
    for name in files.keys() & (MODEL | NEWER | OLDER).keys():
        text = files[name] if isinstance(files[name], str) else json.dumps(files[name])
        (folder / name).write_bytes(text.encode(errors="surrogatepass"))
    exercise(folder / "vocab.json")
