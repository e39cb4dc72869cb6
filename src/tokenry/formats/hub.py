"""Fetching single files of a Hugging Face Hub repository, from its cache where possible."""

from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub  # whose HTTP client is imported on first use
from huggingface_hub import constants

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
        self.cache = Path(constants.HF_HUB_CACHE, f"models--{repo_id.replace('/', '--')}")
        self.trust_cache = revision is None
        self.commit: str | None = None  # once a file has been found
        self.absent: list[str] = []

    def find(self, name: str) -> Path | None:
        try:
            path = self._locate(name)
        except Exception as error:  # whose classes depend on the hub client's HTTP library
            raise FileError(
                f"cannot fetch {name} from the hub repository {self.repo_id!r}: {_explain(error)}"
            ) from error
        if path:
            self.commit = self.revision = path.parent.name
            self.trust_cache = True
        self._record_absences()
        return path

    def _locate(self, name: str) -> Path | None:
        """The hub's own look-up would import its client, which takes longer than most loads."""
        commit = self.revision or "main"
        if (reference := self.cache / "refs" / commit).is_file():
            commit = reference.read_text()
        path = self.cache / "snapshots" / commit / name
        is_absent = self._absence_mark(commit, name).is_file()
        is_known = is_absent or path.is_file()
        if not (is_known and self.trust_cache):
            try:
                return self._download(name)
            except Exception as error:
                if not is_known or _status(error) in range(400, 429):
                    raise
                self.trust_cache = True
        return None if is_absent else path

    def _absence_mark(self, commit: str, name: str) -> Path:
        return self.cache / ".no_exist" / commit / name

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import errors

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
        while self.commit and self.absent:
            mark = self._absence_mark(self.commit, self.absent.pop())
            with suppress(OSError):  # a read-only cache costs only the same question next time
                mark.parent.mkdir(parents=True, exist_ok=True)
                mark.touch()


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _explain(error: Exception) -> str:
    from huggingface_hub import errors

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
