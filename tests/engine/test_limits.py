"""Inputs that strain the engine: long runs, a full cache, stray bytes, damaged character maps."""

import base64
import contextlib
import json
import os
import struct
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import psutil
import pytest
import regex
import tokenizers

from tests.engine import random_specs
from tests.interrupts import assert_interruptible
from tokenry import EncodeError, FormatError, Tokenizer, load
from tokenry.engine.compiling.lowering import lower
from tokenry.spec import Pattern, Spec, decoders, models, normalizers, splitters


def letters(*tokens, **stages):
    return Tokenizer(Spec(models.WordLevel(("?", *tokens), unk_id=0), **stages))


@pytest.mark.parametrize("pattern", [r"\s*\n|\s", r"(?:  )*x|\s", r"\s+(?!\S)|\S"])
def test_a_pattern_that_runs_far_and_fails_still_finds_every_match(pattern):
    tok = letters(" ", splitters=(splitters.Split(Pattern(pattern), "Removed", invert=True),))
    text = " " * 300 + "y" + " " * 201 + "x" + " " * 130 + "\n" + " " * 99
    spans = [(token.start, token.end) for token in tok.tokenize(text)]
    assert spans == [match.span() for match in regex.finditer(pattern, text)]


def test_a_million_failing_starts_finish():
    tok = letters(" ", splitters=(splitters.Split(Pattern(r"\s*\n|\s")),))
    assert tok.encode(" " * 1_000_000) == [1] * 1_000_000


def test_ids_stay_right_while_the_cache_grows_and_starts_again(real):
    rng = Random(0)
    words = [" " + "".join(rng.choices("qxzjkvw", k=rng.randint(3, 40))) for _ in range(100_000)]
    documents = ["".join(words[at : at + 500]) for at in range(0, len(words), 500)]
    expected = tokenizers.Tokenizer.from_file(str(real("gpt2"))).encode_batch_fast(documents)
    batch = load(real("gpt2")).encode_batch(documents * 2, threads=1)
    assert batch.tolist() == [row.ids for row in expected] * 2


@pytest.mark.parametrize("name", ["gpt2", "mistral", "bert", "xlmr"])
def test_threads_that_share_a_document_give_its_ids_and_offsets(real, udhr, name):
    tok, text = load(real(name)), "\n  ".join(udhr) * 3
    cut_elsewhere = [id for part in tok.encode_parts(text.splitlines(True)) for id in part]
    assert tok.encode_batch([text], threads=3).tolist() == [cut_elsewhere]
    batch = tok.encode_batch([text], offsets=True, threads=3, add_special_tokens=False)
    assert len(text.rstrip()) <= batch.offsets[-1, 1] <= len(text)


@pytest.mark.parametrize("name", ["gpt2", "t5-model"])
def test_ctrl_c_stops_a_text_with_no_cuts_and_leaves_the_tokenizer_whole(real, name):
    tok, text = load(real(name)), "ab" * 5_000_000
    before = tok.encode("Hello world")
    assert_interruptible(lambda: tok.count(text), times=8)
    assert_interruptible(lambda: tok.encode_batch([text, text], threads=2), times=8)
    assert tok.encode("Hello world") == before


def test_the_first_error_of_a_batch_is_raised_whichever_thread_meets_it():
    tok = Tokenizer(Spec(models.WordLevel(("a",)), splitters=(splitters.WhitespaceSplit(),)))
    documents = ["a " * 200_000 + last for last in ("a", "first", "second", "third")]
    with pytest.raises(EncodeError, match="first"):
        tok.encode_batch(documents, threads=3)


def test_cached_control_tokens_follow_each_calls_options(real):
    """More of them than the cache keeps track of."""
    tok, reference = load(real("gpt2")), tokenizers.Tokenizer.from_file(str(real("gpt2")))
    text = "".join(f" <|endoftext|>{'.' * (n % 3)}<|endoftext|>" for n in range(9))
    text += "".join(f" {chr(0x20000 + n)}<|endoftext|>" for n in range(70_000))
    for allowed in True, False, True:
        reference.encode_special_tokens = not allowed
        assert tok.encode(text, allow_special=allowed) == reference.encode(text).ids


def test_any_bytes_come_back(real):
    tok, rng = load(real("deepseek")), Random(0)
    parts = [
        *map(str.encode, "a 中文é😀"),
        *(bytes([b]) for b in b"\x80\xa0\xbf\xc0\xe0\xed\xf4\xff"),
    ]
    for _ in range(2000):
        data = b"".join(rng.choices(parts, k=rng.randint(1, 12)))
        assert tok.decode_bytes(tok.encode(data)) == data


@pytest.mark.parametrize(("name", "unit"), [("gpt2", "aaaa"), ("t5-model", "aaaa"), ("xlmr", "ﷺ")])
def test_too_long_a_text_with_no_cuts_is_refused(real, name, unit):
    """The ligature grows to 18 characters."""
    with pytest.raises(EncodeError, match="over 50 MB"):
        load(real(name)).count(unit * 13_000_000)


@pytest.mark.unsanitized
def test_threads_that_have_ended_leave_few_caches(real):
    tok, rng, count = load(real("gpt2")), Random(0), 2 * os.cpu_count() + 30
    text = " ".join("".join(rng.choices("qxzjkvw", k=9)) for _ in range(100_000))
    barrier, process = Barrier(count), psutil.Process()
    before = process.memory_info().rss
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda _: (barrier.wait(), tok.count(text)), range(count)))
    assert process.memory_info().rss - before < count * 25e6  # each thread fills 40 MB


def test_normalizers_that_multiply_the_text_are_stopped():
    doubling = normalizers.Replace(Pattern("a", "literal"), "aa")
    with pytest.raises(EncodeError, match="thousand"):
        letters(normalizers=(doubling,) * 60).encode("a")


def test_a_damaged_character_map_is_refused_or_harmless():
    """A map of three rules, so that damage lands where it matters."""
    units = [0] * 256
    units[0] = 1 << 10
    for place, letter in enumerate(b"abc"):
        units[1 ^ letter] = (1 ^ letter ^ 8 + place) << 10 | 1 << 8 | letter
        units[8 + place] = 1 << 31 | 2 * place
    whole = struct.pack("<257I", 1024, *units) + b"x\0y\0z\0"
    file = json.loads(random_specs.tokenizer_json(Random(0)))
    charsmap = {"type": "Precompiled", "precompiled_charsmap": base64.b64encode(whole).decode()}
    reference = tokenizers.Tokenizer.from_str(json.dumps(file | {"normalizer": charsmap}))
    intact = letters(normalizers=(normalizers.Precompiled(whole),))
    assert intact.explain("abcd").normalized == reference.normalizer.normalize_str("abcd") == "xyzd"

    rng, opened = Random(0), 0
    used = [at for at, byte in enumerate(whole) if byte]
    for _ in range(100):
        damaged = bytearray(whole)
        damaged[rng.choice(used)] = rng.randrange(256)
        with contextlib.suppress(FormatError):
            tok = letters(normalizers=(normalizers.Precompiled(bytes(damaged)),))
            assert tok.encode("abc1") == [0]
            opened += 1
    assert 0 < opened < 100


def test_a_possessive_pattern_is_cut_as_well_as_a_plain_one():
    def cuts(source):
        split = splitters.Split(Pattern(source, "tiktoken"), "Removed", invert=True)
        return lower(Spec(models.WordLevel(("?",)), splitters=(split,))).cuts().ascii

    possessive, plain = cuts(r"\W?+\w++|\W++"), cuts(r"\W?\w+|\W+")
    assert '("' in possessive.leads
    assert possessive.leads == plain.leads


def test_a_decoders_bad_pattern_is_refused_before_any_call():
    bad = decoders.Replace(Pattern("(a"), "")
    with pytest.raises(FormatError, match="cannot use the pattern"):
        letters(decoders=(bad,))
