"""Stands in for `import sentencepiece`, to encode and decode with a `.model` file."""

from tokenry.adapters.errors import UnsupportedError
from tokenry.adapters.sentencepiece.model import set_random_generator_seed
from tokenry.adapters.sentencepiece.processor import SentencePieceProcessor

__all__ = [
    "SentencePieceProcessor",
    "SentencePieceTrainer",
    "SetRandomGeneratorSeed",
    "set_random_generator_seed",
]

SetRandomGeneratorSeed = set_random_generator_seed


class SentencePieceTrainer:
    """Stands in for sentencepiece's trainer, only to say what to use in its place."""

    @staticmethod
    def train(*arguments: object, **options: object) -> None:
        """Raise `NotImplementedError`, since this adapter cannot train."""
        raise UnsupportedError(
            "this adapter cannot train; use tokenry.train, and save a .model file"
        )

    Train = train
