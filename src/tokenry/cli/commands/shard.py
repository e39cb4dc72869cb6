"""`tokenry shard`: a corpus as files of ids to train on."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

import tokenry
from tokenry.cli import options
from tokenry.cli.flags import Alias
from tokenry.cli.output import STANDARD_OUTPUT
from tokenry.cli.terminal import counted, progress
from tokenry.errors import Option
from tokenry.urls import public

if TYPE_CHECKING:
    from tokenry import Tokenizer
    from tokenry.cli.inputs import Inputs
    from tokenry.corpus.shards.manifest import Manifest

SHOWN_SKIPS = 5


def _marks(eos: str | None, no_eos: bool, bos: bool, bos_token: str | None) -> dict[str, Any]:
    """Turn the four flags for start and end tokens into the keywords `bos` and `eos`."""
    if no_eos and eos is not None:
        raise click.UsageError("--eos and --no-eos contradict each other; give one")
    return {
        "eos": not no_eos if eos is None else eos,
        "bos": bos if bos_token is None else bos_token,
    }


marks = options.option_group(
    "marks",
    _marks,
    click.option("--eos", metavar="TOKEN", help="End each document with this token."),
    click.option(
        "--no-eos",
        cls=Alias,
        stands_for=Option("eos", False),
        is_flag=True,
        help="Add no end token.",
    ),
    click.option("--bos", is_flag=True, help="Start each document with the start token."),
    click.option(
        "--bos-token",
        cls=Alias,
        stands_for=Option("bos"),
        metavar="TOKEN",
        help="Start each document with this token.",
    ),
)


@click.command()
@options.optional_tokenizer
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=options.named_output,
    help="The folder or URL for the shards.",
)
@click.option(
    "--format",
    type=click.Choice(["npy", "megatron"]),
    default="npy",
    help="The layout of the shards.  [default: npy]",
)
@click.option(
    "--shard-mb",
    default=256.0,
    metavar="N",
    help="Megabytes of input for each shard.  [default: 256]",
)
@click.option(
    "--validation",
    default=0.0,
    metavar="FRACTION",
    help="Set this fraction of the documents aside.",
)
@marks
@options.chat
@options.allow_special
@options.on_unknown
@options.find_inputs
@options.threads
@options.scheduler
@click.option("--verify", is_flag=True, help="Only check the checksums of a finished folder.")
@options.as_json
@options.force
def shard(
    tokenizer: Tokenizer | None,
    output: str | None,
    marks: dict[str, Any],
    chat: dict[str, Any] | None,
    find_inputs: Callable[..., Inputs],
    threads: int | None,
    scheduler: str | None,
    verify: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Tokenize a corpus into shards that a training loop can memory-map.

    Each document ends with the tokenizer's end token. With --chat, each record is a chat, and a
    mask says which of its tokens are learned. If a run stops, the same command resumes it.

    \b
    tokenry shard -t o200k_base 'data/*.jsonl.zst' -o shards
    tokenry shard -t Qwen/Qwen3-8B --chat chats.jsonl -o shards
    tokenry shard --verify shards
    """
    from tokenry.cli.inputs import note_skipped
    from tokenry.corpus.shards.folder import Folder

    context, start = click.get_current_context(), time.monotonic()
    fail = context.fail
    pool: dict[str, Any] = {"workers": threads, "scheduler": scheduler}
    if verify:
        names = {*context.params["files"], output} - {None, "-"}
        if len(names) != 1:
            fail("--verify needs one folder of shards")
        output = str(names.pop())
        size = sum(file.size for file in Folder(output).manifest().files)
        with progress("verify", size) as advance:
            manifest = tokenry.verify_shards(output, progress=advance, **pool)
    elif tokenizer is None or output is None:
        fail("give -o with a folder, such as -o shards" if tokenizer else options.NO_TOKENIZER)
    else:
        inputs = find_inputs(chat=bool(chat))
        settings |= {"chat": True, **chat} if chat else {}
        with inputs.progress() as advance:
            manifest = tokenry.shard(
                tokenizer, inputs.corpus, output, progress=advance, **marks, **pool, **settings
            )
        note_skipped(manifest.skipped[:SHOWN_SKIPS])
    if as_json:
        counts = {"train": manifest.train, "validation": manifest.validation}
        STANDARD_OUTPUT.json([counts | {"skipped": manifest.skipped_count}])
    else:
        ending = f"{'Verified' if verify else 'Finished'} {public(output)!r}"
        STANDARD_OUTPUT.lines(
            [*_summary(manifest), f"{ending} in {time.monotonic() - start:.1f} s"]
        )


def _summary(manifest: Manifest) -> Iterator[str]:
    noun = "chat" if manifest.options.chat else "document"
    for split, counts in ("train", manifest.train), ("validation", manifest.validation):
        if split == "train" or manifest.options.validation:
            yield (
                f"{split}: {counted(counts.documents, noun)}, "
                f"{counted(counts.tokens, 'token')}, {counted(counts.shards, 'shard')}"
            )
    if manifest.skipped:
        where = manifest.skipped_list.name if manifest.skipped_list else "manifest.json"
        yield f"skipped: {counted(manifest.skipped_count, 'record')}, listed in {where}"
