"""Random tokenizers: the plain pipeline against `tokenizers`, and the fast path against that."""

import os
from functools import partial
from itertools import accumulate, chain
from random import Random

import pytest
import tokenizers

from tests.engine import random_specs
from tokenry import Batch, Tokenizer
from tokenry.engine.compiling.lowering import lower
from tokenry.engine.compiling.tables import tables_of
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.engine import Engine
from tokenry.engine.runtime.encoder import Encoder
from tokenry.engine.runtime.results import AlignedResult, Result
from tokenry.formats import tokenizer_json
from tokenry.native.views import TextViews
from tokenry.spec import Spec, models

SEEDS = range(*map(int, os.environ.get("TOKENRY_SEEDS", "0 250").split()))


def texts(rng):
    yield ""
    yield from (random_specs.text(rng, rng.choice([1, 2, 5, 20, 60])) for _ in range(40))


def reference_ids(reference, text):
    try:
        return reference.encode(text).ids
    except BaseException as error:  # a panic is no Exception
        if type(error).__name__ != "PanicException":
            raise
        return None


def assert_same_ids(make_file, documents):
    tok = Tokenizer(tokenizer_json.read((file := make_file()).encode()))
    if "" in lower(tok.spec).normalized.values():  # on an empty token the reference never ends
        return assert_same_ids(make_file, documents)
    reference = tokenizers.Tokenizer.from_str(file)
    for text in documents:
        if (expected := reference_ids(reference, text)) is not None:
            assert tok.encode(text, allow_special=True, on_unknown="skip") == expected, text


def run(encoder, documents, allow_special, result):
    options = encoder.special_tokens.options(True, allow_special, "skip")
    batch = Batch.of(encoder.encode_batch(documents, options, 1, result))
    columns = [batch.ids] if result is Result else [batch.ids, batch.offsets, batch.words]
    return [
        [column[start:end].tolist() for column in columns]
        for start, end in zip(batch.bounds, batch.bounds[1:], strict=False)
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_ids_equal_the_references(seed):
    rng = Random(seed)
    assert_same_ids(partial(random_specs.tokenizer_json, rng), texts(rng))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_fast_path_equals_the_plain_one(seed):
    """With a tiny cache, and with options that change while it is warm."""
    rng = Random(-seed)
    spec = tokenizer_json.read(random_specs.tokenizer_json(rng).encode())
    stages, bits = lower(spec), rng.choice([3, 6, 14])
    plain = Encoder(tables_of(spec, stages, Cuts.nowhere()), aligned=True)
    fast = Encoder(tables_of(spec, stages, stages.cuts()), cache_bits=bits)
    between_pieces = tables_of(spec, stages, stages.cuts(inside_pieces=False))
    aligned = Encoder(between_pieces, aligned=True, cache_bits=bits)
    documents = [*texts(rng), random_specs.text(rng, 3000)]
    special = {token.id for token in spec.added if token.special}
    for allow_special in True, False:
        expected = run(plain, documents, allow_special, AlignedResult)
        assert run(aligned, documents, allow_special, AlignedResult) == expected
        assert run(fast, documents, allow_special, Result) == [row[:1] for row in expected]
    assert not special & {id for ids, _, _ in expected for id in ids}
    for document, (ids, offsets, _) in zip(documents, expected, strict=True):
        assert all(0 <= start <= end <= len(document) for start, end in offsets)
        for bounds in zip(*[span for span in offsets if span != [0, 0]], strict=True):
            assert list(bounds) == sorted(bounds), (document, offsets)
        assert fast.encode(document, True, False, "skip") == ids


@pytest.mark.parametrize("seed", SEEDS)
def test_runs_of_digits_blanks_and_unspaced_letters_have_the_references_ids(seed):
    rng = Random(seed)
    runs = (random_specs.runs(rng, length) for length in (2, 5, 20, 20, 900))
    assert_same_ids(partial(random_specs.byte_level_json, rng), runs)


@pytest.mark.parametrize("seed", SEEDS[::5])
def test_a_document_in_parts_has_the_ids_of_the_whole(seed):
    rng = Random(seed)
    tok = Tokenizer(tokenizer_json.read(random_specs.tokenizer_json(rng).encode()))
    text = random_specs.text(rng, 300)
    ends = sorted(rng.choices(range(len(text)), k=30))
    parts = [text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)]
    ids = [id for part in tok.encode_parts(parts, on_unknown="skip") for id in part]
    assert ids == tok.encode(text, on_unknown="skip")


def views(documents):
    texts = TextViews()
    for document in documents:
        texts.append(document.encode())
    return texts


@pytest.mark.parametrize("seed", SEEDS[::5])
def test_utf8_gives_what_strings_do(seed):
    rng = Random(seed)
    tok = Tokenizer(tokenizer_json.read(random_specs.tokenizer_json(rng).encode()))
    documents = [*texts(rng), random_specs.text(rng, 3000), random_specs.runs(rng, 900)]
    ours, theirs = (
        tok.encode_batch(t, True, on_unknown="skip") for t in (views(documents), documents)
    )
    assert (ours.tolist(), ours.offsets.tolist()) == (theirs.tolist(), theirs.offsets.tolist())


@pytest.mark.parametrize("threads", [1, 5])
@pytest.mark.parametrize(("id_size", "code"), [(4, "i"), (2, "H"), (0, None)])
def test_ids_of_any_size_come_in_order_between_their_marks(threads, id_size, code):
    """There are more ids than a result expects, so it grows while threads are filling it."""
    letters = Spec(models.BPE(("a", "é", "中", "<", ">")))
    rng, engine = Random(0), Engine(letters)
    documents = ["".join(rng.choices("aé中", k=rng.choice([0, 9, 9000]))) for _ in range(600)]
    documents.append("é中a" * 400_000)
    options = engine.options(True, False, "error").with_marks([3], [4])
    result = engine.encode_narrow(views(documents), options, threads, id_size)
    rows = [[3, *map("aé中".index, document), 4] for document in documents]
    assert memoryview(result.ends).cast("q").tolist() == [*accumulate(map(len, rows), initial=0)]
    if code:
        assert memoryview(result.ids).cast(code).tolist() == [*chain(*rows)]
