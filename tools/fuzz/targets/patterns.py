"""Patterns: the first byte picks the dialect. Matches must be the reference's and `regex`'s."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import tiktoken
from tokenizers import Regex, pre_tokenizers

from tokenry.engine.pipeline.runner import Pipeline
from tokenry.engine.pipeline.steps.split import Split
from tokenry.formats.tokenizer_json.oniguruma import to_oniguruma
from tokenry.patterns import Automaton, Backtracker, compile_pattern
from tokenry.patterns.parser import parse
from tokenry.spec import Pattern

KINDS = [(dialect, edition) for dialect in ("oniguruma", "tiktoken") for edition in ("1.0", "2.0")]
SOURCES = r"""
    '(?i:[sdmt]|ll)|\p{N}{1,3}+|\s++$|\s+(?!\S) [^\r\n\p{L}]?+\p{Lu}*b [a-s&&[^b]]+? (?i)s[^a]ß
    (a|b)\1 (?<x>a)\k<x> (?<=a)b|(?<!s)a (?>a|ab)b [[:alpha:]-]\x61\u00e9 (?x)a#b \ba\B.\Z ^\w{2,}
"""
SYNTAX = r"""
    (?: (?i) (?i: (?-i) (?m) (?s) (?x) (?= (?! (?<= (?<! (?> (?# [^ && -- ~~ [:upper:] {2} {1,2}
    {,2} +? *+ \s \S \w \W \d \h \b \B \A \z \Z \R \N \n \1 \p{L} \P{Lu} \p{^Ll} \x{df} ss st ß ﬁ é
"""
WORDS = [word.encode() for word in SYNTAX.split()]
TEXTS = ["aab abs ss", "'S'll 1234  \n", "aß ẞſs ﬁ Fi st", "é中😀_²-]{.\r\n\n"]


def seeds(folder: Path) -> Iterator[bytes]:
    for kind in range(len(KINDS)):
        yield from (bytes([kind]) + source.encode() for source in SOURCES.split())


def run(data: bytes, folder: Path) -> None:
    dialect, edition = KINDS[sum(data[:1]) % len(KINDS)]
    source = data[1:].decode(errors="ignore")
    pattern, texts = Pattern(source, dialect), [*TEXTS, source[:12] or "a"]
    matcher = compile_pattern(pattern, edition)
    ours = pieces(matcher, texts)
    if isinstance(matcher, Automaton):
        assert ours == pieces(Backtracker(parse(pattern, edition), source), texts), source
    if edition == "1.0":
        reference = oniguruma_pieces if dialect == "oniguruma" else tiktoken_pieces
        assert _unless_refused(reference, source, texts) in (ours, None), source
    if dialect == "tiktoken":
        rewritten = to_oniguruma(source)
        assert _unless_refused(oniguruma_pieces, rewritten, texts) in (ours, None), source


def pieces(matcher: Automaton | Backtracker, texts: list[str]) -> list[list[str]]:
    pipeline = Pipeline([Split(matcher, "Removed", True)])
    return [list(filter(None, pipeline.pieces([text]))) for text in texts]


def oniguruma_pieces(source: str, text: str) -> list[str]:
    split = pre_tokenizers.Split(Regex(source), "removed", invert=True)
    return [piece for piece, _ in split.pre_tokenize_str(text)]


def tiktoken_pieces(source: str, text: str) -> list[str]:
    """With every substring in the vocabulary, each piece is one token."""
    parts = {text[a:b].encode() for b in range(len(text) + 1) for a in range(b)}
    ranks = {part: rank for rank, part in enumerate(sorted(parts | {b"a", b""}))}
    encoding = tiktoken.Encoding("", pat_str=source, mergeable_ranks=ranks, special_tokens={})
    return list(filter(None, (encoding.decode([id]) for id in encoding.encode_ordinary(text))))


def _unless_refused(reference, source: str, texts: list[str]) -> list[list[str]] | None:
    with suppress(BaseException):  # a panic in Rust is no `Exception`
        return [reference(source, text) for text in texts]
    return None
