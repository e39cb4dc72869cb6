"""A saved `.model` gives the same ids in sentencepiece, or is refused."""

import pytest
import sentencepiece
from msgspec.structs import replace

import tokenry

AWKWARD = ["", " ", "  a  b ", "▁a▁", "<0x41> <unk> </s>", "\0\t\r\n🦀🦀", "-" * 999, "." * 777]


def train(texts, size, **options):
    return tokenry.train(texts, "unigram", size, "sentencepiece", **options)


@pytest.fixture(scope="module")
def documents(corpus):
    return [text for name in ("english", "code", "multilingual") for text in corpus(name)[:15]]


@pytest.mark.parametrize("byte_fallback", [True, False])
def test_a_trained_tokenizer_travels(documents, udhr, tmp_path, byte_fallback):
    special = ["<pad>", "<s>", "</s>"]
    tok = train(documents + AWKWARD * 9, 2500, special_tokens=special, byte_fallback=byte_fallback)
    path = tok.save(tmp_path / "mine.model")
    theirs, loaded = sentencepiece.SentencePieceProcessor(str(path)), tokenry.load(path)
    for text in [*AWKWARD, " ".join(documents), *(text[:200] for text in udhr)]:
        assert theirs.encode(text) == tok.encode(text) == loaded.encode(text)
        assert not byte_fallback or theirs.decode(tok.encode(text)) == tok.decode(tok.encode(text))
    roles = theirs.pad_id(), theirs.bos_id(), theirs.eos_id(), theirs.unk_id()
    assert roles == (tok.pad_id, tok.bos_id, tok.eos_id, tok.unk_id) == (0, 1, 2, 3)


@pytest.mark.parametrize(("name", "reason"), [("gpt2", "only Unigram"), ("t5", "pipeline")])
def test_another_kind_of_tokenizer_is_refused(real, tmp_path, name, reason):
    with pytest.raises(tokenry.ConversionError, match=reason):
        tokenry.load(real(name)).save(tmp_path / "x.model")
    assert not list(tmp_path.iterdir())


def test_what_sentencepiece_would_encode_differently_is_refused(documents, tmp_path):
    spec = train(documents[:5], 500).spec
    tokens, scores = spec.model.tokens, spec.model.scores
    for reason, changed in {
        "starts with one": replace(spec, normalizers=()),
        "round sums": replace(spec, model=replace(spec.model, scores=(*scores[:-1], -9.1))),
        "over a space": replace(spec, model=replace(spec.model, tokens=(*tokens[:-1], "a▁b"))),
        "can become": replace(spec, model=replace(spec.model, scores=(0.0, *scores[1:]))),
    }.items():
        with pytest.raises(tokenry.ConversionError, match=reason):
            tokenry.Tokenizer(changed).save(tmp_path / "x.model")
