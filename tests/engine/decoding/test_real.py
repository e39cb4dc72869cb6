"""Real tokenizers against their references, and the places where those are wrong."""

import random

import msgspec
import pytest
import sentencepiece
import tokenizers
from sentencepiece import sentencepiece_model_pb2

from tokenry.engine.compiling.decoders import decoder_of
from tokenry.formats import load_spec
from tokenry.spec import AddedToken


def streamed(decoder, ids, skip):
    stream = decoder.stream([], skip)
    return "".join(map(stream.step, ids)) + stream.flush()


@pytest.mark.parametrize("name", ["gpt2", "modernbert", "whisper", "deepseek", "bert", "t5"])
@pytest.mark.parametrize("skip", [True, False])
def test_a_tokenizer_json_decodes_as_tokenizers_does(real, name, skip):
    reference = tokenizers.Tokenizer.from_file(str(real(name)))
    decoder = decoder_of(load_spec(real(name)))
    ids = sorted(reference.get_vocab().values())
    random.Random(0).shuffle(ids)
    rows = [ids[start : start + 20] for start in range(0, len(ids), 20)]
    expected = [reference.decode(row, skip) for row in rows]
    assert decoder.decode_batch(rows, skip) == expected
    assert [streamed(decoder, row, skip) for row in rows] == expected


@pytest.mark.parametrize("dummy_prefix", [True, False])
@pytest.mark.parametrize("remove_spaces", [True, False])
def test_a_model_decodes_as_sentencepiece_does(real, tmp_path, dummy_prefix, remove_spaces):
    model = sentencepiece_model_pb2.ModelProto.FromString(real("mistral").read_bytes())
    model.normalizer_spec.add_dummy_prefix = dummy_prefix
    model.normalizer_spec.remove_extra_whitespaces = remove_spaces
    path = tmp_path / "changed.model"
    path.write_bytes(model.SerializeToString())
    reference = sentencepiece.SentencePieceProcessor(str(path))
    decoder = decoder_of(load_spec(path))
    pieces = ["<unk>", "▁", "▁▁", "▁a", "a", "<0x20>", "<0xE2>", "<0x96>", "<0x81>", "<0xFF>"]
    rng = random.Random(0)
    for _ in range(2000):
        ids = reference.piece_to_id(rng.choices(pieces, k=rng.randint(1, 6)))
        assert decoder.decode(ids, False) == streamed(decoder, ids, False) == reference.decode(ids)
        ids = [reference.bos_id(), *filter(None, ids), reference.eos_id()]
        assert decoder.decode([0, *ids], True) == reference.decode(ids)


def test_an_added_token_in_a_byte_level_tokenizer_decodes_as_itself(real):
    spec = load_spec(real("gpt2"))
    spec = msgspec.structs.replace(spec, added=(*spec.added, AddedToken(50257, "đem")))
    assert decoder_of(spec).decode([50257], True) == "đem"


def test_one_bad_byte_does_not_spoil_its_neighbours(real):
    decoder = decoder_of(load_spec(real("mistral")))
    assert decoder.decode([198, 172, 131, 28708], True) == "é\ufffda"
    assert decoder.decode_bytes([198, 172, 131, 28708], True) == b"\xc3\xa9\x80a"


def test_a_prompt_may_end_inside_an_emoji(real):
    decoder = decoder_of(load_spec(real("gpt2")))
    assert decoder.stream([5303, 30325], True).step(232) == "😊"
    assert decoder.stream([5303, 30325], True).flush() == "\ufffd"
