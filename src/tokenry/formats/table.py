"""The table of formats, by which files are detected, read and written.

A format is a folder in this package and an entry in FORMATS. Its `reading.py` defines `load`, which
turns a `TokenizerFile` into a spec. If it can be written, its `writing.py` defines `files`, which
gives the content of each file for a spec and a path.

An entry holds all that it takes to recognise its files, so only the format in use is imported.
"""

from collections.abc import Callable
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from tokenry.formats.finding.files import GGUF_START
from tokenry.formats.interface import TokenizerFile
from tokenry.spec import Spec

JsonFields = dict[str, msgspec.Raw]  # the top level of a JSON object, with its values unparsed


class Format(NamedTuple):
    """One kind of file that holds a tokenizer."""

    folder: str
    description: str  # what messages call such a file
    start: bytes | None = None  # a pattern; a file that starts with a match has this format
    has_fields: Callable[[JsonFields], bool] | None = None  # recognises JSON with any other start
    usual_names: tuple[str, ...] = ()  # which are looked for in a folder or a repository
    name_end: str | None = None  # a pattern for the end of any other name that suggests it
    options: tuple[str, ...] = ()  # the keywords of `load` that apply to it
    needs_settings: bool = False  # it describes no pipeline, so the files beside it are read too
    saved_as: str | None = None  # the suffix that makes `save` write it

    def load(self, file: TokenizerFile) -> Spec:
        """The spec of a file in this format, with the file's settings applied."""
        spec: Spec = import_module(f"{__package__}.{self.folder}.reading").load(file)
        return spec

    def files(self, spec: Spec, path: Path) -> dict[Path, bytes]:
        """The content of each file that saves a spec under `path`."""
        writing = import_module(f"{__package__}.{self.folder}.writing")
        files: dict[Path, bytes] = writing.files(spec, path)
        return files


def _is_object(fields: JsonFields, key: str) -> bool:
    return key in fields and memoryview(fields[key])[0] == ord("{")


def _holds_ids(fields: JsonFields) -> bool:
    """A few values that are not ids make a damaged vocabulary, whose reader names the fault."""
    sample = [bytes(value)[:1].isdigit() for value in islice(fields.values(), 1000)]
    return sum(sample) > 0.9 * len(sample)


# The most complete format comes first, since a folder may hold several. The last one has no mark of
# its own, so it gets any text that the others do not claim.
FORMATS = (
    Format(
        "tokenizer_json",
        "a tokenizer.json",
        start=rb'\s*\{\s*"version"\s*:\s*"\d+\.\d+"',
        has_fields=lambda fields: _is_object(fields, "model"),
        usual_names=("tokenizer.json",),
        name_end=r"tokenizer\.json",
        saved_as=".json",
    ),
    Format(
        "tekken",
        "a tekken file",
        start=rb'\s*\{\s*"config"\s*:\s*\{\s*"pattern"',
        has_fields=lambda fields: _is_object(fields, "config") and "vocab" in fields,
        usual_names=("tekken.json",),
        name_end=r"tekken.*\.json",
    ),
    Format("gguf", "a GGUF file", start=GGUF_START),
    Format(
        "ranks",
        "a tiktoken rank file",
        start=rb"\s*(?:[A-Za-z0-9+/=]{4})+[ \t]+\d+[ \t]*(?:[\r\n]|\Z)",
        name_end=r"\.tiktoken",
        options=("pattern", "special_tokens"),
        saved_as=".tiktoken",
    ),
    Format(
        "sentencepiece",
        "a SentencePiece model",
        # The tag of the first piece is a line feed, but the tags inside it are bytes of no text.
        start=rb"(?s)\n.{0,254}[\x00\x15\x18]",
        usual_names=(
            *("tokenizer.model", "spiece.model", "sentencepiece.bpe.model"),
            *("sentencepiece.model", "spm.model"),
        ),
        name_end=r"\.model(\.v\w+)?",
        saved_as=".model",
    ),
    Format(
        "vocab_json",
        "a vocab.json",
        has_fields=_holds_ids,
        usual_names=("vocab.json", "encoder.json"),
        name_end=r"vocab\.json",
        needs_settings=True,
    ),
    Format(
        "vocab_txt",
        "a vocab.txt",
        usual_names=("vocab.txt",),
        options=("lowercase",),
        needs_settings=True,
    ),
)
