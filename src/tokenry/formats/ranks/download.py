"""Downloads the rank file of a named encoding, through a cache that tiktoken can share."""

import hashlib
import os
import warnings
from contextlib import suppress
from pathlib import Path

from tokenry.caching import facts
from tokenry.errors import FileError, TokenryError
from tokenry.files import atomic_write
from tokenry.formats.finding.files import MAX_FILE_SIZE, read_bytes
from tokenry.formats.ranks.encodings import NamedEncoding
from tokenry.formats.ranks.reading import read
from tokenry.formats.settings.config import configure
from tokenry.formats.settings.reading import ModelSettings
from tokenry.spec import Spec

TIMEOUT_SECONDS = 30


def load_named(encoding: NamedEncoding) -> Spec:
    """The spec of a named encoding."""
    spec = read(fetch(encoding), encoding.pattern, encoding.special_tokens)
    return configure(spec, ModelSettings())


def fetch(encoding: NamedEncoding) -> bytes:
    """The content of an encoding's rank file, from the cache if it is there, checked by hash."""
    cached = _cache_path(encoding.url)
    if cached:
        with suppress(TokenryError):  # a copy that is missing or damaged is fetched again
            if hashlib.sha256(data := read_bytes(cached)).hexdigest() == encoding.sha256:
                return data
    facts.note_unrepeatable()
    data = _download(encoding.url)
    if hashlib.sha256(data).hexdigest() != encoding.sha256:
        raise FileError(
            f"the download of {encoding.url} does not have the SHA-256 {encoding.sha256}; "
            "try again, and check that no proxy is changing it"
        )
    if cached:
        _keep(data, cached)
    return data


def _cache_path(url: str) -> Path | None:
    """As in tiktoken, a file is named for its URL, and an empty variable turns the cache off."""
    folder = facts.observe(facts.variable, "TIKTOKEN_CACHE_DIR")
    if folder is None:
        folder = facts.observe(facts.variable, "DATA_GYM_CACHE_DIR")
    if folder is None:
        import platformdirs

        folder = os.path.join(platformdirs.user_cache_dir("tokenry"), "tiktoken")
    name = hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest()
    return Path(folder, name) if folder else None


def _download(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            return bytes(response.read(MAX_FILE_SIZE))
    except (OSError, HTTPException) as error:
        raise FileError(
            f"cannot download {url} ({error}); check the connection, or copy that file here "
            "and load it by its path"
        ) from error


def _keep(data: bytes, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path, force=True) as file:
            file.write(data)
    except OSError as error:
        advice = "set TIKTOKEN_CACHE_DIR to a folder that can be written"
        warnings.warn(f"the download was not cached ({error}); {advice}", stacklevel=2)
