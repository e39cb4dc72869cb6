"""Reads a rank file. Each line has a token in base64 and its rank, which is also its id."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import msgspec

from tokenry.errors import ArgumentError, ArgumentTypeError, FormatError, Option
from tokenry.formats.finding.files import naming, read_content
from tokenry.formats.interface import TokenizerFile
from tokenry.formats.ranks.encodings import ENCODINGS, NamedEncoding
from tokenry.formats.ranks.lines import read_lines, spelled
from tokenry.formats.settings.applying import with_settings
from tokenry.spec import AddedToken, Pattern, Spec, decoders, splitters
from tokenry.spec.base import MAX_VOCAB_SIZE
from tokenry.spec.merges import pack_by_id
from tokenry.spec.models import BPE, Tokens, tokens_at


class Companion(msgspec.Struct):
    """The file that is saved beside a rank file, with the arguments of `tiktoken.Encoding`."""

    pat_str: str
    special_tokens: dict[str, int]


def companion_path(path: Path) -> Path:
    """Where the Companion of a rank file lies."""
    return path.with_name(path.name + ".json")


def load(file: TokenizerFile) -> Spec:
    """The spec of a rank file. Options that were not given come from its Companion, if any."""
    pattern, special_tokens = file.options.pattern, file.options.special_tokens
    if None in (pattern, special_tokens) and (path := file.find(companion_path(file.path).name)):
        with naming(path):
            saved = msgspec.json.decode(read_content(path), type=Companion)
        pattern = saved.pat_str if pattern is None else pattern
        special_tokens = saved.special_tokens if special_tokens is None else special_tokens
    return with_settings(read(file.data, pattern, special_tokens), file.settings, keep_ids=True)


def read(data: bytes, pattern: str | None, special_tokens: Mapping[str, int] | None) -> Spec:
    """The spec of a rank file's content. `pattern` is a regular expression or an encoding's name.

    The file of a named encoding is recognised, and needs neither argument.
    """
    tokens, ids = read_lines(data)
    named = ENCODINGS.get(pattern or "")
    known = _recognize(data, preferred=named) if None in (pattern, special_tokens) else None
    if pattern is None and known:
        pattern = known.pattern
    elif named:
        pattern = named.pattern
    elif pattern is None or re.fullmatch(r"[\w-]*", pattern):  # a mistyped name matches no text
        given = "a rank file does not say" if pattern is None else f"{pattern!r} does not say"
        raise ArgumentError(
            f"{given} how to split text; pass ",
            Option("pattern", "..."),
            f" with the model's regular expression, or with one of {', '.join(ENCODINGS)}",
        )
    if special_tokens is None:
        special_tokens = known.special_tokens if known else {}
    return assemble(tokens, ids, pattern, special_tokens)


def entries(data: bytes) -> dict[bytes, int]:
    """The rank of each token in a rank file's content."""
    tokens, ids = read_lines(data)
    ranks = dict(zip(tokens, ids, strict=True))
    if len(ranks) < len(tokens):
        raise _repeated(tokens)
    return ranks


def _repeated(tokens: list[bytes]) -> FormatError:
    return FormatError(f"the token {Counter(tokens).most_common(1)[0][0]!r:.200} is listed twice")


def assemble(
    tokens: list[bytes], ids: list[int], pattern: str, special_tokens: Mapping[str, int]
) -> Spec:
    """The spec that gives tiktoken's ids for these tokens, pattern and special tokens."""
    by_id = tokens_at(spelled(tokens), ids)
    if (merges := pack_by_id(by_id)) is None:
        raise _repeated(tokens)
    # tiktoken starts from bytes and a spec from tokens, so each byte in use must be a token.
    alphabet = b"".join(islice((token for token in tokens if len(token) == 1), 256))
    if len(alphabet) < 256 and (strays := sorted({*b"".join(tokens)} - {*alphabet})):
        raise FormatError(f"tokens hold the bytes {strays}, which are not tokens themselves")
    return Spec(
        model=BPE(by_id, merges=merges, ignore_merges=True),
        added=_added_tokens(special_tokens, by_id),
        splitters=(
            splitters.Split(Pattern(pattern, "tiktoken"), "Removed", invert=True),
            splitters.ByteLevel(use_regex=False),
        ),
        decoders=(decoders.ByteLevel(),),
    )


def _added_tokens(special_tokens: Mapping[str, int], tokens: Tokens) -> tuple[AddedToken, ...]:
    names: dict[int, str] = {}
    for name, id in special_tokens.items():
        entry = Option("special_tokens"), f" has {name!r}: {id!r}"
        if not isinstance(name, str) or type(id) is not int:
            raise ArgumentTypeError(*entry, ", but must map each str to an int")
        if not re.fullmatch("[^\ud800-\udfff]+", name) or not 0 <= id < MAX_VOCAB_SIZE:
            raise ArgumentError(
                *entry, f", but needs text and an id from 0 to {MAX_VOCAB_SIZE - 1}"
            )
        if owner := names.get(id) or (id < len(tokens) and tokens[id]):
            raise ArgumentError(*entry, f", but that is the id of {owner!r}; choose a free id")
        names[id] = name
    return tuple(AddedToken(id, name, special=True) for id, name in sorted(names.items()))


def _recognize(data: bytes, preferred: NamedEncoding | None) -> NamedEncoding | None:
    """The named encoding that has this file, even if its line ends have been changed."""
    import hashlib

    def having(content: bytes) -> NamedEncoding | None:
        digest = hashlib.sha256(content).hexdigest()
        return next((e for e in (preferred, *ENCODINGS.values()) if e and e.sha256 == digest), None)

    if known := having(data):
        return known
    return having(b"\n".join(filter(None, map(bytes.strip, data.splitlines()))) + b"\n")
