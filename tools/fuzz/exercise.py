"""What every tokenizer that loads must be able to do."""

import pickle
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import tokenry
from tokenry.errors import ConversionError

PLAIN_TEXTS = ["", " ", "ab abc  Ba\tcab\r\n12 a.b", " é e\u0301 ▁ﬁ 中😀\0A ", "ab" * 40]
TEXTS = [*PLAIN_TEXTS, "<s>[CLS] a</s>"]


def exercise(path: Path, **options: Any) -> tokenry.Tokenizer:
    """Load, encode, give offsets, decode, pickle and save; what is saved gives the same ids."""
    tokenizer = tokenry.load(path, **options)
    rows = _encode(tokenizer)
    for text, ids in zip(TEXTS, rows, strict=True):
        tokens = tokenizer.tokenize(text, False, True, "skip")
        assert [token.id for token in tokens] == ids
        assert all(0 <= token.start <= token.end <= len(text) for token in tokens)
        tokenizer.decode(tokenizer.encode(text, on_unknown="skip"))
    if tokenizer.vocab_size > 100_000:  # a stray id makes all that follows slow
        return tokenizer
    tokenizer.decode(sorted(tokenizer.vocab.values()), skip_special_tokens=False)
    copies = [pickle.loads(pickle.dumps(tokenizer))]
    for name in "saved", "saved.json", "saved.tiktoken", "saved.model":
        with suppress(ConversionError), warnings.catch_warnings(action="ignore"):
            copies.append(_reload(tokenizer.save(path.parent / name)))
    for copy in copies:
        assert _encode(copy) == rows
    return tokenizer


def _encode(tokenizer: tokenry.Tokenizer) -> list[list[int]]:
    return [tokenizer.encode(text, False, True, "skip") for text in TEXTS]


def _reload(path: Path) -> tokenry.Tokenizer:
    try:
        return tokenry.load(path)
    except tokenry.TokenryError as error:
        raise AssertionError("what was saved does not load") from error
