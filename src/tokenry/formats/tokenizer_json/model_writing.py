"""Writes the model of a tokenizer.json: its short fields, and its long lists."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import assert_never

import msgspec

from tokenry.errors import ConversionError
from tokenry.formats.tokenizer_json.models import ENTROPY_VERSION, unk_score_of
from tokenry.formats.tokenizer_json.nodes import Node
from tokenry.formats.tokenizer_json.scores import spell_scores
from tokenry.formats.vocabulary.merge_order import strict_order
from tokenry.spec.models import BPE, Entropy, Model, Tokens, Unigram, WordLevel, WordPiece

# The layout of one row of `vocab` or `merges`. A list is one format string, repeated and filled by
# a single `%`, since a Python object for each row would take far longer.
_ENTRY = b"\n      %b: %b,"
_PAIR = b"\n      [\n        %b,\n        %b\n      ],"


def write_model(model: Model, tokens: Tokens) -> tuple[Node, dict[str, bytes]]:
    """The model's short fields as a node, and each of its long lists as indented JSON.

    `tokens` are the model's own, and any added ones that have to stand among them.
    """
    names = _literals(tokens)
    match model:
        case Unigram():
            return _unigram(model), {"vocab": _pairs(names, spell_scores(model.scores))}
        case Entropy():
            fields = {"type": "TokenryEntropy", "version": ENTROPY_VERSION}
            lists = {"vocab": _pairs(names, _literals(model.weights))}
            return fields | {"strategy": model.strategy}, lists
        case BPE():
            lists = {"vocab": _vocab(tokens, names)}
            merges = strict_order(model)
            lefts, rights = ([names[id] for id in ids] for ids in (merges.lefts, merges.rights))
            return _bpe(model), lists | {"merges": _pairs(lefts, rights)}
        case WordPiece() | WordLevel():
            return _words(model), {"vocab": _vocab(tokens, names)}
        case _:
            assert_never(model)


def _literals(values: Sequence[object]) -> list[bytes]:
    """The JSON of each value."""
    return msgspec.json.Encoder().encode_lines(values).splitlines()


def _filled(row: bytes, brackets: bytes, firsts: list[bytes], seconds: list[bytes]) -> bytes:
    """A JSON list or object in `brackets`, with a `row` for each first and second value."""
    if not firsts:
        return brackets
    cells = firsts * 2
    cells[::2], cells[1::2] = firsts, seconds
    form = b"".join([brackets[:1], row * (len(firsts) - 1), row[:-1], b"\n    ", brackets[1:]])
    return form % tuple(cells)


def _pairs(firsts: list[bytes], seconds: list[bytes]) -> bytes:
    return _filled(_PAIR, b"[]", firsts, seconds)


def _vocab(tokens: Tokens, names: list[bytes]) -> bytes:
    ids = [id for id, token in enumerate(tokens) if token is not None]
    if len({*tokens, None}) <= len(ids):
        twice = Counter(tokens[id] for id in ids).most_common(1)[0][0]
        raise ConversionError(f"the token {twice!r:.200} has two ids, and tokenizer.json gives one")
    keys = names if len(ids) == len(names) else [names[id] for id in ids]
    return _filled(_ENTRY, b"{}", keys, _literals(ids))


def _bpe(model: BPE) -> Node:
    return {
        "type": "BPE",
        "dropout": None,
        "unk_token": None if model.unk_id is None else model.tokens[model.unk_id],
        "continuing_subword_prefix": model.prefix or None,
        "end_of_word_suffix": model.suffix or None,
        "fuse_unk": model.fuse_unk,
        "byte_fallback": model.byte_fallback,
        "ignore_merges": model.ignore_merges,
    }


def _words(model: WordPiece | WordLevel) -> Node:
    # The file must name an unknown token. For a model without one, it names one that is missing.
    absent = (name for n in count() if (name := "[UNK]" + "_" * n) not in model.tokens)
    unk_token = next(absent) if model.unk_id is None else model.tokens[model.unk_id]
    if isinstance(model, WordLevel):
        return {"type": "WordLevel", "unk_token": unk_token}
    return {
        "type": "WordPiece",
        "unk_token": unk_token,
        "continuing_subword_prefix": model.prefix,
        "max_input_chars_per_word": model.max_input_chars_per_word,
    }


def _unigram(model: Unigram) -> Node:
    if None in model.tokens:
        raise ConversionError(f"Unigram allows no gaps, but {model.tokens.index(None)} is one")
    if model.unk_id is not None and model.unk_score != unk_score_of(model.scores):
        raise ConversionError(
            f"an unknown character scores {model.unk_score}, where tokenizer.json gives it"
            f" {unk_score_of(model.scores)}"
        )
    return {"type": "Unigram", "unk_id": model.unk_id, "byte_fallback": model.byte_fallback}
