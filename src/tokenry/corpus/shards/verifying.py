"""Checking a folder's shards against its manifest."""

import os

from tokenry.corpus.shards.folder import Folder, checksum
from tokenry.corpus.shards.manifest import Manifest, Stored
from tokenry.corpus.sources.identity import file_errors
from tokenry.corpus.workers import Workers, ordered
from tokenry.errors import FormatError, Option
from tokenry.progress import ProgressCallback


def verify_shards(
    path: str | os.PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: ProgressCallback | None = None,
) -> Manifest:
    """Check every file in a folder of shards against its checksum, and return the manifest.

    A `FormatError` names the files that are missing or damaged. `workers`, `scheduler` and
    `progress` are as in `shard`.
    """
    folder = Folder(path)
    manifest = folder.manifest()
    files = manifest.files
    damaged = []
    with Workers(workers, scheduler) as pool:
        calls = ((folder, file) for file in files)
        results = ordered(pool.executor, _is_intact, calls, 4 * pool.count)
        for file, intact in zip(files, results, strict=True):
            damaged += [] if intact else [repr(file.name)]
            if progress:
                progress(file.size)
    if damaged:
        raise FormatError(
            f"{len(damaged)} of {len(files)} files in {folder.name!r} are missing or damaged: "
            f"{', '.join(damaged[:20])}; copy them again, or shard again with ",
            Option("force", True),
        )
    return manifest


def _is_intact(folder: Folder, file: Stored) -> bool:
    if not folder.holds(file):
        return False
    path = folder.path(file.name)
    with file_errors("read", path), folder.store.open(path, "rb") as stream:
        return checksum(stream) == file.xxh128
