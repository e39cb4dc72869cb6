"""A whole run: plan it, start or resume it in its folder, and write the manifest."""

import math
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, Unpack

import msgspec
from msgspec.structs import asdict, replace

from tokenry.corpus.corpus import Corpus
from tokenry.corpus.options import ChatReading, Reading, ReadingOptions
from tokenry.corpus.shards.arguments import chat_options, check_arguments, start_and_end_ids
from tokenry.corpus.shards.encoders import StoringChats
from tokenry.corpus.shards.folder import PLAN, UNFINISHED, Folder
from tokenry.corpus.shards.locking import LOCK, locked
from tokenry.corpus.shards.manifest import (
    CHAT_VERSION,
    SKIPPED_SHOWN,
    VERSION,
    Counts,
    Format,
    Input,
    Learn,
    Manifest,
    Plan,
    Shard,
    ShardOptions,
    Stored,
    TokenizerIdentity,
    difference,
)
from tokenry.corpus.shards.portions import Checkpoint, other_run_error, write_portion
from tokenry.corpus.shards.replacing import folder_for_run
from tokenry.corpus.skips import Skips
from tokenry.corpus.sources.identity import ChangedError, File, file_errors, require_unchanged
from tokenry.corpus.sources.naming import MANIFEST, SHARD, SKIPPED_LIST
from tokenry.corpus.sources.resolving import Source
from tokenry.corpus.totals import by_file
from tokenry.corpus.workers import Workers, ordered
from tokenry.errors import ArgumentError, FormatError, Option
from tokenry.progress import ProgressCallback
from tokenry.tokenizer import AllowSpecial, OnUnknown, Tokenizer
from tokenry.urls import is_url


def shard(
    tokenizer: Tokenizer,
    source: Source | Iterable[Any] | Corpus,
    output: str | os.PathLike[str],
    *,
    format: Format = "npy",
    shard_mb: float = 256,
    eos: bool | str = True,
    bos: bool | str = False,
    chat: bool = False,
    chat_template: str | os.PathLike[str] | None = None,
    learn: Learn = "all",
    validation: float = 0,
    allow_special: AllowSpecial = False,
    on_unknown: OnUnknown = "error",
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: ProgressCallback | None = None,
    **reading: Unpack[ReadingOptions],
) -> Manifest:
    """Tokenize a source into shards in the folder or URL `output`, and return their manifest.

    If the folder holds an unfinished run with the same arguments, this resumes it. Other shards
    there are replaced only with `force`.

    - `format` is "npy" or "megatron", and `shard_mb` is the megabytes of input for each shard.
    - `eos` and `bos` end and start each document. Each is a token, True for the tokenizer's own,
      or False for none. No template is applied.
    - With `chat`, each record is a chat, and gets the ids and the mask of `Tokenizer.chat`. The
      source may then also be an iterable of records. `learn` and `chat_template` are as in that
      call, and the template may also be the `Path` of a file.
    - `validation` is the fraction of the documents to set aside.
    - `allow_special` and `on_unknown` are as in `Tokenizer.encode`.
    - `workers` is the number of cores to use, by default all. With `scheduler`, the
      address of a Dask cluster, the work runs there.
    - `progress` is called with each further number of bytes that have been read.
    - The other keywords say how to read files; see `tokenry.corpus.ReadingOptions`.

    >>> tok = tokenry.load("openai-community/gpt2")
    >>> shard(tok, ["Hello world", "Goodbye for now"], "shards").train
    Counts(documents=2, tokens=8, shards=1)
    """
    check_arguments(tokenizer, format, shard_mb, validation)
    chat_settings = chat_options(chat, chat_template, learn, format, bos, eos)
    if not isinstance(source, Corpus):
        source = Corpus(source, (ChatReading if chat else Reading).of(reading))
    elif isinstance(source.reading, ChatReading) != bool(chat):
        raise ArgumentError("a Corpus needs a ChatReading just if ", Option("chat", True))
    allowed = allow_special if isinstance(allow_special, (bool, str)) else list(allow_special)
    tokenizer.encode("", False, allowed, on_unknown)  # refuses bad options before any work
    options = ShardOptions(
        format,
        "uint16" if tokenizer.vocab_size <= 1 << 16 else "int32",
        math.ceil(shard_mb * 1e6),
        *((None, None) if chat else start_and_end_ids(tokenizer, bos, eos)),
        float(validation),
        allowed if isinstance(allowed, bool) else sorted(allowed),
        on_unknown,
        Reading(**asdict(source.reading)),
        chat_settings,
    )
    chats = StoringChats(tokenizer, options) if chat else None
    folder = Folder(output)
    source.files = [file for file in source.files if not _is_output(file.path, folder)]
    plan = _plan(tokenizer, options, source)
    portions = source.portions(options.shard_bytes)
    pool = Workers(workers, scheduler, progress)
    with (
        locked(folder),
        folder_for_run(folder, plan, force, partial(Workers, workers, scheduler)) as target,
    ):
        if finished := _prepare(target, plan):
            return finished
        try:
            with pool:
                shared = tokenizer, options, target, chats and pool.in_processes(chats)
                checkpoints = list(pool.map(write_portion, portions, *shared))
                _require_all_unchanged(source.files, pool)
        except ChangedError as error:
            target.save(PLAN, _with_changed(plan, error.name))
            raise
        return _finish(target, plan, checkpoints)


def _is_output(path: str, folder: Folder) -> bool:
    """Tell whether an input is one of the folder's own files, as a shell's `*` may name."""
    parent, name = os.path.split(path)
    if not (folder.is_local and (name in (MANIFEST, SKIPPED_LIST, LOCK) or SHARD.fullmatch(name))):
        return False
    return os.path.realpath(parent) == os.path.realpath(folder.root)


def _plan(tokenizer: Tokenizer, options: ShardOptions, corpus: Corpus) -> Plan:
    vocabulary = TokenizerIdentity(tokenizer._fingerprint, tokenizer.vocab_size)
    inputs = [Input(file.name, file.size, file.stamp) for file in corpus.files]
    return Plan(CHAT_VERSION if options.chat else VERSION, vocabulary, options, inputs)


def _prepare(folder: Folder, plan: Plan) -> Manifest | None:
    """Make the folder ready for this plan, or return the manifest if it is already carried out."""
    sizes = folder.sizes()
    if manifest := folder.load(MANIFEST, Manifest):
        _require_same(folder, manifest, plan)
        if not plan.is_stamped:
            inputs = "a pipe, strings or a download without a date"
            raise other_run_error(
                folder, f"it is finished, and {inputs} cannot be compared with it"
            )
        for file in manifest.files:
            if sizes.get(file.name) != file.size:
                raise other_run_error(
                    folder, f"it is finished, but {file.name!r} is missing or damaged"
                )
        folder.clear(UNFINISHED)
        return manifest
    if not folder.shard_names():  # with no shard to lose, a failed run may be tried another way
        folder.clear(UNFINISHED)
    else:
        begun = folder.load(PLAN, Plan)
        if begun and begun.version < VERSION:  # whose shards may end at other documents
            raise other_run_error(folder, "an earlier version of Tokenry began it")
        _require_same(folder, begun, plan)
        folder.clear(UNFINISHED, ".tmp")
    folder.make(UNFINISHED)
    folder.save(PLAN, plan)
    return None


def _require_same(folder: Folder, old: Plan | None, new: Plan) -> None:
    if what := difference(old, new) if old else "there is no record of it":
        raise other_run_error(folder, what)


def _require_all_unchanged(files: list[File], pool: Workers) -> None:
    """Check the inputs once more, since one may have changed after it was read."""
    remote = [(file,) for file in files if is_url(file.path)]
    list(ordered(pool.executor, require_unchanged, remote, 4 * pool.count))
    for file in files:
        if file.inode:
            require_unchanged(file)


def _with_changed(plan: Plan, name: str) -> Plan:
    """Return a plan that no run resumes, even if the input has kept or regains its stamp."""
    inputs = [replace(each, stamp="changed") if each.file == name else each for each in plan.inputs]
    return replace(plan, inputs=inputs)


def _finish(folder: Folder, plan: Plan, checkpoints: list[Checkpoint]) -> Manifest:
    """Write the manifest, which marks the folder as complete, and clear the checkpoints."""
    shards = list(_with_lines_before(checkpoints))
    file_totals = list(
        by_file(totals for checkpoint in checkpoints for totals in checkpoint.file_totals)
    )
    skipped = Skips()
    for totals in file_totals:
        skipped.add_after(0, totals.skipped)
    first = list(islice(skipped, SKIPPED_SHOWN))
    if not shards:
        cause = ("; ", *first[0].message()) if first else ()
        raise FormatError("the input holds no documents", *cause)
    if {*folder.shard_names()} - {file.name for each in shards for file in each.files}:
        raise other_run_error(folder, "the input was longer")
    manifest = Manifest(
        **asdict(plan),
        characters=sum(totals.characters for totals in file_totals),
        train=Counts.of(shards, "train"),
        validation=Counts.of(shards, "validation"),
        skipped=[record.without_advice() for record in first],
        skipped_count=len(skipped),
        skipped_list=_write_skipped(folder, skipped) if first else None,
        shards=shards,
    )
    folder.sync()
    folder.save(MANIFEST, manifest)
    folder.sync()
    folder.clear(UNFINISHED)
    return manifest


def _with_lines_before(checkpoints: list[Checkpoint]) -> Iterator[Shard]:
    """Give all the shards. A portion that starts inside a file has counted its lines from there."""
    lines = 0  # of the latest file, so far
    for checkpoint in checkpoints:
        before = {checkpoint.first_file: lines} if checkpoint.file_totals[0].continues else {}
        yield from (replace(shard, lines_before=before) for shard in checkpoint.shards)
        for totals in checkpoint.file_totals:
            lines = totals.newlines + (lines if totals.continues else 0)


def _write_skipped(folder: Folder, skipped: Skips) -> Stored:
    with file_errors("write", folder.path(SKIPPED_LIST)), folder.draft() as draft:
        draft.writelines(msgspec.json.encode(record.without_advice()) + b"\n" for record in skipped)
        return folder.publish(draft, SKIPPED_LIST)
