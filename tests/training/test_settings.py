"""The keywords of `train` are all typed, and an error names the one that it is about."""

import numpy
import pytest

from tokenry import ArgumentError, train
from tokenry.corpus import ReadingOptions
from tokenry.training import Settings, TrainingOptions


def test_an_editor_is_shown_every_keyword():
    typed = TrainingOptions.__optional_keys__ - ReadingOptions.__optional_keys__
    assert typed == set(Settings.__struct_fields__) - {"vocab_size", "split"}


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "bep"},
        {"vocab_size": 3},
        {"split": "gtp2"},
        {"normalize": "nfx"},
        {"template": "[CLS]"},
        {"max_token_length": 0},
        {"transition": 300},
    ],
)
def test_an_error_carries_its_option(options):
    with pytest.raises(ArgumentError) as raised:
        train(["some text"], **options)
    assert raised.value.option in options


def test_numpys_strings_are_strings():
    trained = train(["ab ab"], merges=1, special_tokens=list(numpy.array(["<s>"])))
    assert len(trained.encode("<s>", allow_special=True)) == 1
