"""Every real tokenizer gives its reference's ids. `make exact` widens the samples to everything."""

import sys

import pytest
import tokenizers

import tokenry
from tests.fixtures import corpora, ranks, references

NAMES = [
    *("gpt2", "roberta", "smollm", "modernbert", "whisper", "deepseek", "clip"),
    *("bert", "bert-cased", "mbert", "mpnet"),
    *("t5", "xlmr", "t5-model", "xlmr-model", "mistral", "mistral-json"),
    *("cl100k", "o200k", "o200k-json", "qwen", "tekken"),
]
SURROGATES = range(0xD800, 0xE000)
VARIED_END = 0x20000  # past this, nearly all is ideographs, private use or unassigned


class Pair:
    """Tokenry and the reference, loaded from one file."""

    def __init__(self, name, path):
        self.ours = tokenry.load(path, **ranks.OPTIONS.get(name, {}))
        self.reference = references.reference(name)
        self.options = {
            "add_special_tokens": False,
            "allow_special": bool(self.reference.special),
            # smollm cannot spell some bytes, which its reference drops.
            **({"on_unknown": "skip"} if name == "smollm" else {}),
        }

    def encode(self, text):
        return self.ours.encode(text, **self.options)

    def differs(self, text):
        return self.encode(text) != self.reference.encode(text)

    def shrunk(self, text):
        """Drop ever smaller parts of a text while the difference stays."""
        size = len(text) // 2
        while size:
            parts = (text[:n] + text[n + size :] for n in range(0, len(text), size))
            if shorter := next(filter(self.differs, parts), None):
                text = shorter
            else:
                size //= 2
        return text

    def check_ids(self, texts):
        """Compare a batch, whose caches start cold, and then single calls."""
        batch = self.ours.encode_batch(texts, **self.options)
        for text, row in zip(texts, batch, strict=True):
            expected = self.reference.encode(text)
            if self.encode(text) != expected:
                text = self.shrunk(text)
                pytest.fail(f"{text!a} is {self.encode(text)}, not {self.reference.encode(text)}")
            if row.tolist() != expected:
                pytest.fail(f"only in a batch, the ids differ for the text {text[:80]!a}...")


@pytest.fixture(scope="module", params=NAMES)
def pair(request, real):
    return Pair(request.param, real(request.param))


@pytest.fixture(scope="module")
def whole(request):
    return request.config.getoption("whole")


@pytest.fixture(scope="module")
def code_points(whole):
    """Every character: between letters and alone where they vary, elsewhere in short runs."""
    characters = [chr(n) for n in range(sys.maxunicode + 1) if n not in SURROGATES]
    end = len(characters) if whole else VARIED_END - len(SURROGATES)
    words = [f"a{c}b {c}" for c in characters[:end]]
    words += ["".join(characters[n : n + 32]) for n in range(end, len(characters), 32)]
    return [" ".join(words[n : n + 128]) for n in range(0, len(words), 128)]


@pytest.mark.parametrize("name", corpora.NAMES)
def test_ids_match_on_a_corpus(pair, corpus, whole, name):
    pair.check_ids(corpora.documents(name) if whole else corpus(name))


def test_ids_match_in_every_language(pair, udhr):
    pair.check_ids(udhr)


def test_ids_match_on_every_code_point(pair, code_points):
    pair.check_ids(code_points)


def test_ids_match_around_special_tokens(pair):
    tokens = {"<s>", "</s>", "[SEP]", "<|endoftext|>", *pair.reference.special}
    pair.check_ids([f"{t}One {t} two{t}{t}three  {t}\n{t[:-1]} {t}" for t in sorted(tokens)])


@pytest.mark.parametrize(
    "name", ["gpt2", "roberta", "modernbert", "whisper", "clip", "bert", "mpnet", "t5", "xlmr"]
)
def test_the_template_adds_the_same_ids(real, name):
    ours, reference = tokenry.load(real(name)), tokenizers.Tokenizer.from_file(str(real(name)))
    reference.no_padding()
    for text in ["", "A short text."]:
        assert ours.encode(text) == reference.encode(text).ids


def test_decoded_text_matches(pair, corpus, udhr):
    texts = [*udhr, *(text for name in corpora.NAMES for text in corpus(name)[:10])]
    rows = [pair.reference.encode(text[:1000]) for text in texts]
    expected = [pair.reference.decode(row) for row in rows]
    assert [pair.ours.decode(row, skip_special_tokens=False) for row in rows] == expected
    assert pair.ours.decode_batch(rows, skip_special_tokens=False) == expected
