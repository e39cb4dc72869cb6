"""Carries out `tok(...)`, which takes transformers' keywords and gives its keys and values."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.extras import needs
from tokenry.inputs.arguments import one_of
from tokenry.inputs.grid import Column
from tokenry.inputs.keywords import Keywords, padding_of, truncation_of
from tokenry.inputs.mapping import ModelInputs
from tokenry.inputs.rows import Rows
from tokenry.inputs.samples import Samples, as_batch


def model_inputs(engine: Engine, texts: Any, pairs: Any, given: Any) -> ModelInputs:
    """What calling a tokenizer gives. `given` is the call's dict of keywords, and is changed."""
    texts = given.pop("text", None) if texts is None else texts
    pairs = given.pop("text_pair", None) if pairs is None else pairs
    targets = given.pop("text_target", None)
    keywords = _keywords(given)
    if texts is None and targets is not None:
        return _inputs(engine, targets, None, keywords)
    inputs = _inputs(engine, texts, pairs, keywords)
    if targets is not None:
        inputs["labels"] = _inputs(engine, targets, None, keywords)["input_ids"]
    return inputs


def _inputs(engine: Engine, texts: Any, pairs: Any, keywords: Keywords) -> ModelInputs:
    config = engine.spec.config
    engine.options(keywords.add_special_tokens, False, "error")  # refuses a value that is no bool
    truncation = truncation_of(keywords, config)
    padding = padding_of(keywords, config, engine.roles.get("pad_token"), truncation)
    texts, pairs, batched = as_batch(texts, pairs, keywords.is_split_into_words)
    samples = Samples(
        engine,
        texts,
        pairs,
        engine.options(False, keywords.allow_special, keywords.on_unknown),
        split=keywords.is_split_into_words,
        aligned=keywords.return_offsets_mapping,
        threads=keywords.threads,
    )
    rows = Rows(samples, keywords.add_special_tokens, truncation, padding)
    return ModelInputs.of(values_of(rows, keywords, batched), rows)


def values_of(rows: Rows, keywords: Keywords, batched: bool) -> dict[str, Any]:
    """The keys and values that the `return_` keywords ask for."""
    tensors = one_of("return_tensors", keywords.return_tensors, (None, "np", "pt"))
    columns = _columns(rows, keywords, rows.samples.engine.spec.config.model_input_names)
    if tensors:
        values = {key: _array(rows, column) for key, column in columns.items()}
    elif batched or keywords.return_overflowing_tokens:
        values = {key: rows.lists(column) for key, column in columns.items()}
    else:
        values = {key: rows.lists(column)[0] for key, column in columns.items()}
    if keywords.return_length:
        values["length"] = rows.lengths()
    if keywords.return_overflowing_tokens:
        values["overflow_to_sample_mapping"] = rows.sample_of_each()
    if tensors:
        convert = _numpy if tensors == "np" else _torch(rows)
        values = {key: convert(value) for key, value in values.items()}
    return values


def _keywords(given: dict[str, Any]) -> Keywords:
    try:
        return Keywords(**given)
    except TypeError:
        known = Keywords.__struct_fields__
        stray = next(name for name in given if name not in known)
        raise ArgumentTypeError(
            f"{stray!r} is not among the keywords: {', '.join(known)}"
        ) from None


def _columns(rows: Rows, keywords: Keywords, usual: tuple[str, ...]) -> dict[str, Any]:
    """The columns that the call asks for. Where it does not say, those in `usual` are made."""
    columns: dict[str, Any] = {"input_ids": rows.ids()}
    for key, asked, make in (
        ("token_type_ids", keywords.return_token_type_ids, rows.type_ids),
        ("attention_mask", keywords.return_attention_mask, rows.attention_mask),
        ("special_tokens_mask", keywords.return_special_tokens_mask, rows.special_tokens_mask),
        ("offset_mapping", keywords.return_offsets_mapping, rows.offsets),
    ):
        if key in usual if asked is None else asked:
            columns[key] = make()
    return columns


def _array(rows: Rows, column: Column) -> Any:
    """A column as an array. As in transformers, uneven rows make an array of arrays."""
    import numpy as np

    flat = np.frombuffer(rows.flat(column), np.int64)
    flat = flat.reshape(-1, 2) if column.constants is None else flat
    if rows.width is not None:
        return flat.reshape(len(rows), rows.width, *flat.shape[1:])
    return np.fromiter((flat[start:end] for start, end in pairwise(rows.bounds)), object)


def _numpy(value: Any) -> Any:
    import numpy as np

    return np.array(value, np.int64) if isinstance(value, list) else value


def _torch(rows: Rows) -> Callable[[Any], Any]:
    if rows.width is None:
        raise ArgumentError(
            f"rows of {min(rows.lengths())} to {max(rows.lengths())} tokens make no tensor; pass ",
            Option("padding", True),
            ", and ",
            Option("truncation", True),
            " if there is a ",
            Option("max_length"),
        )
    with needs("torch", 'return_tensors="pt"'):
        import torch
    return lambda value: torch.from_numpy(_numpy(value))
