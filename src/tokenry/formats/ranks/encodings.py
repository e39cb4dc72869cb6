"""tiktoken's named encodings: the address of each rank file, its pattern and special tokens."""

from typing import NamedTuple


class NamedEncoding(NamedTuple):
    """Where an encoding's rank file is, and what it takes besides to make a tokenizer of it."""

    url: str
    sha256: str
    pattern: str
    special_tokens: dict[str, int]


def _url(name: str) -> str:
    return f"https://openaipublic.blob.core.windows.net/encodings/{name}.tiktoken"


def _marked(**ids: int) -> dict[str, int]:
    """Special tokens, from their names without `<|` and `|>`."""
    return {f"<|{name}|>": id for name, id in ids.items()}


_R50K = NamedEncoding(
    _url("r50k_base"),
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930",
    r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s",
    _marked(endoftext=50256),
)

_P50K = _R50K._replace(
    url=_url("p50k_base"),
    sha256="94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069",
)

_CL100K = NamedEncoding(
    _url("cl100k_base"),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
    _marked(
        endoftext=100257,
        fim_prefix=100258,
        fim_middle=100259,
        fim_suffix=100260,
        endofprompt=100276,
    ),
)

_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CLITIC = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_O200K = NamedEncoding(
    _url("o200k_base"),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    f"{_LEAD}{_UPPER}*{_LOWER}+{_CLITIC}|{_LEAD}{_UPPER}+{_LOWER}*{_CLITIC}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    _marked(endoftext=199999, endofprompt=200018),
)

# tiktoken also calls 200018 `<|reserved_200018|>`. An id has one token here, as it must in a
# tokenizer.json, so that id keeps its real name.
_HARMONY_NAMES = {
    199998: "startoftext",
    199999: "endoftext",
    200002: "return",
    200003: "constrain",
    200005: "channel",
    200006: "start",
    200007: "end",
    200008: "message",
    200012: "call",
    200018: "endofprompt",
}
_HARMONY = _O200K._replace(
    special_tokens=_marked(
        **{_HARMONY_NAMES.get(id, f"reserved_{id}"): id for id in range(199998, 201088)}
    )
)

ENCODINGS = {
    "r50k_base": _R50K,
    "p50k_base": _P50K,
    "cl100k_base": _CL100K,
    "o200k_base": _O200K,
    "o200k_harmony": _HARMONY,
}
