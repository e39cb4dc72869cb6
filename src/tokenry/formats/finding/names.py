"""What names mean: which source is a hub id, and which file of a folder is its tokenizer."""

import re
from pathlib import Path

from tokenry.caching import facts
from tokenry.errors import FileError
from tokenry.formats.finding.files import Finder, names_in
from tokenry.formats.settings.reading import ModelSettings
from tokenry.formats.table import FORMATS

# What a folder or repository may call its tokenizer, the most complete format first.
USUAL_NAMES = tuple(name for format in FORMATS for name in format.usual_names)
_FILE_SUFFIX = r"(?i)\.(json|txt|tiktoken|bpe|model(\.v\w+)?)\Z"
_HUB_ID = r"(?a)(\w[\w.-]*)/\w[\w.-]*"


def is_hub_id(source: str, revision: str | None) -> bool:
    """Whether a source that is not an existing path names a repository on the hub.

    Unless a revision is given, `a/b` is taken for a mistyped path if `a` is a folder here or `b`
    is named like a tokenizer's file.
    """
    if not (found := re.fullmatch(_HUB_ID, source)):
        return False
    is_folder = facts.observe(facts.kind, found[1]) == facts.FOLDER
    return revision is not None or not (is_folder or re.search(_FILE_SUFFIX, source))


def usual_file(find: Finder, settings: ModelSettings) -> Path | None:
    """The file that the settings name, or else the first that has one of the usual names."""
    names = filter(None, (settings.tokenizer_file, *USUAL_NAMES))
    return next(filter(None, map(find, names)), None)


def only_file(folder: Path) -> Path:
    """The one file in a folder whose name suggests a tokenizer, such as `tokenizer.model.v3`."""
    ends = "|".join(format.name_end for format in FORMATS if format.name_end)
    found = [name for name in names_in(folder) if re.search(rf"(?i)(?:{ends})\Z", name)]
    if len(found) == 1:
        return folder / found[0]
    problem = f"several tokenizers, {found}" if found else f"none of {', '.join(USUAL_NAMES)}"
    raise FileError(f"the folder {str(folder)!r} holds {problem}; name the file to load")
