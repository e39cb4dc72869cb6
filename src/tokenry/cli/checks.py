"""Refusing a command line that Click would accept, but that would lose a value or a file."""

import os
import stat
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import click

from tokenry.urls import is_url

_FOLDER_WRITER = "shard"  # the one command whose -o may be a URL, or may hold its inputs
_TOKENIZER_OPTION = "source"  # Click's name for -t


def check_command_line(context: click.Context, arguments: list[str]) -> None:
    """Check a command's arguments as they were typed, before it loads or reads anything."""
    try:
        values, _, given = context.command.make_parser(context).parse_args(list(arguments))
    except click.UsageError:
        return  # the command itself will report it
    _refuse_repeats(context, given)
    output = values.get("output")
    if not isinstance(output, str) or context.info_name == _FOLDER_WRITER:
        return
    if is_url(output):
        context.fail("-o names a local file here, and not a URL; copy the result afterwards")
    for option in set(given):
        refuse_overwriting(context, output, _files_read(option, values.get(option.name or "")))


def _files_read(option: click.Parameter, value: Any) -> list[str]:
    """Return the files that an option names, such as a tokenizer or a dictionary."""
    names = value if isinstance(value, list) else [value]
    if option.metavar == "NAME=PATH":
        return [name.partition("=")[2] for name in names]
    is_file = option.name == _TOKENIZER_OPTION or option.metavar in ("FILE", "PATH")
    return names if is_file and option.name != "output" else []


def _refuse_repeats(context: click.Context, given: list[click.Parameter]) -> None:
    """Refuse an option that is given twice, since Click would keep only its last value."""
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option) and not option.multiple:
            if option.secondary_opts:
                context.fail(f"give one of {option.opts[0]} and {option.secondary_opts[0]}, once")
            if not option.is_flag:
                context.fail(f"{option.opts[-1]} takes one value, and is given {times} times")


def refuse_overwriting(
    context: click.Context, output: str | None, inputs: Iterable[str | int]
) -> None:
    """Refuse an output that is, by any name, one of these paths or descriptors."""
    target = None if output in (None, "-") else _status(str(output))
    if target is None or not (stat.S_ISREG(target.st_mode) or stat.S_ISDIR(target.st_mode)):
        return
    if any(status and os.path.samestat(status, target) for status in map(_status, inputs)):
        context.fail(f"the output {output!r} is also an input, and would be lost; name another")


def _status(file: str | int) -> os.stat_result | None:
    with suppress(OSError, ValueError):
        return os.stat(file)
    return None
