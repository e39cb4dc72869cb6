"""Fetching single files of a Hugging Face Hub repository, from its cache where possible."""

from pathlib import Path

import huggingface_hub
from huggingface_hub import errors

from tokenry.errors import FileError


class Repository:
    """The files of one commit.

    With no `revision`, the hub is asked only about files that its cache knows nothing of, so a
    tokenizer that has been fetched loads offline and never changes under its user.
    """

    def __init__(self, repo_id: str, revision: str | None) -> None:
        self.repo_id = repo_id
        self.revision = revision
        self.trust_cache = revision is None

    def find(self, name: str) -> Path | None:
        try:
            path = self._locate(name)
        except (OSError, ValueError, errors.HTTPError) as error:
            raise FileError(
                f"cannot fetch {name} from the hub repository {self.repo_id!r}: {_explain(error)}"
            ) from error
        if path:  # which lies in snapshots/COMMIT/
            self.revision, self.trust_cache = path.parent.name, True
        return path

    def _locate(self, name: str) -> Path | None:
        cached = huggingface_hub.try_to_load_from_cache(self.repo_id, name, revision=self.revision)
        known_absent = cached is not None and not isinstance(cached, str)
        if cached is not None and self.trust_cache:
            return None if known_absent else Path(cached)
        try:
            return Path(huggingface_hub.hf_hub_download(self.repo_id, name, revision=self.revision))
        except errors.LocalEntryNotFoundError:  # the hub is out of reach
            if not known_absent:
                raise
        except errors.EntryNotFoundError:
            pass
        return None


def _explain(error: Exception) -> str:
    match error:
        case errors.GatedRepoError():
            return "it is gated; accept its terms on the hub, then set HF_TOKEN"
        case errors.RepositoryNotFoundError():
            return "there is no such repository, file or folder; if it is private, set HF_TOKEN"
        case errors.RevisionNotFoundError():
            return "it has no such revision; give a branch, a tag or a commit"
        case errors.LocalEntryNotFoundError():
            return "it is not cached, and the hub is out of reach or refused; check the id"
    return " ".join(str(error).split())
