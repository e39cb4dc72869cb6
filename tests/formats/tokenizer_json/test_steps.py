"""Every step that a spec can hold has a spelling in tokenizer.json."""

from typing import get_args

import pytest

from tokenry.formats.tokenizer_json.steps import DECODERS, NORMALIZERS, SPLITTERS
from tokenry.spec import decoders, normalizers, splitters

RESTATED = {normalizers.SentencePiece, decoders.SentencePiece}  # in other steps, before writing
REFUSED = {splitters.Prefix}  # only GGUF's WordPiece has it, and that cannot be written


@pytest.mark.parametrize(
    ("stage", "union"),
    [
        (NORMALIZERS, normalizers.Normalizer),
        (SPLITTERS, splitters.Splitter),
        (DECODERS, decoders.Decoder),
    ],
)
def test_a_stage_spells_every_step_of_its_union(stage, union):
    assert set(stage.types.values()) == set(get_args(union)) - RESTATED - REFUSED
