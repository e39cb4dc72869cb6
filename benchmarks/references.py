"""Each real tokenizer's reference: the library whose ids are right by definition."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks import ranks
from benchmarks.fetch import fetch


@dataclass(frozen=True)
class Reference:
    """One text to ids and back, with no template, truncation or padding, and no id skipped."""

    encode: Callable[[str], list[int]]
    decode: Callable[[list[int]], str]
    special: list[str]  # the special tokens that `encode` matches in text


def from_json(path: Path) -> Reference:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return Reference(
        lambda text: tokenizer.encode_batch_fast([text], add_special_tokens=False)[0].ids,
        lambda ids: tokenizer.decode(ids, skip_special_tokens=False),
        [token.content for token in tokenizer.get_added_tokens_decoder().values() if token.special],
    )


def from_model(path: Path) -> Reference:
    from sentencepiece import SentencePieceProcessor

    model = SentencePieceProcessor(model_file=str(path))
    return Reference(model.encode, model.decode, [])


def from_ranks(table: dict[bytes, int], pattern: str, special_tokens: dict[str, int]) -> Reference:
    from tiktoken import Encoding

    encoding = Encoding("", pat_str=pattern, mergeable_ranks=table, special_tokens=special_tokens)
    return Reference(
        lambda text: encoding.encode(text, allowed_special="all"),
        encoding.decode,
        list(special_tokens),
    )


def from_tekken(path: Path) -> Reference:
    """Special tokens take the first ids, and are never matched in text."""
    file = json.loads(path.read_bytes())
    config = file["config"]
    first = config["default_num_special_tokens"]
    entries = file["vocab"][: config["default_vocab_size"] - first]
    table = {base64.b64decode(entry["token_bytes"]): entry["rank"] + first for entry in entries}
    return from_ranks(table, config["pattern"], {})


def reference(name: str) -> Reference:
    """Load the reference for one of the names that `fetch` knows."""
    path = fetch(name)
    if name in ranks.OPTIONS:
        from tiktoken.load import load_tiktoken_bpe

        return from_ranks(load_tiktoken_bpe(str(path)), **ranks.OPTIONS[name])
    if name == "tekken":
        return from_tekken(path)
    return from_model(path) if path.suffix == ".model" else from_json(path)
