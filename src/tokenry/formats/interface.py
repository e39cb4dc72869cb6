"""What the reader of each format is given: a file, its settings and the caller's options."""

from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.formats.finding.files import Finder
from tokenry.formats.settings.reading import ModelSettings


class LoadOptions(NamedTuple):
    """The keywords of `tokenry.load`. One that was not given is None."""

    revision: str | None
    subfolder: str | None
    pattern: str | None
    special_tokens: Mapping[str, int] | None
    lowercase: bool | None

    def check(self) -> None:
        """Refuse an option whose value has the wrong type, or a subfolder that is none."""
        kinds = str, str, str, Mapping, bool
        for name, value, kind in zip(self._fields, self, kinds, strict=True):
            if value is not None and not isinstance(value, kind):
                found = type(value).__name__
                raise ArgumentTypeError(Option(name), f" takes a {kind.__name__}, not {found}")
        inner = PurePosixPath(self.subfolder or "")
        if inner.is_absolute() or ".." in inner.parts:
            raise ArgumentError(Option("subfolder"), f" must lie inside the source, unlike {inner}")

    def allow_only(self, allowed: Collection[str], source: str) -> None:
        """Refuse any other option that was given. `source` is what it does not apply to."""
        for name, value in self._asdict().items():
            if value is not None and name not in allowed:
                raise ArgumentError(Option(name), f" does not apply to {source}; leave it out")


class TokenizerFile(NamedTuple):
    """A file that has been read, and whose format has been detected."""

    path: Path
    data: bytes  # without a byte-order mark
    find: Finder  # gives the files beside it
    settings: ModelSettings
    options: LoadOptions
