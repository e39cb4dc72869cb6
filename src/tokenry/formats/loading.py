"""From whatever a user names to a spec: find the file, tell its format, and read it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tokenry.errors import ArgumentError, ArgumentTypeError, FileError
from tokenry.formats import tokenizer_json
from tokenry.formats.detection import Format, detect
from tokenry.formats.finding.files import Finder, as_path, in_folder, naming, read_content
from tokenry.formats.ranks.encodings import ENCODINGS
from tokenry.formats.settings.added_tokens import extend
from tokenry.formats.settings.config import configure
from tokenry.formats.settings.model_types import PLAIN
from tokenry.formats.settings.reading import Settings, read_settings
from tokenry.formats.settings.steps import adjust
from tokenry.formats.settings.templates import with_bos_and_eos, with_language, with_stated_roles
from tokenry.spec import Spec

# What a folder or repository may call its tokenizer, the most complete format first.
FILE_NAMES = (
    "tokenizer.json",
    "tekken.json",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "sentencepiece.model",
    "spm.model",
    "vocab.json",
    "encoder.json",
    "vocab.txt",
)
_FILE_SUFFIX = r"(?i)\.(json|txt|tiktoken|bpe|model(\.v\w+)?)\Z"
_HUB_ID = r"(?a)(\w[\w.-]*)/\w[\w.-]*"


class Options(NamedTuple):
    revision: str | None
    pattern: str | None
    special_tokens: Mapping[str, int] | None
    lowercase: bool | None

    def check_types(self) -> None:
        for name, value, kind in zip(self._fields, self, (str, str, Mapping, bool), strict=True):
            if value is not None and not isinstance(value, kind):
                found = type(value).__name__
                raise ArgumentTypeError(f"{name}= takes a {kind.__name__}, not {found}")

    def allow_only(self, allowed: tuple[str, ...], source: str) -> None:
        for name, value in self._asdict().items():
            if value is not None and name not in allowed:
                raise ArgumentError(f"{name}= does not apply to {source}; leave it out")


_FORMAT_OPTIONS = {Format.RANKS: ("pattern", "special_tokens"), Format.VOCAB_TXT: ("lowercase",)}


def load_spec(
    source: str | os.PathLike[str],
    *,
    revision: str | None = None,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    lowercase: bool | None = None,
) -> Spec:
    """Read a file, a folder, a tiktoken encoding by its name, or a hub repository by its id.

    `revision` is for a hub id, `pattern` and `special_tokens` for a rank file, and `lowercase` for
    a vocab.txt. A path that exists wins over a name, and only a `str` can name something remote.
    """
    path = as_path(source)
    options = Options(revision, pattern, special_tokens, lowercase)
    options.check_types()
    if os.path.isdir(path):
        find = in_folder(path)
        settings = read_settings(find)
        return _read(_usual_file(find, settings) or _only_file(path), options, find, settings)
    if os.path.lexists(path):
        return _read(path, options, in_folder(path.parent))
    if isinstance(source, str) and source in ENCODINGS:
        options.allow_only((), f"the tiktoken encoding {source}")
        return _read_encoding(source)
    if isinstance(source, str) and _is_hub_id(source, revision):
        return _read_repository(source, options)
    raise FileError(
        f"no such file or folder: {os.fspath(source)!r}; give a path, a hub id with its owner "
        f"(such as openai-community/gpt2) or one of {', '.join(ENCODINGS)}"
    )


def _is_hub_id(source: str, revision: str | None) -> bool:
    """`a/b` is a mistyped path if `a` is a folder here or `b` is named like a tokenizer's file."""
    if not (found := re.fullmatch(_HUB_ID, source)):
        return False
    return revision is not None or not (os.path.isdir(found[1]) or re.search(_FILE_SUFFIX, source))


def _usual_file(find: Finder, settings: Settings) -> Path | None:
    names = filter(None, (settings.tokenizer_file, *FILE_NAMES))
    return next(filter(None, map(find, names)), None)


def _only_file(folder: Path) -> Path:
    unusual = re.compile(r"(?i)\.(tiktoken|model(\.v\w+)?)\Z|(tokenizer|tekken.*|vocab)\.json\Z")
    found = sorted(path.name for path in folder.glob("*") if unusual.search(path.name))
    if len(found) == 1:
        return folder / found[0]
    problem = f"several tokenizers, {found}" if found else f"none of {', '.join(FILE_NAMES)}"
    raise FileError(f"the folder {str(folder)!r} holds {problem}; name the file to load")


def _read_encoding(name: str) -> Spec:
    from tokenry.formats.finding.download import fetch
    from tokenry.formats.ranks import reading as ranks

    encoding = ENCODINGS[name]
    spec = ranks.read(fetch(encoding), encoding.pattern, encoding.special_tokens)
    return configure(spec, Settings())


def _read_repository(repo_id: str, options: Options) -> Spec:
    from tokenry.formats.finding.hub import Repository

    repository = Repository(repo_id, options.revision, FILE_NAMES)
    settings = read_settings(repository.find)
    if not (path := _usual_file(repository.find, settings)):
        raise FileError(
            f"{repo_id!r} is no file or folder, and no hub repository with a tokenizer "
            f"({', '.join(FILE_NAMES)}); check the id and the revision"
        )
    spec = _read(path, options._replace(revision=None), repository.find, settings)
    repository.pin()
    return spec


def _with_companion(rank_file: Path, options: Options) -> Options:
    """The options of a rank file, completed from the file that was saved beside it."""
    from tokenry.formats.ranks import reading as ranks

    path = ranks.companion_path(rank_file)
    if None not in (options.pattern, options.special_tokens) or not os.path.lexists(path):
        return options
    with naming(path):
        saved = msgspec.json.decode(read_content(path), type=ranks.Companion)
    if options.pattern is None:
        options = options._replace(pattern=saved.pat_str)
    if options.special_tokens is None:
        options = options._replace(special_tokens=saved.special_tokens)
    return options


def _read(path: Path, options: Options, find: Finder, settings: Settings | None = None) -> Spec:
    """Read one file. `find` gives those beside it, and `settings` are its folder's."""
    with naming(path):
        data = read_content(path)
        format = detect(data)
        options.allow_only(("revision", *_FORMAT_OPTIONS.get(format, ())), format.value)
        options.allow_only(("pattern", "special_tokens", "lowercase"), "a local file")
    if format is Format.RANKS:
        options = _with_companion(path, options)
    if settings is None:  # a file is read alone, unless it does not describe its own pipeline
        is_bare = format in (Format.VOCAB_TXT, Format.VOCAB_JSON)
        settings = read_settings(find) if is_bare else Settings()
    with naming(path):
        if format is Format.TOKENIZER_JSON:
            return _read_tokenizer_json(data, settings)
        from tokenry.formats.ranks import reading as ranks
        from tokenry.formats.sentencepiece import reading as sentencepiece
        from tokenry.formats.tekken import reading as tekken
        from tokenry.formats.vocab_json import reading as vocab_json
        from tokenry.formats.vocab_txt import reading as vocab_txt

        match format:
            case Format.TEKKEN:
                spec = tekken.read(data)
            case Format.SENTENCEPIECE:
                spec = adjust(sentencepiece.read(data, settings), settings)
            case Format.RANKS:
                spec = ranks.read(data, options.pattern, options.special_tokens)
            case Format.VOCAB_TXT:
                spec = vocab_txt.read(data, settings, options.lowercase)
            case Format.VOCAB_JSON:
                spec = vocab_json.read(data, path, find, settings)
        spec = extend(spec, settings, keep_ids=format in (Format.RANKS, Format.TEKKEN))
        return with_bos_and_eos(configure(spec, settings), settings)


def _read_tokenizer_json(data: bytes, settings: Settings) -> Spec:
    if settings.class_name == "llama" and b'"ByteLevel"' in data:
        settings = replace(settings, class_name=PLAIN)  # as transformers does, for Llama 3's kin
    spec = tokenizer_json.read(data, settings.family.padding_side)
    settings = replace(settings, padding_side=settings.padding_side or spec.config.padding_side)
    spec = configure(extend(adjust(spec, settings), settings), settings)
    return with_language(with_stated_roles(spec, settings), settings)
