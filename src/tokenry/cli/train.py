"""`tokenry train`: learn a tokenizer from files."""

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
from tokenry.cli import options
from tokenry.cli.inputs import Inputs
from tokenry.cli.output import Output
from tokenry.cli.terminal import Advance, note, progress, visible
from tokenry.corpus import Corpus
from tokenry.errors import ArgumentError, FileError, FormatError, TokenryError
from tokenry.files import atomic_write
from tokenry.training import Progress, Settings, Summary
from tokenry.training.algorithms import ALGORITHMS
from tokenry.training.counts import DEFAULT_MAX_MEMORY
from tokenry.training.stages import NORMALIZERS, SPLITS

_EXTENSIONS = (".json", ".tiktoken", ".model")  # any other new name is a folder
_FLAGS = {name: "--" + name.replace("_", "-") for name in Settings.__struct_fields__ if "_" in name}
_FLAGS |= {"max_memory": "--max-memory", "byte_level": "--bytes or --characters"}
_FLAGS |= {"special_tokens": "--special-token", "seed_tokens": "--seed-token"}


def _named_path(value: str) -> tuple[str, Path]:
    name, _, path = value.partition("=")
    if not (name and path):
        raise ValueError(f"{value!r} is not a language and a path, such as 'ta=tamil.txt'")
    return name, Path(path)


def _flag(names: str, help: str) -> options.Decorator:
    return click.option(*names.split(), is_flag=True, default=None, help=help)


def _value(names: str, metavar: str, help: str, **more: Any) -> options.Decorator:
    kind = more.pop("type", int if metavar == "N" else str)
    return click.option(*names.split(), metavar=metavar, type=kind, help=help, **more)


def _values(names: str, metavar: str, help: str, **more: Any) -> options.Decorator:
    return _value(names, metavar, f"{help} Repeat for each.", multiple=True, **more)


@click.command()
@_value("-o --output", "PATH", "A .json, .tiktoken or .model file, or a folder.")
@options.force
@_value("-a --algorithm", "NAME", f"{', '.join(ALGORITHMS)}.  [default: bpe]")
@_value("--vocab-size", "N", "How many tokens in all.  [default: 32000]")
@_value("--merges", "N", "Stop after this many merges.")
@_value("--split", "NAME", f"{', '.join(SPLITS)}, or a pattern.")
@_values("--normalize", "NAME", f"{', '.join(NORMALIZERS)}.")
@_values("--special-token special_tokens", "TOKEN", "A control token.")
@_value("--unk-token", "TOKEN", "What stands for text that has no token.")
@_value("--template", "TEXT", "Such as '[CLS] $A [SEP]'.")
@_value("--pair-template", "TEXT", "Such as '[CLS] $A [SEP] $B:1 [SEP]:1'.")
@_values("--seed-token seed_tokens", "TEXT", "A text that must be one token.")
@_value("--min-frequency", "N", "Learn nothing that is rarer.")
@_value("--max-token-length", "N", "In bytes, or in characters for a model over those.")
@_flag("--bytes/--characters byte_level", "What the model starts from.")
@_flag("--byte-fallback/--no-byte-fallback", "Spell an unknown character as its bytes.")
@_value("--max-alphabet", "N", "Keep only the most frequent characters.")
@_value("--end-of-word", "MARK", "Put this on each word's last symbol, such as '</w>'.")
@_value("--ties", "RULE", "lowest-ids (the default) or first-seen.")
@_flag(
    "--respect-characters/--no-respect-characters",
    "Never join part of a character to another.  [default: respect]",
)
@_flag("--keep-graphemes", "Never cut a letter that the vocabulary has.")
@_value("--morphemes", "CODE", "Prefer tokens that end where morphemes do: ta or en.")
@_value("--score", "RULE", "WordPiece merges by frequency (the default) or by likelihood.")
@_value("--prefix", "MARK", "Of WordPiece's continuing tokens.  [default: ##]")
@_value("--transition", "N", "The size at which superbpe starts to cross spaces.")
@_value("--strategy", "NAME", "Of entropy: branching (the default), greedy, conquer or rollback.")
@_flag("--selective-join/--no-selective-join", "Entropy joins only tokens of high entropy.")
@_value("--feedback", "RULE", "Entropy counts each token that is used, or its whole path.")
@_values("--language", "NAME=PATH", "A language's source, in place of FILES.", type=_named_path)
@_values("--parallel", "NAME=PATH", "A language's parallel text, for parity.", type=_named_path)
@_value("--extend", "NAME", "Add to this BPE tokenizer, and keep its ids.", type=str)
@_value("--like", "NAME", "Use this tokenizer's pipeline and special tokens.", type=str)
@_flag("--word-counts", "Each line of the input is a word and its count.")
@options.inputs
@options.threads
@options.scheduler
@_value(
    "--max-memory", "SIZE", f"Past it, drop the rarest pieces.  [default: {DEFAULT_MAX_MEMORY}]"
)
@_flag("--show-merges", "Print each merge with its count.")
@options.as_json
def train(
    inputs: Inputs,
    output: str | None,
    force: bool,
    threads: int | None,
    show_merges: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Learn a tokenizer: by default, byte-level BPE of 32,000 tokens.

    \b
    tokenry train corpus/ -o tokenizer.json
    tokenry train corpus.jsonl -a wordpiece --normalize bert --template '[CLS] $A [SEP]' -o bert
    tokenry train tamil.txt --extend openai-community/gpt2 --merges 2000 -o gpt2-tamil.json
    """
    if output is None and not show_merges:
        raise click.UsageError("give -o with the file to write, such as -o tokenizer.json")
    if output is not None:
        _check_writable(Path(output), force)
    start = time.perf_counter()
    source, size = _source(inputs, given.pop("language"), given.pop("word_counts"))
    given["parallel"] = _by_language(given["parallel"]) or None
    given |= {key: tokenry.load(given[key]) for key in ("extend", "like") if given[key] is not None}
    given = {key: value for key, value in given.items() if value is not None}
    given |= msgspec.structs.asdict(inputs.reading)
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
    for text, file, first in inputs.located():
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
    summary, out = watcher.summary, Output(None, force=False)
    if as_json:
        facts |= msgspec.structs.asdict(summary)
        out.json([facts | {"merges": watcher.merges} if show_merges else facts])
        return
    if show_merges:
        out.lines(f"{visible(a)}\t{visible(b)}\t{count}" for a, b, count in watcher.merges)
    documents = f" in {summary.documents:,} document{'s' * (summary.documents > 1)}"
    note(
        f"Counted {summary.size:,} bytes{documents * bool(summary.documents)}:"
        f" {summary.distinct:,} distinct pieces kept, {summary.dropped:,} bytes dropped."
    )
    saved = f" and wrote {facts['output']!r}" if facts["output"] else ""
    note(f"Learned {facts['vocab_size']:,} tokens{saved} in {facts['seconds']:.1f} s.")
