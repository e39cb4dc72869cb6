"""Stands in for `import sentencepiece`, to encode and decode with a `.model` file."""

from tokenry.adapters.errors import UnsupportedError
from tokenry.adapters.sentencepiece.processor import SentencePieceProcessor

__all__ = ["SentencePieceProcessor", "SentencePieceTrainer"]


class SentencePieceTrainer:
    @staticmethod
    def train(*arguments: object, **options: object) -> None:
        raise UnsupportedError("this adapter cannot write a .model file; use tokenry.train")

    Train = train
