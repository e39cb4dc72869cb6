import pytest
import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto

import tokenry
from tokenry.errors import FormatError
from tokenry.formats import load_spec

Piece = ModelProto.SentencePiece


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "m.model").write_bytes(data)
        return tmp_path / "m.model"

    return save


def assert_agrees(path, texts):
    ours, theirs = tokenry.load(path), sentencepiece.SentencePieceProcessor(str(path))
    for text in texts:
        ids = theirs.encode(text)
        assert ours.encode(text) == ids, text
        if theirs.unk_id() not in ids:
            assert ours.decode(ids) == theirs.decode(ids), text


@pytest.mark.parametrize("model_type", ["unigram", "bpe", "char"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"user_defined_symbols": ["<u>", "<u><v>", "ﬁ", "at"], "control_symbols": ["<c>"]},
        {"byte_fallback": True, "normalization_rule_name": "identity"},
        {"add_dummy_prefix": False, "normalization_rule_name": "nmt_nfkc_cf"},
        {"remove_extra_whitespaces": False, "allow_whitespace_only_pieces": True},
        {"split_by_whitespace": False, "unk_id": 3, "pad_id": 0},
    ],
    ids=lambda options: next(iter(options), "defaults"),
)
def test_ids_and_text_are_sentencepieces(saved, train_model, texts, model_type, options):
    assert_agrees(saved(train_model(model_type=model_type, **options)), [*texts, "a<c></s>"])


@pytest.mark.parametrize("scores", [[-1.0], [-0.0, 0.0], [2.0, -3.0, 2.0]])
def test_tied_scores_merge_as_in_sentencepiece(saved, samples, texts, scores):
    model = ModelProto.FromString(samples["tokenizer.model"])
    for id, piece in enumerate(model.pieces):
        piece.score = scores[id % len(scores)]
    assert_agrees(saved(model.SerializeToString()), texts)


def test_unused_unigram_pieces_never_match(saved, samples, texts):
    model = ModelProto.FromString(samples["spiece.model"])
    for piece in model.pieces[4::3]:
        piece.type = Piece.UNUSED
    assert_agrees(saved(model.SerializeToString()), texts)


def test_roles_come_from_the_model(saved, train_model):
    spec = load_spec(saved(train_model(bos_piece="[B]", eos_id=-1, pad_id=2, unk_piece="[?]")))
    assert spec.config.roles == {"bos_token": "[B]", "pad_token": "<pad>", "unk_token": "[?]"}
    assert spec.template.around() == ([], [])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trainer_spec": {"treat_whitespace_as_suffix": True}}, "treat_whitespace_as_suffix"),
        ({"trainer_spec": {"model_type": "WORD"}}, "type word"),
        ({"trainer_spec": {"byte_fallback": True}}, "256 byte pieces"),
        ({"denormalizer_spec": {"precompiled_charsmap": b"1234"}}, "denormalizer"),
        ({"pieces": [{"piece": "tt", "type": "UNUSED"}]}, "unused pieces"),
        ({"pieces": [{"piece": "aЖ"}]}, "'Ж', which is not itself a piece"),
        ({"pieces": [{"piece": "Ж", "type": "CONTROL"}]}, "control piece of one character"),
        ({"pieces": [{"piece": "a"}]}, "'a' is listed twice"),
        ({"pieces": [{"piece": ""}]}, "is empty"),
        ({"pieces": [{"piece": "tt", "score": float("nan")}]}, "finite"),
        ({"pieces": [{"piece": "<?>", "type": "UNKNOWN"}]}, "one unknown piece"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_spec_cannot_express_is_refused_by_name(saved, samples, change, cause):
    # Joining two serialized messages merges them.
    path = saved(samples["tokenizer.model"] + ModelProto(**change).SerializeToString())
    with pytest.raises(FormatError, match=cause):
        load_spec(path)


def test_an_unknown_piece_of_one_character_is_refused(saved, train_model):
    """sentencepiece would join that character with the unknown ones beside it."""
    with pytest.raises(FormatError, match="piece of one character, 'Ж'"):
        load_spec(saved(train_model(model_type="bpe", unk_piece="Ж")))


@pytest.mark.parametrize("score", [3e38, -3e38])
def test_a_unigram_score_that_overflows_when_summed_is_refused(saved, samples, score):
    more = ModelProto(pieces=[{"piece": "Ж", "score": score}]).SerializeToString()
    with pytest.raises(FormatError, match="overflow"):
        load_spec(saved(samples["spiece.model"] + more))


def test_a_model_cut_between_two_pieces_is_refused(saved, samples):
    pieces = ModelProto.FromString(samples["spiece.model"]).pieces[:20]
    with pytest.raises(FormatError, match="cut short"):
        load_spec(saved(ModelProto(pieces=pieces).SerializeToString()))
