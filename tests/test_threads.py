"""Threads that share Tokenry's objects get the answers that one thread gets, GIL or no GIL."""

import pickle
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.resources import files
from random import Random
from threading import Barrier

import pytest
import tokenizers

import tokenry
from tests.fixtures import fetch
from tests.fixtures.leaks import MODELS, mixed_calls
from tokenry.native.sharing import lasting

SEED = 0
THREADS = 16
CALLS = 400  # on each thread


def together(work):
    """What `work(number)` gives on each of the threads. They start at once, and switch often."""
    barrier, interval = Barrier(THREADS), sys.getswitchinterval()

    def start(number):
        barrier.wait()
        return work(number)

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(start, range(THREADS)))
    finally:
        sys.setswitchinterval(interval)


def lines_in_many_scripts():
    pages = (files("tokenry.analysis") / "data" / "udhr").iterdir()
    lines = sorted(line for page in pages for line in page.read_text("utf-8").splitlines())
    return [line[:60] + "." for line in lines]


def plain(result):
    """A result as lists and dicts, which can be compared."""
    for method in "to_pylist", "tolist":
        if hasattr(result, method):
            return getattr(result, method)()
    if isinstance(result, Mapping):
        return {key: plain(value) for key, value in result.items()}
    if isinstance(result, list | tokenry.Batch):
        return [plain(item) for item in result]
    return result if isinstance(result, int | str | bytes | None) else repr(result)


def seeded_calls():
    """A function that makes one thread's calls. All begin alike, to meet in each first call."""
    frequent, rare = mixed_calls(fetch.fetch)
    calls = frequent | rare
    calls["Chinese"] = lambda text: tokenry.words(f"他来到了{text}北京大学。")
    calls["morphemes"] = lambda text: tokenry.morphemes(text, "en")
    names, lines = sorted(calls), lines_in_many_scripts()
    Random(SEED).shuffle(names)

    def work(number):
        random = Random(f"{SEED} {number}")
        chosen = names + random.choices(names, k=CALLS - len(names))
        return [(name, plain(calls[name](random.choice(lines)))) for name in chosen]

    return work


FIRST_CALLS = """
import pickle, sys
from tests.test_threads import seeded_calls, together

pickle.dump(together(seeded_calls()), sys.stdout.buffer)
"""


def test_sixteen_threads_of_mixed_calls_in_a_new_process(real, pytestconfig):
    for name in *MODELS, "t5-model":
        real(name)
    command = [sys.executable, "-c", FIRST_CALLS]
    found = pickle.loads(subprocess.check_output(command, cwd=pytestconfig.rootpath, timeout=600))
    alone = seeded_calls()
    for number, results in enumerate(found):
        assert results == alone(number)


def test_what_another_thread_made_keeps_a_valid_reference_count():
    with ThreadPoolExecutor(1) as pool:
        made = pool.submit(object).result()
        lasting(made)
    assert 0 < sys.getrefcount(made) < 10


def test_each_thread_keeps_its_own_options(real):
    tok, reference = tokenry.load(real("bert")), tokenizers.Tokenizer.from_file(str(real("bert")))
    special = ["[SEP]", "[CLS]", "[PAD]", "[MASK]"]
    text = " ".join(special)
    allowed = {token: [reference.token_to_id(token)] for token in special}
    reference.encode_special_tokens = True
    barred = {token: reference.encode(token, add_special_tokens=False).ids for token in special}

    def work(number):
        random = Random(number)
        for _ in range(2000):
            allows = random.choice([True, False, {random.choice(special)}])
            adds = random.random() < 0.5
            chosen = special if allows is True else allows or ()
            ids = [id for each in special for id in (allowed if each in chosen else barred)[each]]
            assert tok.encode(text, adds, allows) == ([101, *ids, 102] if adds else ids)

    together(work)


def test_caches_of_words_and_graphemes_that_keep_forgetting():
    def work(number):
        random = Random(number)
        for start in range(0, 30_000, 100):
            words = [f"w{number}x{at}" for at in range(start, start + 100)]
            assert tokenry.words(" ".join(words)) == words
            letters = [chr(0x4E00 + random.randrange(20_000)) for _ in words]
            assert tokenry.graphemes("".join(letters)) == letters

    together(work)


def test_a_list_that_changes_while_it_is_decoded(real):
    tok, ids = tokenry.load(real("gpt2")), []

    def work(number):
        for _ in range(500):
            if number % 2:
                ids.extend([int("15496") for _ in range(200)])
                ids.clear()
            else:
                assert not tok.decode(ids).replace("Hello", "")

    together(work)


@pytest.mark.parametrize("name", ["gpt2", "t5"])
@pytest.mark.parametrize("stop", [None, "and never this"])
def test_a_shared_stream_gives_text_in_some_order(real, name, stop):
    tok = tokenry.load(real(name))
    stream, ids = tok.stream(stop=stop), tok.encode("and 你好 🙂 never, " * 100)

    def work(number):
        text = "".join(map(stream.step, ids)) + stream.flush()
        stream.step_bytes(ids)
        stream.__reduce__()
        return text

    assert "," in "".join(together(work))


def test_a_shared_stream_of_sentences_reads_only_its_text():
    stream = tokenry.SentenceStream()

    def work(number):
        found = []
        for _ in range(300):
            with suppress(AssertionError):  # another thread has moved the bookmark off the text
                found += stream.feed("It is late. " * (1 + 10 * number))
        return found

    assert set("".join(map("".join, together(work)))) == set("It is late.")


@pytest.mark.parametrize("strategy", ["branching", "greedy"])
def test_a_shared_learner_learns_from_every_thread(strategy):
    learner, lines = tokenry.EntropyLearner(strategy), lines_in_many_scripts()

    def work(number):
        learner.observe([*lines[number::THREADS][:40], f"a {chr(0x2600 + number)} b"])
        return learner.counts()

    together(work)
    known = "".join(learner.counts())
    assert all(chr(0x2600 + number) in known for number in range(THREADS))


# The packages that are left out import large libraries, whose own modules may turn it on.
EVERY_MODULE = """
import importlib, pathlib, sys, tokenry

has_gil = getattr(sys, "_is_gil_enabled", lambda: True)
had_gil, root = has_gil(), pathlib.Path(tokenry.__file__).parent
for path in sorted(root.rglob("*.py")):
    parts = path.relative_to(root.parent).with_suffix("").parts
    if not {"transformers", "vllm", "torch", "__init__"} & set(parts):
        importlib.import_module(".".join(parts))
        assert has_gil() == had_gil, path
"""


def test_no_module_turns_the_gil_on():
    subprocess.run([sys.executable, "-c", EVERY_MODULE], check=True)
