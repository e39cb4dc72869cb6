"""Puts together the tables for a language and a style, and keeps their scanners for reuse."""

from functools import lru_cache

import msgspec

from tokenry.errors import FormatError
from tokenry.text.memo import remembered
from tokenry.text.word import WORDS
from tokenry.text.words import table
from tokenry.text.words.cache import Scanner
from tokenry.text.words.lexer import Lexer
from tokenry.text.words.program import compile_table
from tokenry.text.words.table import Table

_SOCIAL = frozenset({"social", "keep_clitics", "keep_hyphens"})


def scanner_for(
    language: str | None,
    settings: frozenset[str],
    dropped: frozenset[str] = frozenset(),
    rules: table.Source | None = None,
) -> Scanner:
    """`settings` holds the style and the options that rules may depend on."""
    language = language if language in table.LANGUAGES else None
    if "social" in settings:
        settings |= _SOCIAL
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
    program = compile_table(rules.extend(added), settings, dropped)
    # The treebank's rules call nearly every token a word.
    return Scanner(Lexer(program, kind_of if "treebank" in settings else "word"))


def _check_names(added: Table, base: Table) -> None:
    """A name that nothing uses is most likely misspelled, and would silently do nothing."""
    known = [*base.lists, *base.patterns]
    sources = repr((added.patterns, added.rules))
    for name in [*added.lists, *added.patterns]:
        if name not in known and f"{{{name}}}" not in sources:
            raise FormatError(f"no rule uses {name!r}; the names in use are {', '.join(known)}")
        if name in added.lists and name in base.patterns:
            raise FormatError(f"{name!r} is a pattern, not a list; move it under patterns")


@remembered
def kind_of(token: str) -> str:
    """The kind of a token that other rules made: that of its parts, or else "word"."""
    scanner = _scanner(None, _SOCIAL, frozenset(), b"{}")
    kinds = {part.kind for part in scanner.split(token, None, WORDS)}
    return kinds.pop() if len(kinds) == 1 else "word"
