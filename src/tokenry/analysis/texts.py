"""The named texts that are compared: sources, files, or the by_label of a field."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import PurePath

from tokenry.analysis.reading import text_groups
from tokenry.corpus import Corpus, Reading, Source
from tokenry.corpus.items import TextGroup
from tokenry.errors import ArgumentError, FormatError, Option
from tokenry.progress import ProgressCallback

Texts = Source | Mapping[str, Source]
MAX_GROUPS = 1000


def named_groups(
    texts: Texts, reading: Reading, group_by: str | None, progress: ProgressCallback | None
) -> Iterator[tuple[str, TextGroup]]:
    """Give each group of documents with the name of the text that it belongs to."""
    sources = texts if isinstance(texts, Mapping) else {None: texts}
    for name, source in sources.items():
        corpus = Corpus(source, reading)
        groups = text_groups(corpus, progress)
        if group_by is not None:
            yield from _grouped(groups, _labels(corpus, group_by), group_by)
        else:
            short = _short_names([file.name for file in corpus.files])
            # A text that holds nothing must show up as such.
            empty = [TextGroup(file, []) for file in short or [""]]
            for group in chain(empty, groups):
                yield short.get(group.file, "text") if name is None else str(name), group


def _short_names(files: list[str]) -> dict[str, str]:
    """Return each file's name without folder and extension, if that still tells them apart."""
    stems = {file: PurePath(file).stem for file in files}
    return stems if len(set(stems.values())) == len(stems) else {file: file for file in files}


def _labels(corpus: Corpus, field: str) -> Iterator[str]:
    """Give each record's value of the field to group by.

    A reader gives only one field of a record, so this reads the files a second time, in step with
    the reader of the texts.
    """
    if corpus.size is None or "text" in corpus.formats or corpus.reading.skip_bad:
        raise ArgumentError(
            Option("group_by"),
            " needs files of records, such as JSON Lines, CSV or Parquet;"
            " it cannot read plain text or a pipe, or skip bad records",
        )
    try:
        yield from corpus.labels(field)
    except FormatError as error:
        # A missing field's advice is about the field of the text, and so does not apply here.
        cause = error.parts[:1] if error.option == "field" else error.parts
        raise FormatError(f"cannot group by {field!r}: ", *cause) from None


def _grouped(
    groups: Iterator[TextGroup], labels: Iterator[str], field: str
) -> Iterator[tuple[str, TextGroup]]:
    """Divide each group of documents by their labels, and give each part with its label."""
    seen: set[str] = set()
    label = ""
    for group in groups:
        if group.continues:
            yield label, group
            continue
        by_label = defaultdict(list)
        for text, label in zip(group.texts, labels, strict=False):
            by_label[label].append(text)
        seen.update(by_label)
        if len(seen) > MAX_GROUPS:
            raise ArgumentError(
                f"the field {field!r} has over {MAX_GROUPS:,} values; group by one with fewer"
            )
        yield from ((label, group._replace(texts=texts)) for label, texts in by_label.items())
