"""Presents a repository on the Hugging Face Hub as a folder. `huggingface_hub` downloads."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import huggingface_hub as hub  # whose HTTP client is imported on first use
from huggingface_hub import constants

from tokenry.caching import facts
from tokenry.errors import FileError
from tokenry.formats.finding.files import require_size
from tokenry.formats.finding.hub_cache import HubCache, Listing
from tokenry.formats.settings.reading import SETTINGS_FILE, TEMPLATES_FOLDER
from tokenry.spec.base import require


class Repository:
    """The files of one commit, each downloaded when it is first wanted.

    A cached tokenizer stays at its commit, unless `revision` asks what a branch or tag is now.
    `tokenizers` are the names that a tokenizer's file may have. Names are relative to `subfolder`.

    The hub's listing says which files exist. A failed download of one of those is an error, so a
    passing fault never makes a tokenizer load without its settings.
    """

    def __init__(
        self,
        repo_id: str,
        revision: str | None,
        tokenizers: Iterable[str],
        subfolder: PurePosixPath,
    ) -> None:
        self._repo_id, self._revision, self._subfolder = repo_id, revision, subfolder
        self._cache = cache = HubCache(repo_id, revision or "main", subfolder)
        cached = cache.pinned_commit() or cache.latest_commit_with(map(self._inside, tokenizers))
        self._commit = cached if revision in (None, cached) else None
        self._listing = cache.listing(self._commit) if self._commit else None
        self._failure: Exception | None = None  # why the hub could not list a cached commit's files
        self._has_guessed = False  # a file was treated as absent though the hub did not say so
        self._found: Listing = {}
        if self._listing is None:
            with self._explaining("the list of files"):
                self._ask_for_listing(cached)

    def find(self, name: str) -> Path | None:
        """The local path of one of the repository's files, or None if it has no such file."""
        if name != TEMPLATES_FOLDER:
            return self._file(self._inside(name))
        for inner in self._listing or ():
            if inner.rpartition("/")[0] == self._inside(name) and inner.endswith(".jinja"):
                self._file(inner)
        return self._cached(self._inside(name))

    def names(self) -> list[str]:
        """The files in the subfolder, at any depth, if the hub lists them."""
        paths = map(PurePosixPath, self._listing or ())
        inside = (path for path in paths if self._subfolder in path.parents)
        return [str(path.relative_to(self._subfolder)) for path in inside]

    def find_header(self, name: str) -> Path | None:
        """As `find`, for a GGUF file. Unless all of it is cached, the local one has no weights."""
        name = self._inside(name)
        path = self._cached(name) or (self._commit and self._cache.header(self._commit, name))
        if not path and (self._listing is None or name in self._listing):
            with self._explaining(name):
                path = self._download_header(name)
        if not path:
            return None
        self._found[name] = path.stat().st_size
        return path

    def _download_header(self, name: str) -> Path | None:
        from tokenry.formats.gguf.remote import download_header

        try:
            url = hub.hf_hub_url(self._repo_id, name, revision=self._wanted)
            metadata = hub.get_hf_file_metadata(url)
        except Exception as error:
            if self._listing or not _is_not_found(error):
                raise
            return None
        commit = metadata.commit_hash or ""
        require(commit.isalnum(), "the server names no commit, as a hub does; check HF_ENDPOINT")
        url = hub.hf_hub_url(self._repo_id, name, revision=commit)  # so all ranges are of one file
        self._commit = commit
        return self._cache.keep_header(commit, name, download_header(url, metadata.size))

    def _inside(self, name: str) -> str:
        return str(self._subfolder / name)

    def _file(self, name: str) -> Path | None:
        if path := self._cached(name) or self._fetch(name):
            self._found[name] = path.stat().st_size
        return path

    def pin(self) -> None:
        """Keep to this commit from now on, and find the same files without the network."""
        if self._commit and not self._has_guessed:
            self._cache.pin(self._commit, self._listing or self._found)
        is_settled = not self._has_guessed and self._revision in (None, self._commit)
        if is_settled and self._commit and self._commit == self._cache.pinned_commit():
            self._cache.note_pin(self._commit)
        else:
            facts.note_unrepeatable()

    def _ask_for_listing(self, cached: str | None) -> None:
        """Get the list of files from the hub. If that fails, the `cached` commit may stand in."""
        try:
            if cached:
                self._require_hub()
            # A 404 may be a passing fault. If it repeats, this is a mirror that lists no files.
            self._listing = self._list() or self._list()
        except Exception as error:
            # Only a caller who named a revision needs to learn that the hub refuses it.
            if not cached or (self._revision and _status(error) in range(400, 429)):
                raise
            self._failure, self._commit, self._listing = error, cached, self._cache.listing(cached)

    def _cached(self, name: str) -> Path | None:
        path = self._cache.snapshot(self._commit) / name if self._commit else None
        return path if path and path.exists() else None

    def _require_hub(self) -> None:
        """Fail at once if the hub gives no answer. Other requests try again for half a minute."""
        if constants.HF_HUB_OFFLINE:
            raise ConnectionError
        try:
            api, timeout = hub.HfApi(), constants.DEFAULT_ETAG_TIMEOUT
            self._commit = api.model_info(self._repo_id, revision=self._wanted, timeout=timeout).sha
        except Exception as error:
            if _status(error) is None:
                raise

    @property
    def _wanted(self) -> str | None:
        return self._commit or self._revision or None

    def _list(self) -> Listing | None:
        """The hub's list of the files, or None if it offers no lists."""
        try:
            entries = hub.HfApi().list_repo_tree(
                self._repo_id, recursive=True, revision=self._wanted
            )
            return {entry.path: getattr(entry, "size", 0) for entry in entries}
        except Exception as error:
            if _is_not_found(error):
                return None
            raise

    def _fetch(self, name: str) -> Path | None:
        """Download a file that is not cached, unless it is known or assumed not to exist."""
        if self._listing is not None and name not in self._listing:
            return None
        with self._explaining(name):
            if self._listing is not None or self._failure is None:
                return self._download(name)
            # The hub is out of reach, and another program filled the cache with no list of files.
            # Any file may be assumed absent but the settings, which decide the ids.
            is_settings = name == self._inside(SETTINGS_FILE)
            if is_settings and not self._cache.is_marked_absent(str(self._commit), name):
                raise self._failure
        self._has_guessed = True
        return None

    def _download(self, name: str) -> Path | None:
        from huggingface_hub.errors import RemoteEntryNotFoundError

        require_size(self._listing[name] if self._listing else 0)
        try:
            path = Path(hub.hf_hub_download(self._repo_id, name, revision=self._wanted))
        except Exception as error:
            if self._listing or not (_is_not_found(error) or _is_not_found(error.__cause__)):
                raise
            self._has_guessed |= not isinstance(error, RemoteEntryNotFoundError)
            return None
        self._commit = path.parents[name.count("/")].name
        return path

    @contextmanager
    def _explaining(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # whose classes depend on the hub client's HTTP library
            raise FileError(
                f"cannot fetch {what} from the hub repository {self._repo_id!r}: {_explain(error)}"
            ) from error


def _status(error: BaseException | None) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _is_not_found(error: BaseException | None) -> bool:
    """Whether an answer is a 404 that does not blame the repository or the revision."""
    from huggingface_hub import errors

    blaming = errors.RepositoryNotFoundError, errors.RevisionNotFoundError
    return _status(error) == 404 and not isinstance(error, blaming)


def _explain(error: BaseException) -> str:
    """The cause of a failed request, and what the user can do about it."""
    from huggingface_hub import errors

    match error:
        case errors.LocalEntryNotFoundError(__cause__=BaseException() as cause):
            return _explain(cause)
        case errors.GatedRepoError():
            return "it is gated; accept its terms on the hub, then set HF_TOKEN"
        case errors.RepositoryNotFoundError():
            return "there is no such repository, file or folder; if it is private, set HF_TOKEN"
        case errors.RevisionNotFoundError():
            return "it has no such revision; give a branch, a tag or a commit"
    if constants.HF_HUB_OFFLINE:
        return "it is not cached, and HF_HUB_OFFLINE is set; load it once without that"
    message = " ".join(str(error).split())
    if isinstance(error, ValueError):
        return message
    if status := _status(error):
        return f"the hub answered with status {status}; check the id and HF_TOKEN, or try later"
    return f"it is not cached, and the download failed ({message}); check the connection"
