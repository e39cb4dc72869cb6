"""Loads whatever a user names: finds the file, detects its format, and has that format read it."""

import os
from collections.abc import Mapping
from pathlib import Path

from tokenry.caching import facts
from tokenry.errors import FileError
from tokenry.formats.detection import detect
from tokenry.formats.finding.files import Finder, as_path, in_folder, naming, read_content
from tokenry.formats.finding.names import USUAL_NAMES, is_hub_id, only_file, usual_file
from tokenry.formats.interface import LoadOptions, TokenizerFile
from tokenry.formats.settings.reading import ModelSettings, read_settings
from tokenry.spec import Spec


def load_spec(
    source: str | os.PathLike[str],
    *,
    revision: str | None = None,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    lowercase: bool | None = None,
) -> Spec:
    """Read a file, a folder, a tiktoken encoding by its name, or a hub repository by its id.

    The options are those of `tokenry.load`. A path that exists wins over a name, and only a `str`
    can name something remote.
    """
    path = as_path(source)
    options = LoadOptions(revision, pattern, special_tokens, lowercase)
    options.check_types()
    kind = facts.observe(facts.kind, path)
    if kind == facts.FOLDER:
        find = in_folder(path)
        settings = read_settings(find)
        return _load_file(usual_file(find, settings) or only_file(path), options, find, settings)
    if kind is not None:
        return _load_file(path, options, in_folder(path.parent))
    if isinstance(source, str) and is_hub_id(source, revision):
        return _load_repository(source, options)
    from tokenry.formats.ranks.encodings import ENCODINGS

    if isinstance(source, str) and source in ENCODINGS:
        from tokenry.formats.ranks.download import load_named

        options.allow_only((), f"the tiktoken encoding {source}")
        return load_named(ENCODINGS[source])
    raise FileError(
        f"no such file or folder: {os.fspath(source)!r}; give a path, a hub id with its owner "
        f"(such as openai-community/gpt2) or one of {', '.join(ENCODINGS)}"
    )


def _load_repository(repo_id: str, options: LoadOptions) -> Spec:
    from tokenry.formats.finding.hub import Repository

    repository = Repository(repo_id, options.revision, USUAL_NAMES)
    settings = read_settings(repository.find)
    if not (path := usual_file(repository.find, settings)):
        raise FileError(
            f"{repo_id!r} is no file or folder, and no hub repository with a tokenizer "
            f"({', '.join(USUAL_NAMES)}); check the id and the revision"
        )
    spec = _load_file(path, options._replace(revision=None), repository.find, settings)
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
