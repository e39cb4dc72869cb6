"""The work of `tokenry train`: its source, its progress, saving the result, and its report."""

import re
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import click
import msgspec

import tokenry
from tokenry.cli.inputs import Inputs
from tokenry.cli.output import STANDARD_OUTPUT
from tokenry.cli.terminal import Advance, counted, note, progress
from tokenry.corpus import Corpus
from tokenry.display import visible
from tokenry.errors import ArgumentError, FileError, FormatError, TokenryError
from tokenry.files import atomic_write
from tokenry.training import Progress, Settings, Summary

_EXTENSIONS = (".json", ".tiktoken", ".model")  # any other new name is a folder
_FLAGS = {name: "--" + name.replace("_", "-") for name in Settings.__struct_fields__ if "_" in name}
_FLAGS |= {"max_memory": "--max-memory", "byte_level": "--bytes or --characters"}
_FLAGS |= {"special_tokens": "--special-token", "seed_tokens": "--seed-token"}


def run(
    inputs: Inputs,
    output: str | None,
    force: bool,
    threads: int | None,
    show_merges: bool,
    as_json: bool,
    **given: Any,
) -> None:
    if output is not None:
        _check_writable(Path(output), force)
    start = time.perf_counter()
    source, size = _source(inputs, given.pop("language"), given.pop("word_counts"))
    given["parallel"] = _by_language(given["parallel"]) or None
    given |= {key: tokenry.load(given[key]) for key in ("extend", "like") if given[key] is not None}
    given = {key: value for key, value in given.items() if value is not None}
    given |= inputs.options
    with _Watcher(size) as watcher:
        try:
            tokenizer = tokenry.train(source, workers=threads, progress=watcher, **given)
        except ArgumentError as error:
            words = re.sub(r"\b(?<!')\w+", lambda word: _FLAGS.get(word[0], word[0]), str(error))
            raise ArgumentError(words) from None
    if output is not None:
        _save(tokenizer, output, force)
    facts = {"output": output, "vocab_size": tokenizer.vocab_size}
    _report(watcher, facts | {"seconds": time.perf_counter() - start}, show_merges, as_json)


class _Watcher(Progress, ExitStack):
    """Draws a bar for counting and then one for learning, and keeps what the report needs."""

    def __init__(self, size: int | None) -> None:
        super().__init__()
        self.summary, self.done = Summary(), 0
        self.merges: list[tuple[str, str, int]] = []
        self.advance: Advance = self.enter_context(progress("counting", size, shown=bool(size)))

    def read(self, size: int) -> None:
        self.advance(size)

    def counted(self, summary: Summary) -> None:
        self.summary = summary

    def learned(self, done: int, total: int) -> None:
        if not self.done:
            self.close()
            self.advance = self.enter_context(progress("learning", total, unit=""))
        if not self.done or done - self.done > total // 200:
            self.advance(done - self.done)
            self.done = done

    def merged(self, left: str, right: str, count: int) -> None:
        self.merges.append((left, right, count))


def _check_writable(path: Path, force: bool) -> None:
    """Refuse the output before hours of training, rather than after."""
    path = path / "tokenizer.json" if path.is_dir() else path
    if path.is_file() or (path.suffix.lower() in _EXTENSIONS and not path.exists()):
        with suppress(GeneratorExit), atomic_write(path, force=force):
            raise GeneratorExit  # which discards the draft


def _save(tokenizer: tokenry.Tokenizer, output: str, force: bool) -> None:
    """Only now is it known whether the format can hold the result, which must not be lost."""
    try:
        tokenizer.save(output, force=force)
    except TokenryError as error:
        kept = tokenizer.save(Path(tempfile.mkdtemp(prefix="tokenry-"), "tokenizer.json"))
        raise FileError(f"{error}; what was learned is kept in {str(kept)!r}") from error


def _source(
    inputs: Inputs, languages: tuple[tuple[str, Path], ...], word_counts: bool
) -> tuple[Any, int | None]:
    """What to train on, and its size in bytes if that is known."""
    if languages:
        if word_counts or inputs.source != [Path("-")]:
            raise click.UsageError("--language names the sources; give no other input")
        return _by_language(languages), Corpus([path for _, path in languages]).size
    return (_table(inputs), None) if word_counts else (inputs.source, inputs.corpus.size)


def _by_language(pairs: tuple[tuple[str, Path], ...]) -> dict[str, list[Path]]:
    return {name: [path for other, path in pairs if other == name] for name, _ in pairs}


def _table(inputs: Inputs) -> Counter[str]:
    table: Counter[str] = Counter()
    for file, first, document in inputs.documents():
        text = document if isinstance(document, str) else "".join(document)
        for number, line in enumerate(text.split("\n"), first):
            word, *count = line.rstrip().rsplit("\t" if "\t" in line else None, 1) or [""]
            if count and re.fullmatch("[0-9]{1,20}", count[0].strip()):
                table[word] += int(count[0])
            elif word:
                raise FormatError(
                    f"{file!r}, line {number}: {line!r:.60} is not a word, a tab or space, and a"
                    " count"
                )
    return table


def _report(watcher: _Watcher, facts: dict[str, Any], show_merges: bool, as_json: bool) -> None:
    summary, out = watcher.summary, STANDARD_OUTPUT
    if as_json:
        facts |= msgspec.structs.asdict(summary)
        out.json([facts | {"merges": watcher.merges} if show_merges else facts])
        return
    if show_merges:
        out.lines(f"{visible(a)}\t{visible(b)}\t{count}" for a, b, count in watcher.merges)
    documents = f" in {counted(summary.documents, 'document')}"
    note(
        f"Counted {summary.size:,} bytes{documents * bool(summary.documents)}:"
        f" {summary.distinct:,} distinct pieces kept, {summary.dropped:,} bytes dropped."
    )
    saved = f" and wrote {facts['output']!r}" if facts["output"] else ""
    note(f"Learned {facts['vocab_size']:,} tokens{saved} in {facts['seconds']:.1f} s.")
