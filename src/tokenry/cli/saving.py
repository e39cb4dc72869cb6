"""Saving a tokenizer that took long to make: refuse a bad name early, and never lose the result."""

from __future__ import annotations

from pathlib import Path

import tokenry
from tokenry.cli.output import checked_output
from tokenry.errors import FileError, TokenryError

_EXTENSIONS = (".json", ".tiktoken", ".model")  # any other new name is a folder


def check_writable(output: str, force: bool) -> None:
    """Refuse an output that cannot be written, before hours of training rather than after."""
    path = Path(output, "tokenizer.json") if Path(output).is_dir() else Path(output)
    if path.is_file() or (path.suffix.lower() in _EXTENSIONS and not path.exists()):
        checked_output(str(path), force)


def save(tokenizer: tokenry.Tokenizer, output: str, force: bool) -> Path:
    """Save a tokenizer, and return its path.

    Only now is it known whether the format can hold it. If saving fails, the tokenizer is kept in a
    temporary folder, which the error names.
    """
    try:
        return tokenizer.save(output, force=force)
    except TokenryError as error:
        import tempfile

        kept = tokenizer.save(Path(tempfile.mkdtemp(prefix="tokenry-"), "tokenizer.json"))
        raise FileError(*error.parts, f"; what was learned is kept in {str(kept)!r}") from error
