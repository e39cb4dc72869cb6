"""Written files give `tokenizers` the ids of the original's own reference."""

import io
import itertools
import random

import pytest
import sentencepiece
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st
from tiktoken.load import load_tiktoken_bpe
from tokenizers import Regex, Tokenizer, pre_tokenizers

from tests.fixtures.ranks import CL100K, O200K, OPTIONS
from tokenry.errors import ConversionError
from tokenry.formats.loading import load_spec
from tokenry.formats.tokenizer_json import read
from tokenry.formats.tokenizer_json.oniguruma import to_oniguruma
from tokenry.formats.tokenizer_json.writing import write
from tokenry.spec import AddedToken, Spec
from tokenry.spec.merges import pack_ranked
from tokenry.spec.models import BPE, Unigram, WordLevel, WordPiece, tokens_by_id

NAMES = "gpt2 roberta smollm modernbert whisper bert bert-cased mbert mpnet t5 xlmr deepseek clip"
EDGES = [
    "",
    " ",
    "  a",
    " a  b ",
    "▁a ▁▁",
    "a\n\n",
    "x \n ",
    "-------",
    "1234567",
    "I'LL 'ſ 😀\t\0",
]
SPACES = [before + " " * n + after for n in range(70) for before, after in ["ab", "1\n", ("", "")]]


@pytest.fixture
def texts(udhr):
    return [*EDGES, *SPACES, *(text[:300] for text in udhr)]


def encode(tokenizer, texts):
    return [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]


@pytest.mark.parametrize("name", NAMES.split())
def test_a_real_file_written_again_behaves_as_before(real, name, texts):
    original = Tokenizer.from_file(str(real(name)))
    original.no_padding()
    original.no_truncation()
    written = Tokenizer.from_buffer(write(read(real(name).read_bytes())))
    texts.append(" x ".join(t.content for t in original.get_added_tokens_decoder().values()))
    ids = encode(original, texts)
    assert encode(written, texts) == ids
    assert written.decode_batch(ids) == original.decode_batch(ids)
    ours, theirs = (tokenizer.encode(" a  pair", "of texts") for tokenizer in (written, original))
    assert (ours.ids, ours.type_ids, ours.offsets) == (theirs.ids, theirs.type_ids, theirs.offsets)


@pytest.mark.parametrize("name", ["cl100k", "o200k"])
def test_a_rank_file_converts_exactly(real, name, texts, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    pattern, specials = OPTIONS[name]["pattern"], OPTIONS[name]["special_tokens"]
    ranks = load_tiktoken_bpe(str(real(name)))
    reference = tiktoken.Encoding(
        name, pat_str=pattern, mergeable_ranks=ranks, special_tokens=specials
    )
    written = Tokenizer.from_buffer(write(load_spec(real(name), **OPTIONS[name])))
    texts.append(" x ".join(specials))
    ids = [reference.encode(text, allowed_special="all") for text in texts]
    assert encode(written, texts) == ids
    assert written.decode_batch(ids, skip_special_tokens=False) == texts


def assert_converts(path, texts):
    reference = sentencepiece.SentencePieceProcessor(model_file=str(path))
    written = Tokenizer.from_buffer(write(load_spec(path)))
    ids = reference.encode(texts)
    assert [e.ids for e in written.encode_batch(texts, add_special_tokens=False)] == ids
    assert written.decode_batch(ids, skip_special_tokens=False) == [*map(reference.decode, ids)]


def test_mistral_converts_exactly(real, texts):
    assert_converts(real("mistral"), texts)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"byte_fallback": True},
        {"add_dummy_prefix": False},
        {
            "add_dummy_prefix": False,
            "remove_extra_whitespaces": False,
            "user_defined_symbols": "ab",
        },
    ],
    ids=str,
)
def test_a_sentencepiece_bpe_model_converts_exactly(options, tmp_path):
    dice = random.Random(0)
    texts = ["".join(dice.choices("abcd  ", k=dice.randrange(30))) for _ in range(300)]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        model_type="bpe",
        vocab_size=300,
        normalization_rule_name="identity",
        minloglevel=2,
        **options,
    )
    (tmp_path / "a.model").write_bytes(model.getvalue())
    assert_converts(tmp_path / "a.model", texts + EDGES)


def test_a_unigram_model_file_points_to_its_own_json(real):
    with pytest.raises(ConversionError, match="published with the model"):
        write(load_spec(real("t5-model")))


@given(st.lists(st.text("ab", min_size=2, max_size=5), unique=True, max_size=25))
def test_ranks_in_any_order_convert_exactly(tokens):
    ids = {token: id for id, token in enumerate(["a", "b", *tokens])}
    ranks = {token.encode(): id for token, id in ids.items()}
    reference = tiktoken.Encoding("", pat_str=".+", mergeable_ranks=ranks, special_tokens={})
    model = BPE(tokens_by_id(ids), merges=pack_ranked(tokens_by_id(ids), ids), ignore_merges=True)
    texts = ["".join(letters) for letters in itertools.product("ab", repeat=8)]
    assert encode(Tokenizer.from_buffer(write(Spec(model))), texts) == [
        *map(reference.encode, texts)
    ]


def tied():
    ids = {"a": 0, "b": 1, "ab": 2, "ba": 3}
    return BPE(tuple(ids), merges=pack_ranked(tokens_by_id(ids), {"ab": 0, "ba": 0}))


INEXACT = {
    "'ab' and 'ba' tie in rank": Spec(tied()),
    "'<x>' cannot keep its id 5": Spec(WordPiece(("a",)), (AddedToken(5, "<x>"),)),
    "'x' cannot keep its id 5": Spec(BPE(("a",)), (AddedToken(5, "x"),)),
    "'ab' has two ids": Spec(BPE(("ab",)), (AddedToken(1, "ab"),)),
    "'a' has two ids": Spec(WordLevel(("a", "a"))),
    "no gaps": Spec(Unigram((None, "a"), scores=(0.0, 0.0))),
    "unknown character scores": Spec(Unigram(("a",), 0, (-1.0,), unk_score=-5.0)),
}


@pytest.mark.parametrize("message", INEXACT)
def test_what_cannot_be_exact_is_refused(message):
    with pytest.raises(ConversionError, match=message):
        write(INEXACT[message])


def test_added_tokens_below_and_beyond_the_vocabulary_keep_their_ids():
    added = (AddedToken(0, "<s>", special=True), AddedToken(9, "</s>", special=True))
    written = Tokenizer.from_buffer(write(Spec(BPE((None, None, "a"), ignore_merges=True), added)))
    assert written.encode("<s>a</s>").ids == [0, 2, 9]


def assert_same_matches(pattern, texts):
    """tiktoken shows its pieces as tokens, once every part of the texts is one."""
    parts = {t[i:j].encode() for t in texts for j in range(len(t) + 1) for i in range(j)}
    ranks = {part: rank for rank, part in enumerate(parts)}
    reference = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    split = pre_tokenizers.Split(Regex(to_oniguruma(pattern)), "removed", invert=True)
    for text in texts:
        expected = [reference.decode([id]) for id in reference.encode(text)]
        assert [piece for piece, _ in split.pre_tokenize_str(text)] == expected


SAMPLES = ["aab \n ab\n", "12345 é²\u200d-b", "'ſ'LL 漢字 \r\n ", "baaaa\nb", "A&^] \x85\x1c"]
ATOMS = [
    *("a", "b", ".", " ", "^a", "b$", r"\s", r"\S", r"\d", r"\w", r"\W", r"\pL", r"\xE9", r"\n"),
    *(r"[^\s\p{L}]", "[a-c&-]", r"[\p{L}&&[^\p{Han}]]", r"[^\w\]]", "(?i:'s|'ll)", r"(?:a(?!\S))"),
]
REPEATS = ["", "+", "++", "+?", "?", "?+", "*+", "{2}", "{2}?", "{2}+", "{1,3}+", "{1,2}?", "{2,}"]
PATTERNS = st.recursive(
    st.tuples(st.sampled_from(ATOMS), st.sampled_from(REPEATS)).map("".join),
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("{}|{}".format, inner, inner)
        | st.builds("(?:{}){}".format, inner, st.sampled_from(REPEATS))
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("pattern", [CL100K, O200K])
def test_real_patterns_match_the_same_pieces(pattern):
    assert_same_matches(pattern, SAMPLES + EDGES)


@settings(max_examples=400)
@given(PATTERNS)
def test_a_rewritten_pattern_matches_the_same_pieces(pattern):
    try:
        assert_same_matches(pattern, SAMPLES)
    except ConversionError as error:
        assert "empty text" in str(error)


@pytest.mark.parametrize(
    "pattern", [r"\ba", "(?i)a", "(?i:ss)", "(?s:.)", "[[:alpha:]]", "[a-z--b]", r"\h", "a**", "(a"]
)
def test_a_pattern_that_may_differ_is_refused(pattern):
    with pytest.raises(ConversionError, match="dialect"):
        to_oniguruma(pattern)
