"""Tokenizers for the analyses."""

import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

import tokenry


@pytest.fixture(scope="session")
def gpt2(real):
    return tokenry.load(real("gpt2"))


@pytest.fixture(scope="session")
def bert(real):
    return tokenry.load(real("bert"))


@pytest.fixture
def saved(tmp_path):
    """Load a model of the reference library, behind a split at spaces."""

    def saved(model):
        reference = Tokenizer(model)
        reference.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        if isinstance(model, models.WordPiece):
            reference.decoder = decoders.WordPiece()
        reference.save(str(tmp_path / "made.json"))
        return tokenry.load(tmp_path / "made.json")

    return saved
