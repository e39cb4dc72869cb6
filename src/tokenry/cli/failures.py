"""How a command ends when it cannot go on: one line and a status, or quietly."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from tokenry.cli.terminal import end_progress, note
from tokenry.errors import TokenryError
from tokenry.urls import without_secrets

FAILED = 1
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE

# The library's messages name its keywords, and a user of the command needs the options.
_OPTIONS = {
    "force=True (--force)": "--force",
    "lowercase=True": "--lowercase",
    "lowercase=False": "--no-lowercase",
    "lowercase=": "--lowercase",
    "pattern=": "--pattern",
    "revision=": "--revision",
    "special_tokens=": "--special-token",
    'on_unknown="skip"': "--on-unknown skip",
    "max_tokens": "--max-tokens",
    "overlap=": "--overlap=",
    "in allow_special": "in --allow-token",
}
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""  # the user's own words


@contextmanager
def reporting() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            try:
                yield
            finally:
                end_progress()
        if sys.stdout:
            sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "tokenry"
        _fail(f"{error.format_message().rstrip('.')} (see {command} --help)", error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except KeyboardInterrupt:
        _exit(INTERRUPTED)
    except BrokenPipeError:
        _exit(PIPE_CLOSED)
    except TokenryError as error:
        _fail(str(error))
    except OSError as error:
        name = "" if error.filename is None else f"{error.filename!r}: "
        _fail(f"{name}{error.strerror or error}")
    except MemoryError:
        _fail("out of memory")


def _say(message: str) -> None:
    keywords = "|".join([*(rf"\b{re.escape(keyword)}" for keyword in _OPTIONS), _QUOTED])
    message = re.sub(keywords, lambda found: _OPTIONS.get(found[0], found[0]), message)
    note("tokenry: " + re.sub(r"\n\s*", " ", without_secrets(message)))


def _fail(message: str, status: int = FAILED) -> NoReturn:
    _say(message)
    _exit(status)


def _exit(status: int) -> NoReturn:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except (OSError, KeyboardInterrupt):  # Python flushes again as it exits, to the same end
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
