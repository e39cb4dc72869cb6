"""Says what a file is when it is not a tokenizer, so that the error can advise the user."""

import re
from collections.abc import Collection

_FOLDER = "load the model's folder or its tokenizer.json"
_CHARACTERS = "single characters, as speech models such as wav2vec2 have; these are not supported"
_UNPACK = "unpack it first"

# Each table maps a file's first bytes to what it is and what to do about it. The first table is
# compared in lower case, after any leading white space.
_TEXT_STARTS = {
    (b"version https://git-lfs",): "a Git LFS pointer; fetch the file with `git lfs pull`",
    (b"<!doctype", b"<html", b"<?xml"): "an HTML page; download the raw file instead",
}
_SIGNATURES = {
    (b"\xff\xfe\0\0", b"\0\0\xfe\xff"): "UTF-32 text; save it as UTF-8",
    (b"\xff\xfe", b"\xfe\xff"): "UTF-16 text; save it as UTF-8",
    (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh91AY&"): f"compressed; {_UNPACK}",
    (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5"): "a Python pickle, which `load` never runs",
    (b"\x89HDF", b"\x93NUMPY"): f"a file of arrays; {_FOLDER}",
    (b"PAR1\x15",): "a Parquet table",
    (b"ARROW1\0", b"\xff\xff\xff\xff"): "an Arrow table",
    (b"SQLite format 3\0",): "an SQLite database",
    (b"%PDF-1.", b"%PDF-2."): "a PDF document",
    (b"\xd0\xcf\x11\xe0",): "an Office document",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF89a"): "an image",
}
# A zip file shows what it is in the names of its first members.
_ZIP_MEMBERS = {
    b"data.pkl": f"a PyTorch checkpoint; {_FOLDER}",
    b"xl/": "an Excel workbook",
    b"[Content_Types].xml": "an Office document",
    b"": f"a compressed archive; {_UNPACK}",
}
# What a text is, by a pattern for its start.
_TEXTS = {
    r"\s*\{[%{#]": f"a chat template; {_FOLDER}",
    r"\s*(```|//|/\*)[^\r\n]*[\r\n]\s*\{": "JSON after a comment or Markdown fence; remove that",
    r"\s*\[\s*[\[{\"\d]": "a JSON list",
    r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{": "JSON Lines, with a record on each line",
    r"<\w+>\t0\s": "the list of pieces that SentencePiece writes; load its .model",
    r"(\S+[ \t]\d+\s+){3}": "a list of words and numbers, such as fairseq's dict.txt",
    r"(\S+ \S+[\r\n]+){8}": "a list of merges, half a tokenizer; load the vocab.json beside it",
}


def describe_signature(start: bytes) -> str | None:
    """What a file is, if its first bytes show that it is no file of a tokenizer."""
    if start.startswith(b"PK\3\4"):
        return next(kind for member, kind in _ZIP_MEMBERS.items() if member in start)
    if start[4:9] == b"\0\0\0\0{":  # the size of a header in 8 bytes, then that header
        return f"a model's weights, as safetensors; {_FOLDER}"
    if start[257:262] == b"ustar" and b"\0" in start[:100]:
        return f"a tar archive; {_UNPACK}"
    for table, text in (_SIGNATURES, start), (_TEXT_STARTS, start.lstrip().lower()):
        for starts, kind in table.items():
            if text.startswith(starts):
                return kind
    return None


def describe_text(data: bytes) -> str | None:
    """What a text file looks like, once it has failed to be read as a tokenizer."""
    start = data[: 1 << 16].decode(errors="replace")
    return next((kind for pattern, kind in _TEXTS.items() if re.match(pattern, start)), None)


def describe_json(data: bytes, keys: Collection[str]) -> str:
    """What a JSON object with these keys is, given that it is no tokenizer."""
    if re.match(rb'\s*\{\s*"[\w-]{2,40}"\s*:\s*\{[^{}]*"\|"\s*:\s*\d', data):
        return f"several vocabularies of {_CHARACTERS}"
    if any(key.endswith(("_token", "_class", "model_type", "_max_length")) for key in keys):
        return "a model's configuration; load its folder"
    return (
        "JSON, but not a tokenizer.json, a tekken file or a vocab.json; "
        "if it is a model's configuration, load its folder"
    )


def describe_vocabulary(ids: dict[str, int]) -> str:
    """What a JSON object of tokens and ids is, given that it is not for byte-level BPE."""
    if min(ids.values(), default=0) > len(ids):
        return "a list of added tokens, like added_tokens.json; load its folder"
    ordinary = [token for token in ids if not re.fullmatch(r"<.+>|\[.+\]", token)]
    if ordinary and all(len(token) == 1 for token in ordinary):
        return f"a vocabulary of {_CHARACTERS}"
    return (
        "not a byte-level vocabulary like GPT-2's or CLIP's; load the model's tokenizer.json, "
        "if it has one"
    )
