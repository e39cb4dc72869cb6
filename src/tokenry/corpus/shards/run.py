"""A whole run: plan it, start or resume it in its folder, and write the manifest."""

import hashlib
import math
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from tokenry.corpus.items import Reading
from tokenry.corpus.reader import Corpus
from tokenry.corpus.shards.folder import MANIFEST, UNFINISHED, Folder
from tokenry.corpus.shards.job import Receipt, changed, write_portion
from tokenry.corpus.shards.layouts import SUFFIXES
from tokenry.corpus.shards.locking import LOCK, locked
from tokenry.corpus.shards.manifest import (
    SHARD,
    VERSION,
    Counts,
    Format,
    Input,
    Manifest,
    Options,
    Plan,
    Vocabulary,
    difference,
)
from tokenry.corpus.sources import Source, file_errors
from tokenry.corpus.tally import by_file
from tokenry.corpus.workers import Workers
from tokenry.errors import ArgumentError, ArgumentTypeError, FormatError
from tokenry.tokenizer import AllowSpecial, OnUnknown, Tokenizer

PLAN = f"{UNFINISHED}/plan.json"


def shard(
    tokenizer: Tokenizer,
    source: Source | Corpus,
    output: str | os.PathLike[str],
    *,
    format: Format = "npy",
    shard_mb: float = 256,
    eos: bool | str = True,
    bos: bool | str = False,
    validation: float = 0,
    allow_special: AllowSpecial = False,
    on_unknown: OnUnknown = "error",
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Callable[[int], None] | None = None,
    **reading: Any,
) -> Manifest:
    """Tokenize a source into shards in the folder or URL `output`, or resume doing so.

    `eos` and `bos` are a token, True for the tokenizer's own, or False. `validation` is the
    fraction of documents to set aside. `progress` is called with numbers of bytes read. `reading`
    takes `field`, `lines`, `separator`, `encoding`, `skip_bad` and `input_format`.
    """
    _check_arguments(tokenizer, format, shard_mb, validation)
    if not isinstance(source, Corpus):
        source = Corpus(source, Reading(format=reading.pop("input_format", None), **reading))
    allowed = allow_special if isinstance(allow_special, (bool, str)) else list(allow_special)
    tokenizer.encode("", False, allowed, on_unknown)  # refuses bad options before any work
    options = Options(
        format,
        "uint16" if tokenizer.vocab_size <= 1 << 16 else "int32",
        math.ceil(shard_mb * 1e6),
        *_marks(tokenizer, bos, eos),
        float(validation),
        allowed if isinstance(allowed, bool) else sorted(allowed),
        on_unknown,
        source.reading,
    )
    folder = Folder(output)
    source.files = [file for file in source.files if not _is_output(file.path, folder)]
    plan = _plan(tokenizer, options, source)
    portions = source.portions(options.shard_bytes)
    pool = Workers(workers, scheduler, progress)
    with locked(folder):
        if finished := _prepare(folder, plan, force):
            return finished
        with pool:
            receipts = pool.map(write_portion, portions, tokenizer, options, folder)
            return _finish(folder, plan, list(receipts))


def _check_arguments(tokenizer: object, format: str, shard_mb: float, validation: float) -> None:
    if not isinstance(tokenizer, Tokenizer):
        raise ArgumentTypeError("the first argument is a Tokenizer; get one from tokenry.load")
    if format not in SUFFIXES:
        raise ArgumentError(f"the shards' format is npy or megatron, not {format!r}")
    if not isinstance(shard_mb, (int, float)) or not 0.001 <= shard_mb <= 1e6:
        raise ArgumentError(f"a shard covers from 0.001 to a million MB, not {shard_mb!r}")
    if not isinstance(validation, (int, float)) or not 0 <= validation < 1:
        raise ArgumentError(f"validation is a fraction below 1, such as 0.01, not {validation!r}")


def _marks(tokenizer: Tokenizer, bos: bool | str, eos: bool | str) -> tuple[int | None, int | None]:
    """The ids before and after each document. A start token is enough to keep them apart."""
    specials = ", ".join(map(repr, list(tokenizer.special_tokens)[:8]))
    hint = (
        f"its special tokens include {specials}"
        if specials
        else "it has no special tokens, which `tokenry train --special-token '<|endoftext|>'` adds"
    )

    def id_of(choice: bool | str, own: int | None) -> int | None:
        if choice is None or isinstance(choice, bool):
            return own if choice else None
        if added := [token.id for token in tokenizer.spec.added if token.content == choice]:
            return added[-1]
        try:  # one search is far quicker than making the dictionary behind `token_to_id`
            return tokenizer.spec.tokens().index(choice)
        except ValueError:
            raise ArgumentError(f"the tokenizer has no token {choice!r}; {hint}") from None

    bos_id, eos_id = id_of(bos, tokenizer.bos_id), id_of(eos, tokenizer.eos_id)
    if bos and bos_id is None:
        raise ArgumentError(
            f"the tokenizer has no known start token; name one with --bos-token (bos=); {hint}"
        )
    if eos and eos_id is None and bos_id is None:
        raise ArgumentError(
            "the tokenizer has no known end token to keep documents apart; choose --eos TOKEN, "
            f"--bos or --no-eos (in Python eos= or bos=); {hint}"
        )
    return bos_id, eos_id


def _is_output(path: str, folder: Folder) -> bool:
    """An input folder may hold the output."""
    parent, name = os.path.split(path)
    return parent == folder.root and (name in (MANIFEST, LOCK) or bool(SHARD.fullmatch(name)))


def _plan(tokenizer: Tokenizer, options: Options, corpus: Corpus) -> Plan:
    packed = msgspec.msgpack.encode(tokenizer.spec, order="deterministic")
    vocabulary = Vocabulary(hashlib.sha256(packed).hexdigest(), tokenizer.vocab_size)
    inputs = [Input(file.name, file.size, file.stamp) for file in corpus.files]
    return Plan(VERSION, vocabulary, options, inputs)


def _prepare(folder: Folder, plan: Plan, force: bool) -> Manifest | None:
    """Make the folder ready for this plan, or return the manifest if it is already carried out."""
    sizes = folder.sizes()
    shards = [name for name in sizes if SHARD.fullmatch(name)]
    if not force and (manifest := folder.load(MANIFEST, Manifest)):
        _require_same(folder, manifest, plan)
        if not plan.inputs or any(input.size is None for input in plan.inputs):
            raise changed(
                folder, "it is finished, and a pipe or strings cannot be compared with it"
            )
        for file in manifest.files:
            if sizes.get(file.name) != file.size:
                raise changed(folder, f"it is finished, but {file.name!r} is missing or damaged")
        _clear_unfinished(folder)
        return manifest
    if force or not shards:  # with no shard to lose, a run that failed may be tried another way
        folder.remove([MANIFEST])
        _clear_unfinished(folder)
        folder.remove(shards)
    else:
        _require_same(folder, folder.load(PLAN, Plan), plan)
        _clear_unfinished(folder, ".tmp")
    if folder.is_local:
        with file_errors("write to", folder.name):
            os.makedirs(folder.path(UNFINISHED), exist_ok=True)
    folder.save(PLAN, plan)
    return None


def _require_same(folder: Folder, old: Plan | None, new: Plan) -> None:
    if what := difference(old, new) if old else "there is no record of it":
        raise changed(folder, what)


def _clear_unfinished(folder: Folder, suffix: str = "") -> None:
    names = [name for name in folder.sizes(UNFINISHED) if name.endswith(suffix)]
    folder.remove([f"{UNFINISHED}/{name}" for name in names])
    if folder.is_local:
        with suppress(OSError):  # it is absent, or holds receipts
            os.rmdir(folder.path(UNFINISHED))


def _finish(folder: Folder, plan: Plan, receipts: list[Receipt]) -> Manifest:
    shards = [shard for receipt in receipts for shard in receipt.shards]
    tallies = list(by_file(tally for receipt in receipts for tally in receipt.tallies))
    skipped = [bad for tally in tallies for bad in tally.skipped]
    if not shards:
        raise FormatError("the input holds no documents" + (f"; {skipped[0]}" if skipped else ""))
    manifest = Manifest(
        **msgspec.structs.asdict(plan),
        characters=sum(tally.characters for tally in tallies),
        train=Counts.of(shards, "train"),
        validation=Counts.of(shards, "validation"),
        skipped=skipped,
        shards=shards,
    )
    if any(map(SHARD.fullmatch, folder.sizes().keys() - {file.name for file in manifest.files})):
        raise changed(folder, "the input was longer")
    folder.sync()
    folder.save(MANIFEST, manifest)
    folder.sync()
    _clear_unfinished(folder)
    return manifest
