"""Random tokenizer.json files over a small alphabet, and texts that exercise them."""

import base64
import io
import json
from functools import cache

import sentencepiece
from sentencepiece import sentencepiece_model_pb2
from tokenizers import pre_tokenizers

from tests.fixtures.ranks import OPTIONS

LETTERS = [
    *"aabbst'ABé1 2   \n\n\t\r.,<>▁_中文的あ，дкि्한😀İßﬁ½ ",
    *"\u0301\u0327\u0338\u200d\u1112\u1161\x01\ufeff",
]
ADDED = ["<s>", "<m>", "ab", "a b", "  ", "é", "A", "中文", ".", "\n", "s'", " t"]
BEHAVIORS = ["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
PATTERNS = [
    *(OPTIONS[name]["pattern"] for name in ("cl100k", "o200k", "qwen")),
    *(r"\s+", r" {2,}", r"\p{N}{1,3}", r"\p{L}+", r"a|ab", r"[ab]*", r"\s+$", r"^a", r"\S+\s?"),
    *(r"\s+(?!\S)|\s|\S+", r"(?<=a)b", r"[中文]+", r"a.b", r"\s*\n|\w"),
]
BYTE_LEVEL = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)


@cache
def charsmap():
    """SentencePiece's standard character map."""
    stored = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["ab"]), model_writer=stored, vocab_size=6, minloglevel=2
    )
    model = sentencepiece_model_pb2.ModelProto.FromString(stored.getvalue())
    return base64.b64encode(model.normalizer_spec.precompiled_charsmap).decode()


def flags(rng, *names, chance=0.5):
    return {name: rng.random() < chance for name in names}


def pattern(rng):
    if rng.random() < 0.3:
        return {"String": rng.choice([" ", "a", "ab", "  ", "▁", "\n"])}
    return {"Regex": rng.choice(PATTERNS)}


def normalizer(rng):
    plain = ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt"]
    bert = flags(rng, "clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
    return rng.choice(
        [
            *({"type": name} for name in plain),
            {"type": "ByteLevel"} if rng.random() < 0.3 else {"type": "NFC"},
            {"type": "BertNormalizer", **bert},
            {"type": "Strip", **flags(rng, "strip_left", "strip_right")},
            {"type": "Prepend", "prepend": rng.choice(["▁", " ", "ab"])},
            {
                "type": "Replace",
                "pattern": pattern(rng),
                "content": rng.choice(["", " ", "▁", "ba"]),
            },
            {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
            {"type": "Precompiled", "precompiled_charsmap": charsmap()},
        ]
    )


def byte_level(rng):
    return {"type": "ByteLevel", **flags(rng, "add_prefix_space", "use_regex", "trim_offsets")}


def splitter(rng):
    plain = ["BertPreTokenizer", "Whitespace", "WhitespaceSplit", "UnicodeScripts"]
    scheme = rng.choice(["always", "first", "never"])
    behavior = rng.choice(BEHAVIORS)
    split = {"type": "Split", "pattern": pattern(rng), "behavior": behavior, **flags(rng, "invert")}
    usual = {"Regex": rng.choice(PATTERNS[:3])}
    meta = {
        "type": "Metaspace",
        "replacement": "▁",
        "prepend_scheme": scheme,
        **flags(rng, "split"),
    }
    return rng.choice(
        [
            *({"type": name} for name in plain),
            *[split] * 4,
            *[{"type": "Split", "pattern": usual, "behavior": "Isolated", "invert": False}] * 3,
            *[meta] * 3,
            byte_level(rng),
            {"type": "Punctuation", "behavior": behavior},
            {"type": "Digits", **flags(rng, "individual_digits")},
            {"type": "CharDelimiterSplit", "delimiter": rng.choice(" a")},
            {"type": "FixedLength", "length": rng.randint(1, 4)},
        ]
    )


def text(rng, length):
    """Built from a few words, so that snippets repeat, and with runs long enough to be strides."""
    words = ["".join(rng.choices(LETTERS, k=rng.randint(1, 3))) for _ in range(6)]
    words += [
        *rng.sample(ADDED, 3),
        " ",
        " ",
        "\n    ",
        "\t\t",
        " ab sta",
        " .ab",
        ",.s",
        "<.t",
        "的中文的",
    ]
    words = [word for word in words if word.isascii()] if rng.random() < 0.3 else words
    return "".join(rng.choices(words, k=length))


def spell(sample, as_bytes):
    return (
        "".join(piece for piece, _ in BYTE_LEVEL.pre_tokenize_str(sample)) if as_bytes else sample
    )


def bpe(rng, samples, alphabet):
    """Merges neighbours in the samples, in an order that no trainer would choose."""
    prefix = "##" if rng.random() < 0.1 else ""
    suffix = "</w>" if rng.random() < 0.1 else ""
    tokens = [start + c + end for c in alphabet for start in ("", prefix) for end in ("", suffix)]
    merges = []
    for sample in samples:
        start = rng.randrange(len(sample))
        symbols = [prefix * (at > 0) + c for at, c in enumerate(sample[start : start + 9])]
        symbols[-1] += suffix
        while len(symbols) > 1 and rng.random() < 0.9:
            at = rng.randrange(len(symbols) - 1)
            merges.append(symbols[at : at + 2])
            symbols[at : at + 2] = [merges[-1][0] + merges[-1][1][len(prefix) :]]
            tokens += [*merges[-1], symbols[at]]
    if rng.random() < 0.3:
        rng.shuffle(merges)
    return tokens, {
        "type": "BPE",
        "merges": merges,
        "continuing_subword_prefix": prefix or None,
        "end_of_word_suffix": suffix or None,
        "unk_token": rng.choice(["<unk>", None]),
        **flags(rng, "fuse_unk", "ignore_merges"),
    }


def model(rng, as_bytes):
    samples = [spell(text(rng, 3).replace(" ", rng.choice(" ▁")), as_bytes) for _ in range(40)]
    alphabet = sorted(BYTE_LEVEL.alphabet()) if as_bytes else rng.sample(LETTERS, len(LETTERS) - 4)
    parts = [sample[rng.randrange(len(sample)) :][: rng.randint(1, 4)] for sample in samples]
    kind = rng.choice(
        ["BPE"] * (9 if as_bytes else 3) + ["Unigram"] * 2 + ["WordPiece", "WordLevel"]
    )
    tokens, fields = [*alphabet, *parts], {"type": kind, "unk_token": "<unk>"}
    if kind == "BPE":
        tokens, fields = bpe(rng, samples, alphabet)
    if kind == "WordPiece":
        tokens += ["##" + token for token in tokens]
        fields |= {
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": rng.randint(3, 20),
        }
    if kind in ("BPE", "Unigram") and rng.random() < 0.3:
        tokens += [f"<0x{byte:02X}>" for byte in range(rng.choice([256, 256, 230]))]
        fields["byte_fallback"] = True
    tokens = list(dict.fromkeys(["<unk>", *tokens]))
    if kind == "Unigram":
        return fields | {"unk_id": 0, "vocab": [[t, -rng.randint(1, 30) / 10] for t in tokens]}
    return fields | {"vocab": {token: id for id, token in enumerate(tokens)}}


def runs(rng, length):
    """Long runs of digits and of unspaced letters, and what changes how a pattern takes them."""
    parts = [
        "中文的あ한中文的か",
        "0123",
        "01",
        "abst",
        "aA'",
        " \n,.<",
        "  \t",
        "²٣é\u0301\u0338\u3099𠀀😀，⼀",
    ]
    sizes = rng.choices([1, 1, 2, 3, 7], k=length)
    parts = parts[1:-1] if rng.random() < 0.3 else parts + parts[:1] * 3
    words = ["<01230.", "  a\u0301", "   <\u0338", " .<a\u0301b", ",.st", "\n   a"]
    return "".join(
        "".join(rng.choices(rng.choice(parts), k=size)) if rng.random() < 0.8 else rng.choice(words)
        for size in sizes
    )


def byte_level_json(rng):
    """A byte-level BPE over `runs`, behind steps that may or may not let it cut them."""
    samples = [spell(runs(rng, 2), True) for _ in range(rng.choice([10, 100]))]
    tokens, fields = bpe(rng, samples, sorted(BYTE_LEVEL.alphabet()))
    tokens = dict.fromkeys(["<unk>", *tokens, *samples[:5]])
    patterns = [*PATTERNS[:3] * 4, r"\p{N}{1,3}", r"\d{2}", r"[0-9]{1,4}", r"\w\d{1,2}", r"[中文]+"]
    patterns += [
        r"\p{L}+",
        r"\p{L}{1,3}",
        r"a\p{Lo}*A|\p{Lo}+",
        r"\p{Lo}+,",
        r" ?[a-z]+|\s+(?![a-z<])|\s",
        r"\s+",
    ]
    splitters = [
        {
            "type": "Split",
            "pattern": {"Regex": rng.choice(patterns)},
            "behavior": rng.choice(BEHAVIORS + ["Isolated"] * 9),
            **flags(rng, "invert", chance=0.2),
        }
        for _ in range(rng.choice([0, 1, 1, 2, 3]))
    ]
    last = byte_level(rng) | flags(rng, "add_prefix_space", "use_regex", chance=0.2)
    names = "single_word", "lstrip", "rstrip", "normalized", "special"
    file = {
        "version": "1.0",
        "added_tokens": [
            {"id": 0, "content": content, **flags(rng, *names, chance=0.2)}
            for content in rng.sample(
                ["<01230.", "<01.", "1a", "文的", "a中"], rng.choice([0, 0, 1])
            )
        ],
        "normalizer": rng.choice([None, None, {"type": "NFC"}, {"type": "NFKC"}, normalizer(rng)]),
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [*splitters, last]},
        "model": fields | {"vocab": {token: id for id, token in enumerate(tokens)}},
    }
    return json.dumps(file)


def tokenizer_json(rng):
    as_bytes = rng.random() < 0.4
    normalizers = [normalizer(rng) for _ in range(rng.choice([0, 0, 1, 1, 2, 3]))]
    splitters = [splitter(rng) for _ in range(rng.choice([0, 1, 1, 2, 3]))]
    names = "single_word", "lstrip", "rstrip", "normalized", "special"
    file = {
        "version": "1.0",
        "added_tokens": [
            {"id": 0, "content": content, **flags(rng, *names, chance=0.3)}
            for content in rng.sample(ADDED, rng.choice([0, 1, 2, 4]))
        ],
        "normalizer": {"type": "Sequence", "normalizers": normalizers},
        "pre_tokenizer": {
            "type": "Sequence",
            "pretokenizers": splitters + [byte_level(rng)] * as_bytes,
        },
        "post_processor": rng.choice(
            [None, {"type": "BertProcessing", "cls": ["<unk>", 0], "sep": ["<unk>", 0]}]
        ),
        "model": model(rng, as_bytes),
    }
    return json.dumps(file)
