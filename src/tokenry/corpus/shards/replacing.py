"""Replacing a folder's shards, so that the old ones stay until all the new ones are written.

A forced run is an ordinary run into a hidden folder inside the output. Once that has its manifest,
its files are moved up. If the moving is stopped, the next run completes it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tokenry.corpus.shards.folder import PLAN, REPLACEMENT, UNFINISHED, Folder
from tokenry.corpus.shards.manifest import VERSION, Manifest, Plan, difference
from tokenry.corpus.sources.naming import MANIFEST, SHARD, SKIPPED_LIST
from tokenry.corpus.workers import Workers, ordered
from tokenry.errors import FileError, FormatError


@contextmanager
def folder_for_run(
    folder: Folder, plan: Plan, force: bool, new_pool: Callable[[], Workers]
) -> Iterator[Folder]:
    """Give the folder in which to carry out the plan. A finished result ends up in `folder`."""
    replacement = Folder(folder.path(REPLACEMENT))
    if finished := replacement.load(MANIFEST, Manifest):
        _move_up(finished, replacement, folder, new_pool())
    if not _resumes(replacement, plan, force):
        if not (force and _holds_work(folder)) or _resumes(folder, plan, force):
            if not folder.shard_names():  # what a replacement was to replace is gone
                _discard(replacement, folder)
            yield folder
            return
        _discard(replacement, folder)
    try:
        yield replacement
    except BaseException:
        with suppress(FileError):  # which would hide why the run failed
            if not replacement.shard_names():
                _discard(replacement, folder)
        raise
    _move_up(replacement.manifest(), replacement, folder, new_pool())


def _holds_work(folder: Folder) -> bool:
    """Tell whether there are shards or a manifest to replace. Another program's is refused."""
    if folder.shard_names():
        return True
    try:
        return folder.load(MANIFEST, Manifest) is not None
    except FormatError:
        raise FormatError(
            f"{folder.shown(MANIFEST)!r} is not a manifest of shards, so it is not replaced; "
            "choose another folder, or remove it"
        ) from None


def _resumes(folder: Folder, plan: Plan, force: bool) -> bool:
    """Tell whether the folder has shards of this very run, which did not finish.

    A forced run must not be refused, so it does not resume what it could compare only by reading.
    """
    if (force and not plan.is_stamped) or MANIFEST in folder.sizes() or not folder.shard_names():
        return False
    try:
        begun = folder.load(PLAN, Plan)
    except FormatError:
        return False
    return begun is not None and begun.version >= VERSION and not difference(begun, plan)


def _move_up(manifest: Manifest, replacement: Folder, folder: Folder, pool: Workers) -> None:
    """Put the new files in place of the old.

    Each step can be repeated, and the folder has no manifest while it holds files of both runs.
    """
    names = [file.name for file in manifest.files]
    present = folder.sizes()
    if MANIFEST in present:
        folder.remove([MANIFEST])
    folder.clear(UNFINISHED)
    old = {name for name in present if name == SKIPPED_LIST or SHARD.fullmatch(name)}
    folder.remove(sorted(old - {*names}))
    folder.sync()
    calls = ((REPLACEMENT, name) for name in names)
    with pool:  # since a store moves a file by copying it
        list(ordered(pool.executor, folder.move_up, calls, 4 * pool.count))
    folder.sync()
    folder.move_up(REPLACEMENT, MANIFEST)
    folder.sync()
    _discard(replacement, folder)


def _discard(replacement: Folder, folder: Folder) -> None:
    """Remove the hidden folder of a forced run, with whatever is left in it."""
    replacement.clear(UNFINISHED)
    folder.clear(REPLACEMENT)
