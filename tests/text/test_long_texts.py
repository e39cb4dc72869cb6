"""A long text is split a stretch at a time, which changes nothing and lets Ctrl-C in."""

import gc
import random
import signal
from itertools import count

import pytest
import regex

import tokenry

CALLS = {
    "words": (tokenry.words, "It is 5 p.m. now. "),
    "words with no spaces": (lambda text: tokenry.words(text, drop_punctuation=True), ",;"),
    "chinese": (tokenry.words, "我们喜欢音乐"),
    "dictionary": (tokenry.WordSplitter(dictionary=["a" * 99 + "b"]).words, "a-"),
    "pattern": (lambda text: tokenry.word_spans(text, pattern=".."), "abcd"),
    "sentences": (tokenry.sentences, "a. b. c. "),
    "graphemes": (tokenry.graphemes, "தமிழ்"),
    "ngrams": (lambda text: tokenry.ngrams(text.split(), 5), "a b "),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_signal_is_handled_inside_one_call(name):
    """Signals that wait for the end of a call are handled as one."""
    call, unit = CALLS[name]
    call(unit)
    text, handled = unit * (20_000_000 // len(unit)), count(1)

    def handler(*_):
        if next(handled) == 6:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGVTALRM, handler)
    gc.disable()  # whose callbacks would swallow the interrupt
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.002, 0.002)
        with pytest.raises(KeyboardInterrupt):
            call(text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
        gc.enable()


@pytest.mark.parametrize("pattern", [r"\w+(?:-\w+)*", r"[ab]+(?= )|\S", r"...", r"a[^-]*-"])
def test_matches_cross_the_ends_of_windows(pattern):
    text = "".join(random.Random(0).choices("aab -é", k=150_000))
    assert tokenry.words(text, pattern=pattern) == regex.findall(pattern, text)


def test_graphemes_cross_the_ends_of_windows():
    units = ["e\u0301", "🇮🇳" * 40, "\r\n", "👩‍👧", "மி", "x" + "\u0301" * 100]
    text = "".join(random.Random(0).choices(units, k=5000))
    assert tokenry.graphemes(text) == regex.findall(r"\X", text)


def test_a_passage_with_no_stop_is_divided_at_its_pauses():
    assert tokenry.words("我们喜欢音乐，" * 20_000) == ["我们", "喜欢", "音乐", "，"] * 20_000


def test_ngrams_cross_the_ends_of_blocks():
    tokens = list(range(40_000))
    assert tokenry.ngrams(tokens, 3) == [(n, n + 1, n + 2) for n in tokens[:-2]]
    [found] = tokenry.collocations([["a", "b"] * 20_000], min_frequency=20_000)
    assert found[:2] == (("a", "b"), 20_000)
