"""Fetching single files of a Hugging Face Hub repository, from its cache where possible."""

from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors

from tokenry.errors import FileError
from tokenry.formats.reading import require_size


class Repository:
    """The files of one commit.

    With no `revision`, the hub is asked only about files that its cache knows nothing of, so a
    tokenizer that has been fetched loads offline and never changes under its user.
    """

    def __init__(self, repo_id: str, revision: str | None) -> None:
        self.repo_id = repo_id
        self.revision = revision
        self.trust_cache = revision is None
        self.snapshot: Path | None = None
        self.absent: list[str] = []

    def find(self, name: str) -> Path | None:
        try:
            path = self._locate(name)
        except Exception as error:  # whose classes depend on the hub client's HTTP library
            raise FileError(
                f"cannot fetch {name} from the hub repository {self.repo_id!r}: {_explain(error)}"
            ) from error
        if path:
            self.snapshot = path.parent
            self.revision, self.trust_cache = self.snapshot.name, True
        self._record_absences()
        return path

    def _locate(self, name: str) -> Path | None:
        # A path, a mark that the file does not exist, or None if the cache cannot say.
        cached = hub.try_to_load_from_cache(self.repo_id, name, revision=self.revision)
        if cached is None or not self.trust_cache:
            try:
                return self._download(name)
            except Exception as error:
                if cached is None or _status(error) in range(400, 429):
                    raise
                self.trust_cache = True
        return Path(cached) if isinstance(cached, str) else None

    def _download(self, name: str) -> Path | None:
        # A download retries for half a minute when offline; this question fails at once.
        url = hub.hf_hub_url(self.repo_id, name, revision=self.revision)
        try:
            require_size(hub.get_hf_file_metadata(url).size or 0)
        except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError):
            raise
        except errors.HfHubHTTPError as error:
            if _status(error) != 404:
                raise
            self.absent.append(name)
            return None
        return Path(hub.hf_hub_download(self.repo_id, name, revision=self.revision))

    def _record_absences(self) -> None:
        """Mark missing files as the hub's cache does, once the commit is known."""
        while self.snapshot and self.absent:
            mark = self.snapshot.parents[1] / ".no_exist" / self.snapshot.name / self.absent.pop()
            with suppress(OSError):  # a read-only cache costs only the same question next time
                mark.parent.mkdir(parents=True, exist_ok=True)
                mark.touch()


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _explain(error: Exception) -> str:
    match error:
        case errors.GatedRepoError():
            return "it is gated; accept its terms on the hub, then set HF_TOKEN"
        case errors.RepositoryNotFoundError():
            return "there is no such repository, file or folder; if it is private, set HF_TOKEN"
        case errors.RevisionNotFoundError():
            return "it has no such revision; give a branch, a tag or a commit"
    cause = " ".join(str(error).split())
    if isinstance(error, ValueError):
        return cause
    if status := _status(error):
        return f"the hub answered with status {status}; check the id and HF_TOKEN, or try later"
    return f"it is not cached, and the download failed ({cause}); check the connection"
