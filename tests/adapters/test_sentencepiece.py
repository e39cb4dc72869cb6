"""The sentencepiece adapter gives sentencepiece's results and errors."""

import copy
import pickle
from collections import Counter
from random import Random

import numpy as np
import pytest
import sentencepiece

from tokenry import TokenryError
from tokenry.adapters import sentencepiece as adapter

LIBRARIES = adapter, sentencepiece
FLAGS = "add_bos", "add_eos", "reverse", "emit_unk_piece"


@pytest.fixture(scope="module", params=["t5-model", "mistral"])
def pair(request, real):
    return [library.SentencePieceProcessor(str(real(request.param))) for library in LIBRARIES]


def test_encoding_matches_over_random_arguments(agree, random_text):
    random = Random(0)
    for _ in range(1500):
        texts = [random_text(random, ["\x01", "e\u0301", "㍿"]) for _ in range(3)]
        input = random.choice([texts[0], texts[0].encode(), texts, []])
        options = {flag: random.choice([True, False, None]) for flag in random.sample(FLAGS, 2)}
        options[random.choice(["out_type", "return_type"])] = random.choice(
            [None, int, str, str, bytes, "numpy"]
        )
        agree(random.choice(["encode", "Encode", "tokenize"]), input, **options)
    assert agree.fewest_successes >= 300


def test_offsets_and_normalized_text_match(agree, random_text):
    random = Random(1)
    for _ in range(500):
        text = random_text(random, ["e\u0301", "㍿"])
        agree("encode_as_offset_mapping", text)
        agree("normalize", random.choice([text, text.encode(), [text, ""]]))
    assert agree.fewest_successes >= 400


def test_decoding_matches_over_random_arguments(pair, agree, random_text):
    random, theirs = Random(2), pair[1]
    for _ in range(1500):
        text = random_text(random)
        ids = [*random.choices(range(4), k=2), *theirs.encode(text), random.randrange(-9, 33_000)]
        pieces = theirs.encode(text, out_type=str)
        pieces.insert(random.randint(0, len(pieces)), random.choice(["▁no▁such", "<unk>", "▁"]))
        pieces.insert(0, random.choice(["</s>", "", "▁"]))
        as_bytes = [piece.encode() for piece in pieces]
        inputs = [ids, ids[2:], tuple(ids), np.array(ids), np.array([ids, ids]), [[], ids], ids[-1]]
        input = random.choice([*inputs, pieces, pieces, [[], pieces], as_bytes, pieces[-1]])
        agree("decode", input, out_type=random.choice([None, None, str, bytes]))
    assert agree.fewest_successes >= 800


def test_the_vocabulary_matches(pair, agree):
    size = len(pair[1])
    for method in ["id_to_piece", "get_score", "is_unknown", "is_control", "is_unused", "IsByte"]:
        for id in list(range(size)), 2, np.int64(5), np.arange(3), (1, 2), -1, size, "a":
            agree(method, id)
    assert agree.fewest_successes >= 3
    for piece in "▁the", b"a", "no such piece", "", ["</s>", "<unk>"], 1:
        agree("piece_to_id", piece)
        agree("__getitem__", piece)
    for method in ["unk_id", "bos_id", "eos_id", "pad_id", "vocab_size", "GetPieceSize", "__len__"]:
        agree(method)
    agree("serialized_model_proto")
    assert agree.fewest_successes >= 1


def test_odd_input_gets_the_same_result_or_error(agree):
    for input in None, "", [], [[]], [1.5], [5, "a"], ["a", 5], ("a", "b"), 7:
        agree("encode", input)
        agree("decode", input)
    assert agree.fewest_successes >= 2


@pytest.mark.parametrize("surrogate", ["\ud800", "\udc80"])
@pytest.mark.parametrize("method", ["encode_as_ids", "encode_as_pieces", "normalize"])
def test_a_surrogate_is_the_replacement_character(pair, method, surrogate):
    ours, theirs = (getattr(one, method) for one in pair)
    assert ours(f"a{surrogate}☃") == theirs("a\ufffd☃")


@pytest.mark.parametrize("method", ["encode", "normalize", "decode", "piece_to_id"])
def test_bytes_that_are_not_utf8_are_refused(pair, method):
    with pytest.raises(TokenryError, match="not UTF-8"):
        getattr(pair[0], method)(b"a\xff")


def test_shorthands_and_bad_options_match(agree):
    for method in "EncodeAsPieces", "encode_as_ids", "EncodeAsNumpy":
        agree(method, "Hello ☃", add_eos=True)
    agree("parallel_encode_as_ids", "Hello world", chunk_len=1000)
    agree("encode", "Hello", False, True)
    agree("decode", [5])
    assert agree.fewest_successes >= 1
    for options in {"out_type": float}, {"out_type": str, "return_type": int}, {"add_eso": True}:
        agree("encode", "Hello", **options)
        agree("decode", [5], **options)


def test_stored_options_survive_each_way_of_loading_and_copying(real):
    path, options = real("mistral"), {"out_type": str, "add_bos": True, "reverse": True}
    expected = sentencepiece.SentencePieceProcessor(str(path), **options).encode("Hello world")
    later = adapter.SentencePieceProcessor(**options)
    assert later.Load(path)
    from_proto = adapter.SentencePieceProcessor.from_proto(path.read_bytes(), **options)
    for processor in later, from_proto, pickle.loads(pickle.dumps(later)), copy.deepcopy(later):
        assert processor.encode("Hello world") == expected


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_missing_or_damaged_model_is_a_runtime_error(library, tmp_path):
    with pytest.raises(RuntimeError, match=r"absent\.model"):
        library.SentencePieceProcessor(str(tmp_path / "absent.model"))
    with pytest.raises(RuntimeError):
        library.SentencePieceProcessor(model_proto=b"abc")
    with pytest.raises(RuntimeError):
        library.SentencePieceProcessor().encode("a")


def test_the_n_best_spellings_agree(pair, agree):
    for text in "Tokenization is essential", ["New York ☃☃ now", "unrelated"], "":
        agree("nbest_encode_as_ids", text, 6)
        agree("NBestEncodeAsPieces", text, nbest_size=3, add_eos=True, reverse=True)
        agree("nbest_encode", text, None, True, nbest_size=0)
    is_unigram = pair[1].bos_id() < 0  # T5. Mistral's model is BPE, for which both refuse.
    assert agree.fewest_successes == (3 if is_unigram else 0)


@pytest.mark.parametrize("nbest_size", [-1, 3])
def test_samples_are_as_frequent_as_in_the_reference(pair, nbest_size):
    counts = []
    for library, processor in zip(LIBRARIES, pair, strict=True):
        library.set_random_generator_seed(1)
        rows = [processor.SampleEncodeAsPieces("there☃", nbest_size, 0.3) for _ in range(5000)]
        counts.append(Counter(map(tuple, rows)))
    assert (counts[0] - counts[1]).total() < 350


def test_a_seed_repeats_the_samples(pair, agree):
    def samples():
        adapter.set_random_generator_seed(5)
        return pair[0].encode(["Tokenization is essential"] * 9, enable_sampling=True, alpha=0.2)

    assert samples() == samples()
    assert len(set(map(tuple, samples()))) > 1
    agree("encode", "a", enable_sampling=True, nbest_size=1)


def test_every_public_name_of_a_processor_is_there():
    names = {name for name in dir(sentencepiece.SentencePieceProcessor) if name[0] != "_"}
    assert names <= {*dir(adapter.SentencePieceProcessor)}


@pytest.mark.parametrize(
    "call",
    [
        lambda processor: processor.encode_as_proto("a"),
        lambda processor: processor.decode_ids_as_proto([5]),
        lambda processor: processor.normalize("a", with_offsets=True),
        lambda processor: adapter.SentencePieceTrainer.train(input="corpus.txt"),
    ],
)
def test_what_is_not_supported_says_so(pair, call):
    with pytest.raises(NotImplementedError, match=r"not supported|cannot") as caught:
        call(pair[0])
    assert isinstance(caught.value, TokenryError)


def test_only_a_model_from_a_file_is_kept_in_the_cache_folder(real, monkeypatch, tmp_path):
    monkeypatch.setenv("TOKENRY_CACHE", str(tmp_path))
    path, text = real("t5-model"), "Anyhow, she's seen ☃"
    private = adapter.SentencePieceProcessor(model_proto=path.read_bytes())
    pickle.loads(pickle.dumps(private)).encode(text)
    assert not list(tmp_path.glob("compiled/*"))
    adapter.SentencePieceProcessor(path)
    monkeypatch.delattr("tokenry.formats.sentencepiece.reading.read")
    ours = adapter.SentencePieceProcessor(path)
    theirs = sentencepiece.SentencePieceProcessor(str(path))
    for method in "encode", "encode_as_pieces", "normalize":
        assert getattr(ours, method)(text) == getattr(theirs, method)(text)
    assert ours.nbest_encode_as_ids(text, 2) == theirs.nbest_encode_as_ids(text, 2)
