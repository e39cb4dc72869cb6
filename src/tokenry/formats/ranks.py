"""tiktoken's rank files: on each line a token in base64, and its rank, which is also its id."""

import codecs
import re
from binascii import a2b_base64
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from tokenry.errors import ArgumentError, ArgumentTypeError, FormatError
from tokenry.formats.encodings import ENCODINGS, Encoding
from tokenry.spec import AddedToken, Pattern, Spec, decoders, splitters
from tokenry.spec.alphabet import BYTE_ALPHABET
from tokenry.spec.base import MAX_VOCAB_SIZE, require
from tokenry.spec.merges import pack_ranked
from tokenry.spec.models import BPE, Tokens, tokens_by_id

_LINE = rb"[ \t]*+(?:[A-Za-z0-9+/]*+={0,2}+[ \t]++\d{1,9}+[ \t]*+)?+"
_LINES = re.compile(rb"(?:%s(?:[\r\n]|\Z))*+" % _LINE)


class Companion(msgspec.Struct):
    """What a rank file does not say, under the names that `tiktoken.Encoding` takes."""

    pat_str: str
    special_tokens: dict[str, int]


def companion_path(path: Path) -> Path:
    return path.with_name(path.name + ".json")


def read(data: bytes, pattern: str | None, special_tokens: Mapping[str, int] | None) -> Spec:
    ids = parse(data)
    named = ENCODINGS.get(pattern or "")
    known = _recognize(data, preferred=named)
    if pattern is None and known:
        pattern = known.pattern
    elif named:
        pattern = named.pattern
    elif pattern is None or re.fullmatch(r"[\w-]*", pattern):  # a mistyped name matches no text
        given = "a rank file does not say" if pattern is None else f"{pattern!r} does not say"
        raise ArgumentError(
            f"{given} how to split text; pass pattern= with the model's regular expression, "
            f"or with one of {', '.join(ENCODINGS)}"
        )
    if special_tokens is None:
        special_tokens = known.special_tokens if known else {}
    return build(ids, pattern, special_tokens)


def parse(data: bytes) -> dict[str, int]:
    """The id of each token, which is spelled in the byte alphabet."""
    valid = _LINES.match(data)
    assert valid
    if valid.end() < len(data):
        number = data.count(b"\n", 0, valid.end()) + 1
        line = data[valid.end() : valid.end() + 60].splitlines()[0]
        raise FormatError(
            f"line {number}, {line!r}, is not a token in base64 and its rank; "
            "the file is damaged or cut short"
        )
    fields = data.split()
    try:
        tokens = list(map(a2b_base64, fields[::2]))
    except ValueError as error:
        raise FormatError(f"a token is not in base64 ({error}); the file is damaged") from None
    return number_tokens(tokens, map(int, fields[1::2]))


def number_tokens(tokens: list[bytes], ids: Iterable[int]) -> dict[str, int]:
    spelled = [codecs.charmap_decode(token, "strict", BYTE_ALPHABET)[0] for token in tokens]
    numbered = dict(zip(spelled, ids, strict=True))
    if len(numbered) < len(tokens):
        raise FormatError(f"the token {Counter(tokens).most_common(1)[0][0]!r} is listed twice")
    return numbered


def build(ids: dict[str, int], pattern: str, special_tokens: Mapping[str, int]) -> Spec:
    """The pipeline that tiktoken runs."""
    tokens = tokens_by_id(ids)
    if absent := [byte for byte in BYTE_ALPHABET if byte not in ids]:
        # tiktoken merges bytes, while a spec merges tokens.
        used = set("".join(ids)).intersection(absent)
        values = sorted(map(BYTE_ALPHABET.index, used))
        require(not used, f"tokens hold the bytes {values}, which are not tokens themselves")
    return Spec(
        model=BPE(tokens, merges=pack_ranked(ids, ids), ignore_merges=True),
        added=_added_tokens(special_tokens, tokens),
        splitters=(
            splitters.Split(Pattern(pattern, "tiktoken"), "Removed", invert=True),
            splitters.ByteLevel(use_regex=False),
        ),
        decoders=(decoders.ByteLevel(),),
    )


def _added_tokens(special_tokens: Mapping[str, int], tokens: Tokens) -> tuple[AddedToken, ...]:
    names: dict[int, str] = {}
    for name, id in special_tokens.items():
        entry = f"special_tokens has {name!r}: {id!r}"
        if not isinstance(name, str) or type(id) is not int:
            raise ArgumentTypeError(f"{entry}, but must map each str to an int")
        if not re.fullmatch("[^\ud800-\udfff]+", name) or not 0 <= id < MAX_VOCAB_SIZE:
            raise ArgumentError(f"{entry}, but needs text and an id from 0 to {MAX_VOCAB_SIZE - 1}")
        if owner := names.get(id) or (id < len(tokens) and tokens[id]):
            raise ArgumentError(f"{entry}, but that is the id of {owner!r}; choose a free id")
        names[id] = name
    return tuple(AddedToken(id, name, special=True) for id, name in sorted(names.items()))


def _recognize(data: bytes, preferred: Encoding | None) -> Encoding | None:
    """The named encoding whose file this is, however its lines end."""
    import hashlib

    def having(content: bytes) -> Encoding | None:
        digest = hashlib.sha256(content).hexdigest()
        return next((e for e in (preferred, *ENCODINGS.values()) if e and e.sha256 == digest), None)

    if known := having(data):
        return known
    return having(b"\n".join(filter(None, map(bytes.strip, data.splitlines()))) + b"\n")
