"""Parts of small tokenizers, from which the targets make their seeds."""

import io
from base64 import b64encode
from pathlib import Path
from typing import Any

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto

PATTERN = r" ?\p{L}+|\p{N}{1,3}|\s+(?!\S)|\s|."
RANKS = [b64encode(token).decode() for token in b"a,b,c, ,\xc3,\xa9,ab, a,abc,\xc3\xa9".split(b",")]
RULES = "41\t61\n65 301\tE9\nFB01\t66 69\n9\t20\n1\t\n61 62 63\t4E2D\n"


def train_model(folder: Path, **options: Any) -> bytes:
    """A `.model` with a small character map."""
    (rules := folder / "rules.tsv").write_text(RULES)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["ab abc cab é 中 a.b"] * 3),
        model_writer=(model := io.BytesIO()),
        normalization_rule_tsv=rules,
        vocab_size=20 + 256 * options.get("byte_fallback", False),
        hard_vocab_limit=False,
        minloglevel=2,
        **options,
    )
    return model.getvalue()


def charsmap(folder: Path) -> bytes:
    return ModelProto.FromString(train_model(folder)).normalizer_spec.precompiled_charsmap
