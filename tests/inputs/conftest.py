"""Each real tokenizer is loaded once, by us and by transformers."""

from functools import cache

import pytest

import tokenry


@pytest.fixture(scope="session")
def ours(real):
    return cache(lambda name: tokenry.load(real(name)))


@pytest.fixture(scope="session")
def theirs(real, ours):
    transformers = pytest.importorskip("transformers")

    @cache
    def load(name):
        config = ours(name).spec.config
        return transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(real(name)),
            model_input_names=list(config.model_input_names),
            **config.roles,
        )

    return load
