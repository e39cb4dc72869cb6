"""Writes byte-level BPE as a rank file, or refuses if tiktoken would then give other ids.

A rank file lists no merges: tiktoken joins any two neighbours that spell a token, lowest id first.
If each token's own text merges into that token, those neighbours can only be the halves of the
merge that forms it. So the two agree if these merges rank in the order of their tokens' ids.
"""

import codecs
import re
import sys
from binascii import b2a_base64
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import msgspec

from tokenry.errors import ConversionError
from tokenry.formats.exporting import plain_special_tokens
from tokenry.formats.ranks.encodings import ENCODINGS
from tokenry.formats.ranks.reading import Companion, companion_path
from tokenry.formats.tokenizer_json.differences import in_version1
from tokenry.formats.tokenizer_json.oniguruma import branches, to_oniguruma
from tokenry.formats.vocabulary.merge_order import forming_merges
from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.spec import Pattern, Spec
from tokenry.spec.merges import pack_by_id
from tokenry.spec.models import BPE, tokens_by_id
from tokenry.spec.splitters import ByteLevel, Split

_BYTES = codecs.charmap_build(BYTE_ALPHABET)
_BYTES_OF_UTF8 = (*range(0xC0), *range(0xC2, 0xF5))
_ANY = r"[\s\S]"
# These patterns match at every place, so they leave no gaps.
_KNOWN = [encoding.pattern for encoding in ENCODINGS.values()]


def files(spec: Spec, path: Path) -> dict[Path, bytes]:
    """The rank file, and the Companion beside it that holds the pattern and the special tokens."""
    model = spec.model
    if not isinstance(model, BPE) or not any(isinstance(s, ByteLevel) for s in spec.splitters):
        raise ConversionError("a rank file holds only byte-level BPE")
    if model.prefix or model.suffix or model.atoms:
        raise ConversionError("tiktoken has no marks for the parts of a word")
    if spec.normalizers:
        raise ConversionError("tiktoken does not normalize text")
    spec = in_version1(spec)
    special = plain_special_tokens(spec, "tiktoken")
    companion = msgspec.json.encode(Companion(_pattern(spec), special))
    ids = {t: id for id, t in enumerate(model.tokens) if t is not None and t not in special}
    lines = _lines(ids)
    if not (model.ignore_merges and model.merges == pack_by_id(tokens_by_id(ids))):
        _require_same_merges(model, ids)
    return {path: lines, companion_path(path): msgspec.json.format(companion) + b"\n"}


def _lines(ids: dict[str, int]) -> bytes:
    if "" in ids:
        raise ConversionError("the token '' stands for no bytes")
    try:
        tokens = [codecs.charmap_encode(token, "strict", _BYTES)[0] for token in ids]
    except UnicodeEncodeError as error:
        raise ConversionError(f"the token {error.object!r:.80} stands for no bytes") from None
    for byte in _BYTES_OF_UTF8:
        if BYTE_ALPHABET[byte] not in ids:
            raise ConversionError(
                f"tiktoken needs a token for each byte, and 0x{byte:02X} has none"
            )
    entries = zip(tokens, ids.values(), strict=True)
    return b"".join([b"%b %d\n" % (b2a_base64(token, newline=False), id) for token, id in entries])


def _require_same_merges(model: BPE, ids: dict[str, int]) -> None:
    merges = [
        m for m in forming_merges(model) if m.left in ids and m.right in ids and m.joined in ids
    ]
    for token in sorted(ids.keys() - {merge.joined for merge in merges} - {*BYTE_ALPHABET}):
        raise ConversionError(f"tiktoken would make the token {token!r:.80}, which no merge forms")
    for first, second in pairwise(merges):
        if first.rank == second.rank or ids[first.joined] > ids[second.joined]:
            raise ConversionError(
                f"tiktoken merges in the order of ids, and the merges that form"
                f" {first.joined!r:.80} and {second.joined!r:.80} are not in that order"
            )


def _pattern(spec: Spec) -> str:
    """The pattern whose matches are the pieces. tiktoken drops the text between them."""
    match spec.splitters:
        case [ByteLevel(False, True)]:
            return ENCODINGS["r50k_base"].pattern
        case [ByteLevel(False, False)]:
            return _ANY + "+"
        case [Split(pattern, "Removed", True), ByteLevel(False, False)]:
            return _in_tiktoken_dialect(pattern)
        case [Split(pattern, "Isolated"), ByteLevel(False, False)]:
            source = _in_tiktoken_dialect(pattern)
            if source in _KNOWN or _leaves_no_gaps(source):
                return source
            return f"{source}|(?:(?!{source}){_ANY})+"
    raise ConversionError("tiktoken splits text by one pattern, and adds no space before it")


def _in_tiktoken_dialect(pattern: Pattern) -> str:
    """A pattern that matches the same text in tiktoken, found by translating candidates back."""
    if pattern.dialect == "tiktoken":
        return pattern.source
    source = pattern.source
    if pattern.dialect == "literal":
        source = "".join(rf"\x{{{ord(letter):X}}}" for letter in source)
    for candidate in (*_KNOWN, source):
        with suppress(ConversionError):
            if to_oniguruma(candidate) == source:
                return candidate
    raise ConversionError(f"the pattern {source!r:.200} may mean something else to tiktoken")


def _leaves_no_gaps(source: str) -> bool:
    """Whether every character, alone, matches a branch that does not look at its neighbours."""
    import regex

    try:
        plain = [b for b in branches(source) if not re.search(r"\(\?[=!>]|\\[Az]|[*+?]\+", b)]
        single = regex.compile("|".join(plain), regex.VERSION1)
    except (ConversionError, regex.error):
        return False
    characters = map(chr, (*range(0xD800), *range(0xE000, sys.maxunicode + 1)))
    return all(map(single.fullmatch, characters))
