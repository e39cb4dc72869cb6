"""tokenizer.json of version 1.0. Its seeds are written by `tokenizers`, and hold every step."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

from tokenizers import AddedToken, Regex, Tokenizer, models, processors
from tokenizers import decoders as d
from tokenizers import normalizers as n
from tokenizers import pre_tokenizers as p

from tools.fuzz.exercise import exercise
from tools.fuzz.structure import mutate_json

VOCAB = {token: id for id, token in enumerate("? <s> a b c ▁ Ġ ab ▁a ##b <0xC3>".split())}  # noqa: SIM905
MERGES = [("a", "b"), ("▁", "a")]
MODELS = [
    models.BPE(VOCAB, MERGES, unk_token="?", byte_fallback=True),
    models.BPE(VOCAB, [("a", "##b")], continuing_subword_prefix="##", end_of_word_suffix="</w>"),
    models.WordPiece(VOCAB, unk_token="?"),
    models.Unigram([(token, -1.25 * id) for token, id in VOCAB.items()], 0),
    models.WordLevel(VOCAB, "?"),
    models.BPE(VOCAB, MERGES, ignore_merges=True),
]
NORMALIZERS = [
    *(n.BertNormalizer(), n.NFKC(), n.Lowercase(), n.Strip(), n.StripAccents(), n.Nmt()),
    *(n.Sequence([n.Prepend("▁"), n.Replace(" ", "▁")]), n.Replace(Regex(" +"), " ")),
    *(n.ByteLevel(), None),
]
SPLITTERS = [
    *(p.Metaspace(), p.Whitespace(), p.BertPreTokenizer(), p.Metaspace("_", "first", False)),
    *(p.Sequence([p.Digits(), p.Punctuation(), p.FixedLength(3)]), p.ByteLevel()),
    *(p.WhitespaceSplit(), p.UnicodeScripts(), p.CharDelimiterSplit("b"), None),
    p.Split(Regex(r"\s+"), "merged_with_next"),
    p.Sequence([p.Split(Regex(r"\w+"), "isolated"), p.ByteLevel(False, use_regex=False)]),
]
PROCESSORS = [
    processors.TemplateProcessing("<s> $A", "<s> $A $B:1", [("<s>", 1)]),
    processors.Sequence([processors.ByteLevel(), processors.BertProcessing(("?", 0), ("<s>", 1))]),
    processors.RobertaProcessing(("?", 0), ("<s>", 1)),
]
DECODERS = [
    d.Sequence([d.Replace("▁", " "), d.ByteFallback(), d.Fuse(), d.Strip(" ", 1, 0)]),
    *(d.BPEDecoder(), d.WordPiece(), d.Metaspace(), d.CTC(), d.ByteLevel(), None),
]


@cache
def files() -> list[dict]:
    written = []
    for splitter, model, *steps in zip(
        SPLITTERS, *map(cycle, (MODELS, NORMALIZERS, PROCESSORS, DECODERS)), strict=False
    ):
        tokenizer = Tokenizer(model)
        tokenizer.pre_tokenizer = splitter
        tokenizer.normalizer, tokenizer.post_processor, tokenizer.decoder = steps
        tokenizer.add_special_tokens(["<s>"])
        tokenizer.add_tokens([AddedToken("cab", lstrip=True)])
        written.append(json.loads(tokenizer.to_str()))
    return written


def seeds(folder: Path) -> Iterator[bytes]:
    yield from (json.dumps(file, ensure_ascii=False).encode() for file in files())


def mutate(data: bytes, random: Random) -> bytes:
    return mutate_json(data, random, random.choice(files()))


def run(data: bytes, folder: Path) -> None:
    (path := folder / "tokenizer.json").write_bytes(data)
    exercise(path)
