"""A stream stops at a stop string, passes over unknown ids, and can be copied."""

import copy
import pickle
from functools import cache
from random import Random

import numpy as np
import pytest

import tokenry
from tokenry import ArgumentError, ArgumentTypeError, DecodeError

TEXT = "Hi there,  தமிழ் 😊 isn't\nQ: it's unbelievable .\nQED"
NAMES = ["gpt2", "bert", "t5", "mistral-json", "clip"]


@pytest.fixture(scope="module")
def ours(real):
    return cache(lambda name: tokenry.load(real(name)))


def settled(text, stops):
    """Return what may be shown of a text so far, and the stop string that it has come to."""
    for end in range(len(text) + 1):
        if found := [stop for stop in stops if text[:end].endswith(stop)]:
            return text[: end - len(max(found, key=len))], max(found, key=len)
    unsure = (at for at in range(len(text)) if any(s.startswith(text[at:]) for s in stops))
    return text[: next(unsure, len(text))], None


@pytest.mark.parametrize("name", NAMES)
def test_only_what_could_become_a_stop_string_is_held_back(ours, name):
    tok, random = ours(name), Random(0)
    whole = tok.decode(ids := tok.encode(TEXT))
    for _ in range(200):
        starts = random.choices(range(len(whole)), k=random.randint(1, 3))
        stops = [whole[at : at + random.randint(1, 9)] + random.choice(["", "~"]) for at in starts]
        plain, stream, said, shown = tok.stream(), tok.stream(stop=stops), "", ""
        for id in ids:
            said, shown = said + plain.step(id), shown + stream.step(id)
            assert (shown, stream.stop_string) == settled(said, stops)
        wanted, found = settled(whole, stops)
        assert shown + stream.flush() == (wanted if found else whole)
        assert stream.stopped == bool(found)
        assert tok.stream(stop=stops).step_bytes(ids, True).decode() == (wanted if found else whole)


def test_the_prompt_is_not_searched(ours):
    gpt2 = ours("gpt2")
    stream = gpt2.stream(gpt2.encode("Q: a\nQ"), stop="Q:")
    assert ([*map(stream.step, gpt2.encode(": b"))], stream.stopped) == ([":", " b"], False)


@pytest.mark.parametrize("skip", [True, False])
def test_a_special_token_stops_a_stream_even_if_it_is_not_shown(ours, skip):
    gpt2 = ours("gpt2")
    stream = gpt2.stream((), skip, stop=["<|endoftext|>", "Hi!"])
    assert ([*map(stream.step, [17250, 50256, 0])], stream.stopped) == (["", "Hi", ""], True)


@pytest.mark.parametrize("stop", [[""], [5], 5, b"Q"])
def test_a_bad_stop_string_is_refused(ours, stop):
    with pytest.raises((ArgumentError, ArgumentTypeError), match="stop"):
        ours("gpt2").stream(stop=stop)


@pytest.mark.parametrize("name", NAMES)
def test_ids_with_no_token_are_passed_over_if_asked(ours, name):
    tok = ours(name)
    ids = tok.encode(TEXT)
    padded = np.array([each for id in ids for each in (tok.vocab_size, id)])
    stream, plain = tok.stream(padded[:6], skip_unknown_ids=True), tok.stream(ids[:3])
    assert [*map(stream.step, padded[6:10])][1::2] == [*map(plain.step, ids[3:5])]
    assert stream.step_bytes(padded[10:], True) == plain.step_bytes(ids[5:], True)
    for refusing, id in (plain, tok.vocab_size), (stream, -100):
        with pytest.raises(DecodeError, match="not in the vocabulary"):
            refusing.step(id)


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_goes_on_by_itself_from_any_place(ours, name):
    tok = ours(name)
    ids = tok.encode(TEXT)

    def rest(stream, start):
        return [*map(stream.step, ids[start:]), stream.flush(), stream.stop_string]

    for place in range(len(ids)):
        stream, other = (tok.stream(ids[:1], stop=["unbelievable!", "ED"]) for _ in range(2))
        for id in ids[1:place]:
            stream.step(id), other.step(id)
        copies = [copy.copy(stream), copy.deepcopy(stream)]
        copies += [pickle.loads(pickle.dumps(stream))] if place % 16 == 7 else []
        wanted = rest(other, place)
        assert all(rest(each, place) == wanted for each in (*copies, stream))
