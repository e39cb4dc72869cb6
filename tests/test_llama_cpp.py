"""GGUF files give the ids of llama.cpp itself. `make exact-gguf` installs it, and runs these."""

import json

import pytest

import tokenry
from tests.fixtures import corpora, gguf_cases
from tests.fixtures.llama_cpp import VOCABULARIES, LlamaCpp
from tests.test_exactness import Pair, code_points, whole  # noqa: F401 - two are fixtures
from tokenry.native.alphabet import BYTE_ALPHABET

pytestmark = pytest.mark.filterwarnings("ignore:the GGUF file names no pre-tokenizer")


class GgufPair(Pair):
    """Tokenry and llama.cpp, which drops the bytes that a vocabulary lacks."""

    def __init__(self, path):
        self.ours, self.reference = tokenry.load(path), LlamaCpp(path)
        self.options = {"add_special_tokens": False, "on_unknown": "skip"}

    def spellable(self, texts):
        """The texts less the characters with such a byte. Only here do its neighbours merge."""
        if not self.ours.spec.reads_bytes():
            return texts
        lacking = {*map(BYTE_ALPHABET.index, {*BYTE_ALPHABET} - self.ours.vocab.keys())}
        return ["".join(c for c in text if lacking.isdisjoint(c.encode())) for text in texts]

    def check_special(self, texts):
        for text in texts:
            ids = self.ours.encode(text, allow_special=True, on_unknown="skip")
            assert ids == self.reference.encode(text, True, True), ascii(text)


@pytest.fixture(scope="module", params=[*VOCABULARIES, "t5"])
def pair(request, real, tmp_path_factory):
    if request.param == "t5":
        path = gguf_cases.write("t5", tmp_path_factory.mktemp("t5"))
    else:
        path = real("llama-cpp") / f"ggml-vocab-{request.param}.gguf"
    yield (pair := GgufPair(path))
    pair.reference.close()


@pytest.mark.parametrize("name", corpora.NAMES)
def test_ids_match_on_a_corpus(pair, whole, name):  # noqa: F811
    pair.check_ids(corpora.documents(name, None if whole else 1))


def test_ids_match_in_every_language(pair, udhr):
    pair.check_ids([text[:2000] for text in udhr])


def test_ids_match_on_every_code_point(pair, code_points):  # noqa: F811
    pair.check_ids(pair.spellable(code_points))


def test_ids_match_around_added_tokens(pair):
    tokens = [token.content for token in pair.ours.spec.added][:300]
    texts = [f"{t}One {t} two{t}{t}three  {t}\n\xa0{t[:-1]} \u3000{t}" for t in tokens]
    pair.check_special(pair.spellable([*texts, *gguf_cases.texts()]))


def test_tokens_decode_to_the_same_bytes(pair, udhr):
    for text in udhr:
        ids = pair.reference.encode(text[:300])
        expected = pair.reference.decode(ids)
        decoded = pair.ours.decode(ids, skip_special_tokens=False)
        # Both close up BERT's punctuation, but llama.cpp does so after joining the pieces.
        spaces = " " if pair.ours.spec.template.pair[-1].type_id else ""
        assert decoded.lstrip(" ").replace(spaces, "") == expected.lstrip(" ").replace(spaces, "")


@pytest.mark.parametrize("name", gguf_cases.CASES)
def test_the_small_files_match_and_their_record_is_true(name, tmp_path):
    path = gguf_cases.write(name, tmp_path)
    pair = GgufPair(path)
    pair.check_ids(gguf_cases.plain_texts(name))
    pair.check_special(gguf_cases.texts())
    pair.reference.close()
    recorded = json.loads(gguf_cases.RECORD.read_text())
    assert gguf_cases.recorded_by_llama_cpp(name, path) == recorded[name]
