"""What the cache of `huggingface_hub` knows about one repository.

That library's own look-ups import its HTTP client, which takes longer than loading a tokenizer.
So this reads the layout that the library documents:

    refs/<revision>              the commit that a branch or tag had when it was last asked for
    snapshots/<commit>/<name>    each file that has been downloaded
    .no_exist/<commit>/<name>    an empty mark for each file that the hub said it does not have
    trees/<commit>.json          the list of all files, which `snapshot_download` leaves

Any program moves `refs/main` by fetching any file, so a tokenizer that has been fetched is pinned
by two files of our own.

    refs/tokenry/<revision>      the commit at which it was fetched
    tokenry/<commit>.json        the list of that commit's files, laid out as those in trees/

If a hub lists no files, that list has only those that were found. So the tokenizer of a subfolder
has a list of its own, in tokenry/<subfolder>/.

The header of a GGUF file is kept apart, where no program can take it for the whole model:

    tokenry/<name>/<commit>.gguf
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import quote

import msgspec
from huggingface_hub import constants

from tokenry.caching import facts
from tokenry.files import atomic_write

# The size of each file of a commit, by its path in the repository.
Listing = dict[str, int]


class _Entry(msgspec.Struct):
    size: int


class _Tree(msgspec.Struct):
    format_version: Literal[1]
    files: dict[str, _Entry]


class HubCache:
    """The cached files of a repository, and the commits that one of its revisions has had."""

    def __init__(self, repo_id: str, revision: str, subfolder: PurePosixPath) -> None:
        self._root = Path(constants.HF_HUB_CACHE, f"models--{repo_id.replace('/', '--')}")
        self._revision, self._subfolder = revision, subfolder
        self._pin = self._root / "refs" / "tokenry" / quote(revision, safe="")

    def snapshot(self, commit: str) -> Path:
        """The folder that holds the cached files of a commit."""
        return self._root / "snapshots" / commit

    def pinned_commit(self) -> str | None:
        """The commit at which the tokenizer was fetched, if it is still cached."""
        return self._if_cached(_read_reference(self._pin))

    def latest_commit_with(self, names: Iterable[str]) -> str | None:
        """The commit that any program last found for the revision, if one of the files is cached.

        The revision may itself be a commit.
        """
        reference = self._root / "refs" / self._revision
        commit = self._if_cached(_read_reference(reference) or self._revision)
        has_one = commit and any((self.snapshot(commit) / name).is_file() for name in names)
        return commit if has_one else None

    def _if_cached(self, commit: str | None) -> str | None:
        return commit if commit and commit.isalnum() and self.snapshot(commit).is_dir() else None

    def listing(self, commit: str) -> Listing | None:
        """The list of a commit's files, if we or `snapshot_download` have stored one."""
        for path in self._own_listing(commit), self._root / "trees" / f"{commit}.json":
            with suppress(OSError, msgspec.DecodeError):
                files = msgspec.json.decode(path.read_bytes(), type=_Tree).files
                return {name: entry.size for name, entry in files.items()}
        return None

    def _own_listing(self, commit: str) -> Path:
        return self._root / "tokenry" / self._subfolder / f"{commit}.json"

    def header(self, commit: str, name: str) -> Path | None:
        """The file that holds the header of a GGUF file, if that has been downloaded."""
        path = self._header(commit, name)
        return path if path.is_file() else None

    def keep_header(self, commit: str, name: str, data: bytes) -> Path:
        """Store the header of a GGUF file, and give its path."""
        self.snapshot(commit).mkdir(parents=True, exist_ok=True)  # a reference must lead to one
        _write(self._header(commit, name), data)
        return self._header(commit, name)

    def _header(self, commit: str, name: str) -> Path:
        return self._root / "tokenry" / name / f"{commit}.gguf"

    def is_marked_absent(self, commit: str, name: str) -> bool:
        """Whether the hub has once said that a commit has no such file."""
        return (self._root / ".no_exist" / commit / name).is_file()

    def pin(self, commit: str, listing: Listing) -> None:
        """Record that the tokenizer was fetched at this commit, which has these files."""
        if commit == self.pinned_commit() and listing == self.listing(commit):
            return
        tree = _Tree(1, {name: _Entry(size) for name, size in listing.items()})
        with suppress(OSError):  # a read-only cache only costs the same questions next time
            _write(self._own_listing(commit), msgspec.json.encode(tree))
            _write(self._pin, commit.encode())

    def note_pin(self, commit: str) -> None:
        """Note the facts from which a later load would find the same files of a pinned commit."""
        facts.observe(facts.hub_setting, "HF_HUB_CACHE")
        facts.observe(facts.names, self.snapshot(commit) / self._subfolder)
        try:
            for path in self._pin, self._own_listing(commit):
                facts.observe(facts.content, path)
        except OSError:
            facts.note_unrepeatable()


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path, force=True) as file:
        file.write(data)


def _read_reference(path: Path) -> str | None:
    try:
        return path.read_text().strip()
    except (OSError, ValueError):
        return None
