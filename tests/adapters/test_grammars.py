"""xgrammar and llguidance work from our vocabulary, when it is given to them as the docs show."""

import doctest
import json
from pathlib import Path
from random import Random

import llguidance
import llguidance.hf
import numpy as np
import pytest
import transformers

import tokenry
from tokenry.adapters.transformers import adapt

xgrammar = pytest.importorskip("xgrammar")

PAGE = Path(__file__).parents[2] / "docs" / "serving.md"
SCHEMA = {
    "type": "object",
    "properties": {
        "city": {"enum": ["Zürich", "東京 🗼", "</s><|endoftext|>"]},
        "on": {"type": "boolean"},
    },
    "required": ["city", "on"],
    "additionalProperties": False,
}


def from_the_docs(tok, *starts):
    """Run the page's statements that start in these ways, for another tokenizer."""
    namespace = {"tok": tok, "xgrammar": xgrammar, "llguidance": llguidance}
    for example in doctest.DocTestParser().get_examples(PAGE.read_text(encoding="utf-8")):
        if example.source.startswith(("token_bytes =", "for id in", *starts)):
            exec(example.source, namespace)
    return namespace


def ids_in(mask):
    return np.unpackbits(np.frombuffer(mask, np.uint8), bitorder="little").nonzero()[0].tolist()


def xgrammar_steps(info):
    """Functions that give the ids that may come next in the schema, and that take one of them."""
    grammar = xgrammar.GrammarCompiler(info).compile_json_schema(SCHEMA, any_whitespace=False)
    matcher = xgrammar.GrammarMatcher(grammar)
    mask = xgrammar.allocate_token_bitmask(1, info.vocab_size)

    def allowed():
        matcher.fill_next_token_bitmask(mask)
        return [id for id in ids_in(mask.numpy()) if id < info.vocab_size]

    return allowed, matcher.accept_token


def llguidance_steps(vocabulary):
    """The same functions, from llguidance."""
    grammar = llguidance.LLMatcher.grammar_from_json_schema(SCHEMA, {"whitespace_flexible": False})
    matcher = llguidance.LLMatcher(vocabulary, grammar)
    return lambda: ids_in(matcher.compute_bitmask()), matcher.consume_token


def sampled(steps, end, random):
    """Random ids that the grammar allows, up to the end token, and what it allowed at each step."""
    (allowed, take), ids, choices = steps, [], []
    while end not in ids:
        choices.append(allowed())
        ids.append(random.choice(choices[-1]))
        assert take(ids[-1])
    return ids[:-1], choices


LIBRARIES = {
    "xgrammar": (xgrammar_steps, "info", ["info ="]),
    "llguidance": (llguidance_steps, "vocabulary", ["class Vocabulary", "vocabulary ="]),
}


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("name", ["gpt2", "mistral", "cl100k_base"])
def test_random_allowed_ids_decode_to_the_schema(library, name, real, tiktoken_cache, monkeypatch):
    """Of these, mistral puts a space first and falls back on bytes, and cl100k has unused ids."""
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tiktoken_cache))
    tok = tokenry.load(name if name == "cl100k_base" else real(name))
    tok = tok.with_settings(eos_token="</s>" if name == "mistral" else "<|endoftext|>")
    steps, variable, starts = LIBRARIES[library]
    vocabulary, random, cities = from_the_docs(tok, *starts)[variable], Random(0), set()
    for _ in range(100):  # few tokens start "Zürich", so it is seldom drawn
        ids, _ = sampled(steps(vocabulary), tok.eos_id, random)
        answer = json.loads(tok.decode(ids))
        assert list(answer) == ["city", "on"]
        cities.add(answer["city"])
    assert cities == set(SCHEMA["properties"]["city"]["enum"])


def test_both_take_the_transformers_adapter(real):
    options = {"tokenizer_file": str(real("gpt2")), "eos_token": "<|endoftext|>"}
    ours, theirs = (transformers.TokenizersBackend(**options) for _ in "ab")
    for steps, read in (
        (xgrammar_steps, xgrammar.TokenizerInfo.from_huggingface),
        (llguidance_steps, llguidance.hf.from_tokenizer),
    ):
        runs = [
            sampled(steps(read(one)), ours.eos_token_id, Random(0)) for one in (adapt(ours), theirs)
        ]
        assert runs[0] == runs[1]
