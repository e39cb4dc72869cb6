"""The reference, for what a trained tokenizer's file must do in it."""

import pytest
import tokenizers


@pytest.fixture
def reference(tmp_path):
    """`reference(tokenizer)` is its saved file, loaded by `tokenizers`."""
    return lambda tokenizer: tokenizers.Tokenizer.from_file(
        str(tokenizer.save(tmp_path / "tokenizer.json", force=True))
    )


@pytest.fixture
def travels(reference):
    """`travels(tokenizer, texts)` checks that `tokenizers` gives the same ids from its file."""

    def travels(tokenizer, texts):
        expected = [encoding.ids for encoding in reference(tokenizer).encode_batch_fast(texts)]
        assert [tokenizer.encode(text, allow_special=True) for text in texts] == expected

    return travels


@pytest.fixture(scope="session")
def english(corpus):
    return corpus("english")


@pytest.fixture
def reference_vocab():
    """Gives the vocabulary that a trainer of `tokenizers` learns."""

    def reference_vocab(model, splitter, trainer, texts):
        tokenizer = tokenizers.Tokenizer(model)
        tokenizer.pre_tokenizer = splitter
        tokenizer.train_from_iterator(texts, trainer)
        return tokenizer.get_vocab()

    return reference_vocab
