"""A tokenizer with a template, which a null must not get."""

import pytest

import tokenry


@pytest.fixture(scope="session")
def bert(real):
    return tokenry.load(real("bert"))
