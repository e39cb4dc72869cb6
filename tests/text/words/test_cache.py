"""The cache and the blocks never change a result, and no text is lost."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenry import WordSplitter, word_spans, words

BITS = [*" \n.,'-:/@#$)\0é😀\ud800", "No", "A", "1", "000", "n't", "can", "not", "www", "x" * 15]
TEXTS = st.lists(st.sampled_from(BITS), max_size=30).map("".join)
SETTINGS = [("en", "ud"), ("fr", "ud"), ("de", "speech"), ("en", "treebank"), ("en", "social")]
SETTINGS += [("fi", "ud"), ("ro", "ud"), ("sv", "ud")]


@pytest.mark.parametrize(("language", "style"), SETTINGS)
@given(text=TEXTS, indent=st.integers(480, 512))
def test_tokens_cover_the_text_wherever_a_block_ends(language, style, text, indent):
    found = words(text, language, style)
    assert "".join("".join(found).split()) == "".join(text.split())
    moved = word_spans(" " * indent + text, language, style)
    assert [text[start - indent : end - indent] for start, end in moved] == found


def test_a_snippet_is_split_by_what_follows_it_each_time():
    assert words("No. Go No. 5 No.") == ["No", ".", "Go", "No.", "5", "No", "."]
    assert words("7 a 7 000 7", "fr") == ["7", "a", "7 000", "7"]


def test_snippets_that_share_a_key_stay_apart():
    snippets = ["a😀", "a😁", "a\uffff", "a\0", "a\0\0"]
    assert "".join(words(" ".join(snippets * 2))) == "".join(snippets * 2)


def test_a_number_is_split_alike_whether_it_is_short_or_long():
    expected = ["-", "3.1", ",", "-", "273.15", ",", "1234567", ")"]
    assert words("-3.1, -273.15, 1234567) " * 2) == expected * 2


def test_words_are_the_same_before_and_after_the_cache_grows():
    split = WordSplitter(rules={"lists": {"whole": ["a+b"]}})  # which no other test has used
    assert {tuple(split("I can't a+b.")) for _ in range(1000)} == {("I", "ca", "n't", "a+b", ".")}


def test_threads_share_a_splitter_through_evictions():
    texts = [" ".join(f"w{n}x{k}" for n in range(60_000)) for k in range(4)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(WordSplitter().tokens, texts))
    assert [[token.text for token in tokens] for tokens in found] == [t.split() for t in texts]


@pytest.mark.parametrize("style", ["ud", "treebank", "social", "speech", "unicode"])
@pytest.mark.parametrize("unit", ["a", ".", "a.", "a@", "a-", "1,", "http:/", "'s", "www.(", ". "])
def test_a_long_run_is_split_whole(unit, style):
    text = unit * (200_000 // len(unit))
    assert "".join(words(text, style=style)) == text.replace(" ", "")
