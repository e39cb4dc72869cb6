"""What names mean: which source is a hub id, and which file of a folder is its tokenizer."""

import re
from collections.abc import Iterable
from pathlib import Path

from tokenry.caching import facts
from tokenry.errors import FileError
from tokenry.formats.finding.files import Finder, names_in
from tokenry.formats.settings.reading import ModelSettings
from tokenry.formats.table import FORMATS

# What a folder or repository may call its tokenizer, the most complete format first.
USUAL_NAMES = tuple(name for format in FORMATS for name in format.usual_names)
_FILE_SUFFIX = r"(?i)\.(json|txt|tiktoken|bpe|gguf|model(\.v\w+)?)\Z"
_HUB_ID = r"(?a)(\w[\w.-]*)/\w[\w.-]*"
_HUB_GGUF = _HUB_ID + r"/((?:[^/.][^/]*/)*[^/]+\.(?i:gguf))"
# A projector for images has no tokenizer, and of a split model only the first part has.
_GGUF_MODEL = r"(?i)(?!.*mmproj)(?!.*-(?!00001)\d{5}-of-\d{5}\.gguf\Z).*\.gguf"
# The hub's oldest models have owners now, but most programs still name them without.
_OLD_NAMES = {
    "openai-community": "gpt2(-medium|-large|-xl)?|openai-gpt|roberta-(base|large)-openai-detector",
    "google-bert": "bert-base-(multilingual-|german-dbmdz-)?(un)?cased|bert-base-chinese"
    "|bert-base-german-cased|bert-base-cased-finetuned-mrpc"
    "|bert-large-(un)?cased(-whole-word-masking(-finetuned-squad)?)?",
    "distilbert": "distilgpt2|distilroberta-base|distilbert-base-(un)?cased(-distilled-squad)?"
    "|distilbert-base-(multilingual|german)-cased|distilbert-base-uncased-finetuned-sst-2-english",
    "FacebookAI": "(xlm-)?roberta-(base|large)|roberta-large-mnli"
    "|xlm-roberta-large-finetuned-conll0(2-dutch|2-spanish|3-english|3-german)",
    "google-t5": "t5-(small|base|large|3b|11b)",
    "albert": "albert-(base|x{0,2}large)-v[12]",
    "xlnet": "xlnet-(base|large)-cased",
    "almanach": "camembert-base",
}


def hub_id(source: str, revision: str | None) -> str | None:
    """The repository on the hub that a source names, if any. The source is not an existing path.

    Unless a revision is given, `a/b` is taken for a mistyped path if `a` is a folder here or `b`
    is named like a tokenizer's file. So is any name without an owner, but for the old ones.
    """
    if not (found := re.fullmatch(_HUB_ID, source)):
        owners = [owner for owner, names in _OLD_NAMES.items() if re.fullmatch(names, source)]
        return f"{owners[0]}/{source}" if owners else None
    is_folder = facts.observe(facts.kind, found[1]) == facts.FOLDER
    is_path = revision is None and (is_folder or re.search(_FILE_SUFFIX, source))
    return None if is_path else source


def hub_gguf(source: str, revision: str | None) -> tuple[str, str] | None:
    """The repository and the file in it, if a source is `owner/repo/file.gguf` and no path."""
    if not (found := re.fullmatch(_HUB_GGUF, source)):
        return None
    repo_id = hub_id(source[: found.start(2) - 1], revision)
    return (repo_id, found[2]) if repo_id else None


def gguf_models(names: Iterable[str]) -> list[str]:
    """Those of the names that belong to GGUF files with a tokenizer."""
    return [name for name in names if re.fullmatch(_GGUF_MODEL, name)]


def usual_file(find: Finder, settings: ModelSettings) -> Path | None:
    """The file that the settings name, or else the first that has one of the usual names."""
    names = filter(None, (settings.tokenizer_file, *USUAL_NAMES))
    return next(filter(None, map(find, names)), None)


def only_file(folder: Path) -> Path:
    """The one file in a folder whose name suggests a tokenizer, such as `tokenizer.model.v3`.

    GGUF files count if there is no other. Hidden ones do not: on some drives, macOS puts a `._NAME`
    beside each file.
    """
    names = [name for name in names_in(folder) if not name.startswith(".")]
    ends = "|".join(format.name_end for format in FORMATS if format.name_end)
    found = [name for name in names if re.search(rf"(?i)(?:{ends})\Z", name)]
    found = found or gguf_models(names)
    if len(found) == 1:
        return folder / found[0]
    problem = f"several tokenizers, {found}" if found else f"none of {', '.join(USUAL_NAMES)}"
    raise FileError(f"the folder {str(folder)!r} holds {problem}; name the file to load")
