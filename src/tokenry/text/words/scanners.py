"""Puts together the tables for a language and a style, and keeps their scanners for reuse."""

import re
from functools import lru_cache

import msgspec

from tokenry.errors import ArgumentError, FormatError
from tokenry.text.words import table
from tokenry.text.words.lexer import Lexer
from tokenry.text.words.program import compile_table
from tokenry.text.words.scanner import Scanner
from tokenry.text.words.table import Table
from tokenry.text.words.word import WORDS


def language_code(language: str | None) -> str | None:
    """The first part of a tag such as `en-GB`, in lower case."""
    if language is None:
        return None
    found = isinstance(language, str) and re.fullmatch(r"([A-Za-z]{2,3})([-_][-\w]+)?", language)
    if not found:
        raise ArgumentError(
            f"language must be a code such as 'en', 'de' or 'pt-BR', not {language!r:.60}"
        )
    return found[1].lower()


def scanner_for(
    language: str | None,
    settings: frozenset[str],
    dropped: frozenset[str] = frozenset(),
    rules: table.Source | None = None,
) -> Scanner:
    """`settings` holds the style and the options that rules may depend on."""
    language = language if language in table.LANGUAGES else None
    if "social" in settings:
        settings |= {"keep_clitics", "keep_hyphens"}
    if rules is None:
        return _scanner(language, settings, dropped, b"{}")
    own = msgspec.json.encode(table.read(rules))
    try:
        return _scanner(language, settings, dropped, own)
    except FormatError as error:
        raise FormatError(f"cannot use {table.describe(rules)}: {error}") from None


@lru_cache(maxsize=16)
def _scanner(
    language: str | None, settings: frozenset[str], dropped: frozenset[str], own: bytes
) -> Scanner:
    rules = table.shipped("default")
    if language:
        rules = rules.extend(table.shipped(language))
    if "treebank" in settings:
        rules = Table(rules.patterns, rules.lists).extend(table.shipped("treebank"))
    added = msgspec.json.decode(own, type=Table)
    _check_names(added, rules)
    return Scanner(Lexer(compile_table(rules.extend(added), settings, dropped)))


def _check_names(added: Table, base: Table) -> None:
    """A name that nothing uses is most likely misspelled, and would silently do nothing."""
    known = [*base.lists, *base.patterns]
    sources = repr((added.patterns, added.rules))
    for name in [*added.lists, *added.patterns]:
        if name not in known and f"{{{name}}}" not in sources:
            raise FormatError(f"no rule uses {name!r}; the names in use are {', '.join(known)}")
        if name in added.lists and name in base.patterns:
            raise FormatError(f"{name!r} is a pattern, not a list; move it under patterns")


@lru_cache(maxsize=1 << 14)
def kind_of(token: str) -> str:
    """The kind of a token that other rules made: that of its parts, or else "word"."""
    scanner = scanner_for(None, frozenset({"social"}))
    kinds = {part.kind for part in scanner.split(token, None, WORDS)}
    return kinds.pop() if len(kinds) == 1 else "word"
