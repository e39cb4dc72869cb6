"""The output folder, on a disk or in an object store. Each file appears whole or not at all."""

import glob
import os
import sys
import tempfile
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

import fsspec
import msgspec
from xxhash import xxh3_128

from tokenry.corpus.items import BLOCK
from tokenry.corpus.shards import layouts
from tokenry.corpus.shards.manifest import CHAT_VERSION, Manifest, Stored, migrated
from tokenry.corpus.sources.identity import file_errors
from tokenry.corpus.sources.naming import MANIFEST, SHARD
from tokenry.errors import ArgumentTypeError, FileError, FormatError, Option
from tokenry.extras import open_store
from tokenry.native import platform
from tokenry.urls import is_url, location, public

T = TypeVar("T")
# An object store has only names with slashes.
_STORES_WITH_FOLDERS = ("ftp://", "sftp://", "ssh://")

UNFINISHED = ".unfinished"  # holds the plan, the checkpoints and the drafts until the run ends
PLAN = f"{UNFINISHED}/plan.json"
REPLACEMENT = ".replacement"  # holds a forced run, until that can replace the folder's shards


class Folder:
    """A folder of shards, on a disk or in a store.

    A file is written as a *draft*, a temporary file, and then *published* under its name. `name`
    and `shown` are safe to show to people. `root` and `path` may hold a URL's credentials.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, (str, os.PathLike)):
            raise ArgumentTypeError(f"a folder is a path or a URL, not {type(path).__name__}")
        given = location(path)
        if not given:
            raise FileError("the folder's name is empty; use '.' for the current one")
        self.name, self.is_local = public(given), not is_url(given)
        self.root = (
            platform.with_slashes(os.path.abspath(given)) if self.is_local else given.rstrip("/")
        )

    @property
    def store(self) -> Any:
        """The fsspec file system, with no cached listings, since other processes write here too."""
        store = fsspec.filesystem("file") if self.is_local else open_store(self.root)[0]
        store.invalidate_cache()
        return store

    def path(self, name: str) -> str:
        """Return the path or URL of a file in the folder."""
        return f"{self.root}/{name}"

    def shown(self, name: str) -> str:
        """Return the path of a file in the folder, without any credentials."""
        return public(self.path(name))

    def make(self, inside: str = "") -> None:
        """Make the folder, or one inside it, where the storage has folders."""
        if self.is_local and self.store.isfile(self.root):
            raise FileError(
                f"cannot write to {self.name!r}: it is a file, and shards need a folder"
            )
        with file_errors("write to", self.name):
            if self.is_local or self.root.startswith(_STORES_WITH_FOLDERS):
                self.store.makedirs(self.path(inside).rstrip("/") or "/", exist_ok=True)

    def clear(self, inside: str, suffix: str = "") -> None:
        """Remove the files with this suffix from a folder inside, and that too if it is empty."""
        self.remove([f"{inside}/{name}" for name in self.sizes(inside) if name.endswith(suffix)])
        if self.is_local or self.root.startswith(_STORES_WITH_FOLDERS):
            with suppress(Exception):  # it is absent or not empty, which each store says its way
                self.store.rmdir(self.path(inside))

    def shard_names(self) -> list[str]:
        """Return the names of the files here that are named as shards are."""
        return [name for name in self.sizes() if SHARD.fullmatch(name)]

    def sizes(self, inside: str = "") -> dict[str, int]:
        """Return the size of each file here or in a folder inside. An absent folder has none."""
        with file_errors("read", self.name), suppress(FileNotFoundError):
            entries = self.store.ls(self.path(inside), detail=True)
            return {entry["name"].rpartition("/")[2]: entry["size"] for entry in entries}
        return {}

    def holds(self, file: Stored) -> bool:
        """Tell whether a file is here and has its recorded size."""
        with file_errors("read", self.path(file.name)), suppress(FileNotFoundError):
            return bool(self.store.size(self.path(file.name)) == file.size)
        return False

    def remove(self, names: list[str]) -> None:
        """Remove these files from the folder."""
        with file_errors("clear", self.name):
            store, paths = self.store, list(map(self.path, names))
            if self.is_local or len(paths) < 2 or glob.has_magic(self.root):
                remove = platform.remove if self.is_local else store.rm_file
                for path in paths:
                    with suppress(FileNotFoundError):
                        remove(path)
            else:  # one request removes a thousand, but this call takes each path for a glob
                store.rm(paths)

    def read(self, name: str) -> bytes:
        """Return the bytes of a file in the folder."""
        store = self.store  # for FTP, `cat_file` does not take a URL as the other methods do
        return bytes(store.cat_file(store._strip_protocol(self.path(name))))

    def load(self, name: str, kind: type[T]) -> T | None:
        """Read a JSON file as the type `kind`. Return None if there is no such file."""
        with file_errors("read", self.path(name)):
            try:
                data = self.read(name)
            except FileNotFoundError:
                return None
        try:
            fields = msgspec.json.decode(data)
            if isinstance(fields, dict) and fields.get("version") in range(CHAT_VERSION + 1, 1000):
                raise FormatError(f"{self.shown(name)!r} is of a later version; upgrade Tokenry")
            fields = migrated(fields) if isinstance(fields, dict) else fields
            return msgspec.convert(fields, kind, str_keys=True)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self._damaged(name, error) from None

    def _damaged(self, name: str, cause: object) -> FormatError:
        return FormatError(
            f"{self.shown(name)!r} is damaged, or not Tokenry's ({cause}); "
            "choose another folder, or shard again with ",
            Option("force", True),
        )

    def manifest(self) -> Manifest:
        """Read and check the manifest. Raise an error if the folder has none."""
        if manifest := self.load(MANIFEST, Manifest):
            for shard in manifest.shards:
                sizes = shard.ids.size, shard.index.size, shard.mask and shard.mask.size
                if layouts.sizes(manifest.options, shard) != sizes:
                    raise self._damaged(MANIFEST, f"the counts of {shard.ids.name} do not fit it")
            return manifest
        is_begun = self.sizes(UNFINISHED) or self.sizes(REPLACEMENT)
        advice = "finish the run with the same command" if is_begun else "check it"
        raise FileError(f"the folder {self.name!r} has no {MANIFEST}; {advice}")

    def save(self, name: str, value: object) -> None:
        """Write a value as a JSON file."""
        with file_errors("write", self.path(name)), self.draft() as draft:
            draft.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
            self.publish(draft, name)

    def move_up(self, inside: str, name: str) -> None:
        """Move a file here from a folder inside, unless a run that was stopped already has."""
        source, target = self.path(f"{inside}/{name}"), self.path(name)
        with file_errors("write", target):
            if not (store := self.store).exists(source):
                return
            if self.is_local:
                platform.replace(source, target)
            elif self.root.startswith(_STORES_WITH_FOLDERS):
                store.mv(source, target)
            else:  # where `mv` would take each path for a glob
                store.cp_file(source, target)
                store.rm_file(source)

    def sync(self) -> None:
        """Put the names of the published files on the disk, where the system has a way to."""
        if self.is_local:
            with suppress(OSError):
                descriptor = os.open(self.root, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def draft(self) -> BinaryIO:
        """Open a temporary file to fill and publish. For a store, it is on the local disk."""
        if self.is_local:
            return open(self.path(f"{UNFINISHED}/{os.urandom(8).hex()}.tmp"), "x+b")
        return tempfile.TemporaryFile()

    def start_flushing(self, draft: BinaryIO, size: int) -> None:
        """Start writing the last `size` bytes to the disk, so that publishing waits less."""
        if self.is_local and sys.platform == "linux" and size >= BLOCK // 4:
            os.posix_fadvise(draft.fileno(), draft.tell() - size, size, os.POSIX_FADV_DONTNEED)

    def publish(self, draft: BinaryIO, name: str) -> Stored:
        """Give a finished draft its name, and return its size and checksum."""
        size = draft.seek(0, os.SEEK_END)
        draft.seek(0)
        if self.is_local:
            stored = Stored(name, size, checksum(draft))
            os.fsync(draft.fileno())  # or a power cut could leave a checkpoint for lost bytes
            draft.close()
            platform.replace(draft.name, self.path(name))
            return stored
        with self.store.open(self.path(name), "wb", block_size=16 * BLOCK) as upload:
            return Stored(name, size, checksum(draft, copy=upload))


def checksum(file: BinaryIO, copy: BinaryIO | None = None) -> str:
    """Return the XXH128 of the rest of a file, and also write those bytes to `copy`, if given."""
    digest = xxh3_128()
    while block := file.read(BLOCK):
        digest.update(block)
        if copy:
            copy.write(block)
    return digest.hexdigest()
