"""Saving a spec: the name of the file decides its format, and a folder gets the settings too."""

import os
import re
import warnings
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from tokenry.errors import ConversionError, FileError
from tokenry.files import atomic_write
from tokenry.formats.finding.files import as_path, in_folder
from tokenry.formats.settings.config import configure, write_config
from tokenry.formats.settings.reading import (
    SETTINGS_FILE,
    TEMPLATES_FOLDER,
    Settings,
    read_settings,
    read_templates,
)
from tokenry.spec import Config, Spec

_EXPORTS = {".tiktoken": "ranks.writing", ".model": "sentencepiece.writing"}


def save_spec(spec: Spec, path: str | os.PathLike[str], *, force: bool = False) -> Path:
    """Write `spec` to a .json, .tiktoken or .model file or a folder, and return its path."""
    target = as_path(path)
    if os.path.isdir(target) or not _names_a_file(target):
        _save_folder(spec, target, force)
    elif target.suffix.lower() in _EXPORTS:
        _export(spec, target, force)
    else:
        _write({target: _as_json(spec)}, force)
    return target


def _as_json(spec: Spec) -> bytes:
    from tokenry.formats.tokenizer_json.writing import write

    return write(spec)


def _names_a_file(path: Path) -> bool:
    if re.fullmatch(r"(?i)\.(txt|bpe|gguf|gz|zip)", path.suffix):
        raise ConversionError(
            f"cannot save {str(path)!r}: that format is not written; "
            "give a name that ends in .json, .tiktoken or .model, or a folder"
        )
    return path.suffix.lower() in (".json", *_EXPORTS) or os.path.exists(path)


def _export(spec: Spec, path: Path, force: bool) -> None:
    writer = import_module(f"tokenry.formats.{_EXPORTS[path.suffix.lower()]}")
    try:
        files = writer.files(spec, path)
    except ConversionError as error:
        raise ConversionError(f"cannot save {str(path)!r}: {error}; save it as .json") from None
    _write(files, force)
    if any(spec.template.around()):
        warnings.warn(
            f"{str(path)!r} has no place for the template, so it gives the ids of"
            " add_special_tokens=False",
            stacklevel=4,
        )


def _save_folder(spec: Spec, folder: Path, force: bool) -> None:
    find = in_folder(folder)
    # Whoever loads the folder takes templates in files of their own before those saved here.
    if (templates := read_templates(find)) and templates != spec.config.chat_templates:
        stale = find("chat_template.jinja") if templates.keys() == {"default"} else None
        raise FileError(
            f"{str(stale or folder / TEMPLATES_FOLDER)!r} holds other chat templates than this "
            "tokenizer's; remove it, or save elsewhere"
        )
    files = {folder / "tokenizer.json": _as_json(spec)}
    # Even an empty config is written if it has to outrank a guess, or older files in the folder.
    has_older = bool(find(SETTINGS_FILE)) or read_settings(find) != Settings()
    if has_older or spec.config != Config() or configure(spec, Settings()).config != Config():
        files[folder / SETTINGS_FILE] = write_config(spec)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make the folder {str(folder)!r}: {error.strerror}") from error
    _write(files, force)


def _write(files: dict[Path, bytes], force: bool) -> None:
    """Draft all the files before any takes its name, so that one refusal stops them all."""
    with ExitStack() as drafts:
        for path, data in files.items():
            draft = drafts.enter_context(atomic_write(path, force=force))
            draft.write(data)
            draft.flush()
