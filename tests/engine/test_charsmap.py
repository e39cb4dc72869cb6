"""Character maps: the standard one's rules, and the limits and damage that are refused."""

import base64
import struct

import pytest
from sentencepiece import SentencePieceNormalizer

from tests.engine import random_specs
from tokenry import FormatError
from tokenry.engine.pipeline.steps.charsmap import Charsmap


def chain(labels, strings, start=0):
    """A map whose keys take one byte from each of `labels`, and share one image."""
    units = [0] * 256 * (len(labels) + 2)
    units[0] = 256 << 10
    for depth, choices in enumerate(labels, 1):
        for label in choices:
            place = 256 * depth ^ label
            units[place] = (place ^ 256 * (depth + 1)) << 10 | (depth == len(labels)) << 8 | label
    units[-256] = 1 << 31 | start
    return struct.pack(f"<{len(units) + 1}I", 4 * len(units), *units) + strings


def test_the_standard_rules_are_sentencepieces():
    rules = Charsmap(base64.b64decode(random_specs.charsmap())).rules()
    reference = SentencePieceNormalizer(
        rule_name="nmt_nfkc",
        add_dummy_prefix=False,
        escape_whitespaces=False,
        remove_extra_whitespaces=False,
    )
    assert len(rules) > 200_000
    assert all(reference.normalize(key) == rules[key] for key in list(rules)[::20])


def test_a_key_and_an_image_may_have_255_bytes():
    assert Charsmap(chain([b"a"] * 255, b"b" * 255 + b"\0")).rules() == {"a" * 255: "b" * 255}


FAULTS = {
    "a key of over 255 bytes": chain([b"a"] * 256, b"b\0"),
    "a replacement of over 255 bytes": chain([b"a"], b"b" * 256 + b"\0"),
    "2,000,000 nodes": chain([b"ab"] * 60, b"b\0"),
    "a key is not UTF-8": chain([b"\xc3"], b"b\0"),
    "strings are not UTF-8": chain([b"a"], b"\xc3\0"),
    "has no replacement": chain([b"a"], b"b\0", start=2),
    "no replacement": chain([b"a"], "é\0".encode(), start=1),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(message):
    with pytest.raises(FormatError, match=message):
        Charsmap(FAULTS[message])
