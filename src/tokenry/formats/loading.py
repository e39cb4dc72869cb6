"""Loads whatever a user names: finds the file, detects its format, and has that format read it."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from tokenry.caching import facts
from tokenry.errors import FileError, Option
from tokenry.formats.detection import detect
from tokenry.formats.finding.files import Finder, as_path, in_folder, naming, read_content
from tokenry.formats.finding.names import (
    USUAL_NAMES,
    gguf_models,
    hub_gguf,
    hub_id,
    only_file,
    usual_file,
)
from tokenry.formats.interface import LoadOptions, TokenizerFile
from tokenry.formats.settings.reading import ModelSettings, read_settings
from tokenry.spec import Spec

if TYPE_CHECKING:
    from tokenry.formats.finding.hub import Repository


def load_spec(
    source: str | os.PathLike[str],
    *,
    revision: str | None = None,
    subfolder: str | None = None,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    lowercase: bool | None = None,
) -> Spec:
    """Read a file, a folder, a hub repository by its id, or an encoding of OpenAI's by its name.

    The options are those of `tokenry.load`. A path that exists wins over a name, and only a `str`
    can name something remote.
    """
    path = as_path(source)
    options = LoadOptions(revision, subfolder, pattern, special_tokens, lowercase)
    options.check()
    kind = facts.observe(facts.kind, path)
    if kind == facts.FOLDER:
        return _load_folder(path / (subfolder or ""), options._replace(subfolder=None))
    if kind is not None:
        return _load_file(path, options, in_folder(path.parent))
    if isinstance(source, str) and (repo_id := hub_id(source, revision)):
        return _load_repository(repo_id, options)
    if isinstance(source, str) and (found := hub_gguf(source, revision)):
        return _load_hub_gguf(*found, options)
    return _load_encoding(source, options)


def _load_folder(folder: Path, options: LoadOptions) -> Spec:
    if facts.observe(facts.kind, folder) != facts.FOLDER:
        raise FileError(f"no such folder: {str(folder)!r}; check ", Option("subfolder"))
    find = in_folder(folder)
    settings = read_settings(find)
    return _load_file(usual_file(find, settings) or only_file(folder), options, find, settings)


def _load_encoding(source: str | os.PathLike[str], options: LoadOptions) -> Spec:
    from tokenry.formats.ranks.download import load_named
    from tokenry.formats.ranks.encodings import ENCODINGS
    from tokenry.formats.ranks.models import encoding_of, is_published

    name = source if isinstance(source, str) else ""
    if name not in ENCODINGS and is_published(name):
        name = encoding_of(name) or ""
    if name not in ENCODINGS:
        raise FileError(
            f"no such file or folder: {os.fspath(source)!r}; give a path, a hub id with its owner "
            f"(such as openai-community/gpt2), a model of OpenAI's (such as gpt-4o) or one of "
            + ", ".join(ENCODINGS)
        )
    options.allow_only((), f"the tiktoken encoding {name}")
    return load_named(ENCODINGS[name])


def _load_repository(repo_id: str, options: LoadOptions) -> Spec:
    from tokenry.formats.finding.hub import Repository

    subfolder = PurePosixPath(options.subfolder or "")
    repository = Repository(repo_id, options.revision, USUAL_NAMES, subfolder)
    settings = read_settings(repository.find)
    path = usual_file(repository.find, settings) or _only_gguf(repository, repo_id, subfolder)
    if not path:
        where = f" in {options.subfolder!r}" if subfolder.name else ""
        raise FileError(
            f"{repo_id!r} is no file or folder, and no hub repository with a tokenizer{where} "
            f"({', '.join(USUAL_NAMES)}); check the id, the revision and ",
            Option("subfolder"),
        )
    return _load_fetched(path, options, repository, settings)


def _only_gguf(repository: "Repository", repo_id: str, subfolder: PurePosixPath) -> Path | None:
    """The header of a repository's one GGUF model. Several may have different tokenizers."""
    names = gguf_models(repository.names())
    if len(names) > 1:
        raise FileError(
            f"the hub repository {repo_id!r} holds {len(names)} GGUF models; name one, such as "
            f"{str(repo_id / subfolder / names[0])!r}. Only its header is downloaded"
        )
    return repository.find_header(names[0]) if names else None


def _load_hub_gguf(repo_id: str, name: str, options: LoadOptions) -> Spec:
    from tokenry.formats.finding.hub import Repository

    options.allow_only(("revision",), "a GGUF file")
    # The file stands for the subfolder, so that what is recorded about it is kept apart.
    repository = Repository(repo_id, options.revision, [""], PurePosixPath(name))
    if not (path := repository.find_header("")):
        raise FileError(
            f"no such file: {f'{repo_id}/{name}'!r}, and the hub repository {repo_id!r} has no "
            f"{name!r}; check the name and the revision"
        )
    return _load_fetched(path, options, repository, ModelSettings())


def _load_fetched(
    path: Path, options: LoadOptions, repository: "Repository", settings: ModelSettings
) -> Spec:
    options = options._replace(revision=None, subfolder=None)
    spec = _load_file(path, options, repository.find, settings)
    repository.pin()
    return spec


def _load_file(
    path: Path, options: LoadOptions, find: Finder, settings: ModelSettings | None = None
) -> Spec:
    """`find` gives the files beside this one. `settings` are None if the user named the file."""
    with naming(path):
        data = read_content(path)
        format = detect(data)
        options.allow_only(("revision", *format.options), format.description)
        options.allow_only(format.options, "a local file")
    if settings is None:
        settings = read_settings(find) if format.needs_settings else ModelSettings()
    with naming(path):
        return format.load(TokenizerFile(path, data, find, settings, options))
