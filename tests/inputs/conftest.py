"""Each real tokenizer is loaded once, by us and by transformers."""

from functools import cache

import pytest

import tokenry
from tests.fixtures import templates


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


@pytest.fixture(scope="session")
def tagged(real, tmp_path_factory):
    """A tokenizer with a token for each tag in the templates of `tests.fixtures.templates`."""
    pytest.importorskip("transformers")
    for name in "smollm", "trl-templates", "llama-cpp":
        real(name)
    templates.reference().save_pretrained(folder := tmp_path_factory.mktemp("tagged"))
    return tokenry.load(folder)
