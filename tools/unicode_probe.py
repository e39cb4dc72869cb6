"""Print the Unicode tables of the installed `tokenizers` as JSON, by trying every character.

Version 1.x shows neither normalized text nor offsets, so every probe reads its answer from ids.
The script needs nothing but `tokenizers`, which lets it run under either version's interpreter.
"""

import json
import sys

import tokenizers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

CHARACTERS = [chr(point) for point in range(0x110000) if not 0xD800 <= point <= 0xDFFF]
HANGUL = range(0xAC00, 0xD7A4)
# No normalizer changes it, and no character becomes it.
SEPARATOR = "~@~"
BLOCK = 2000


def encode(tokenizer: Tokenizer, texts: list[str]) -> list[list[int]]:
    """Encode the texts, joined in blocks."""
    blocks = [SEPARATOR.join(texts[at : at + BLOCK]) for at in range(0, len(texts), BLOCK)]
    if tokenizers.__version__.startswith("0."):
        return [tokenizer.encode_batch_fast([block])[0].ids for block in blocks]
    compiled = tokenizer.compile()
    return [compiled.encode(block).ids for block in blocks]


def normalize(normalizer: normalizers.Normalizer, texts: list[str]) -> list[str]:
    vocab = {f"<0x{byte:02X}>": byte for byte in range(256)}
    tokenizer = Tokenizer(models.BPE(vocab, [], byte_fallback=True))
    tokenizer.normalizer = normalizer
    # The brackets keep a character of the separator from being read as part of one.
    blocks = encode(tokenizer, [f"({text})" for text in texts])
    return [text[1:-1] for ids in blocks for text in bytes(ids).decode().split(SEPARATOR)]


def changes(normalizer: normalizers.Normalizer) -> dict[int, str]:
    results = zip(CHARACTERS, normalize(normalizer, CHARACTERS), strict=True)
    return {ord(old): new for old, new in results if old != new and ord(old) not in HANGUL}


def piece_counts(splitter: pre_tokenizers.PreTokenizer) -> dict[int, int]:
    """Between two letters, a character gives 1 piece if joined, 2 if dropped and 3 if split off."""
    tokenizer = Tokenizer(models.WordLevel({"<unk>": 0, "QQ": 1}, unk_token="<unk>"))
    tokenizer.normalizer = normalizers.Replace(SEPARATOR, "QQ")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split("QQ", "isolated"), splitter]
    )
    blocks = encode(tokenizer, [f"a{character}a" for character in CHARACTERS])
    counts = [len(pieces) for ids in blocks for pieces in bytes(ids).split(b"\1")]
    return dict(zip(map(ord, CHARACTERS), counts, strict=True))


def sets() -> dict[str, list[int]]:
    def having(counts: dict[int, int], wanted: int) -> list[int]:
        return [point for point, count in counts.items() if count == wanted]

    def removed(normalizer: normalizers.Normalizer) -> list[int]:
        return [point for point, new in changes(normalizer).items() if not new]

    def bert(**step: bool) -> normalizers.Normalizer:
        steps = ["clean_text", "handle_chinese_chars", "strip_accents", "lowercase"]
        return normalizers.BertNormalizer(**dict.fromkeys(steps, False) | step)

    bert_pieces = piece_counts(pre_tokenizers.BertPreTokenizer())
    return {
        "whitespace": having(bert_pieces, 2),
        "punctuation": having(bert_pieces, 3),
        "numeric": having(piece_counts(pre_tokenizers.Digits()), 3),
        "word": having(piece_counts(pre_tokenizers.Whitespace()), 1),
        "bert_control": removed(bert(clean_text=True)),
        "nonspacing_mark": removed(bert(strip_accents=True)),
        "combining_mark": removed(normalizers.StripAccents()),
    }


def compositions(nfd: dict[int, str]) -> dict[str, str]:
    composed = normalize(normalizers.NFC(), list(nfd.values()))
    primary = [point for point, text in zip(nfd, composed, strict=True) if text == chr(point)]
    bases = normalize(normalizers.NFC(), [nfd[point][:-1] for point in primary])
    return {base + nfd[point][-1]: chr(point) for point, base in zip(primary, bases, strict=True)}


def non_starters() -> list[int]:
    """The characters across which the marks of the last and first class change places.

    A few characters that decompose are among them, though their own class is zero.
    """
    results = normalize(normalizers.NFD(), [f"\u0345{c}\u0334" for c in CHARACTERS])
    return [ord(c) for c, text in zip(CHARACTERS, results, strict=True) if text[-1] == "\u0345"]


def main() -> None:
    nfd = changes(normalizers.NFD())
    tables = {
        "lowercase": changes(normalizers.Lowercase()),
        "nfd": nfd,
        "nfkd": changes(normalizers.NFKD()),
        "compositions": compositions(nfd),
    }
    json.dump({"sets": sets(), "tables": tables, "non_starters": non_starters()}, sys.stdout)


if __name__ == "__main__":
    main()
