"""A tekken file gives the ids of tiktoken, after its block of special tokens."""

import json

import pytest
import tiktoken

import tokenry
from tokenry.errors import FormatError
from tokenry.formats import load_spec


def test_tekken_ids_follow_the_special_tokens_and_stop_at_the_default_size(
    folder, samples, ranks, texts
):
    pattern = json.loads(samples["tekken.json"])["config"]["pattern"]
    kept = {token: rank for token, rank in ranks.items() if rank < 262}
    theirs = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=kept, special_tokens={})
    ours = tokenry.load(folder("tekken.json"))
    for text in texts:
        assert ours.encode(text) == [rank + 24 for rank in theirs.encode(text)]


def test_tekken_fills_its_block_of_special_tokens(folder, samples):
    early = load_spec(folder("tekken.json"))
    assert early.tokens()[19:21] == ["[TOOL_CONTENT]", "<SPECIAL_20>"]
    assert early.config.roles["pad_token"] == early.tokens()[11] == "<pad>"
    listed = json.loads(samples["tekken.json"]) | {
        "special_tokens": [{"rank": 0, "token_str": "x"}]
    }
    assert load_spec(folder(tekken=listed)).tokens()[:2] == ["x", "<SPECIAL_1>"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": "v13"}, "must list its special_tokens"),
        ({"default_vocab_size": 1000}, "default_vocab_size is 1000"),
        ({"default_num_special_tokens": 19}, "below 19"),
    ],
)
def test_an_inconsistent_tekken_file_is_refused(folder, samples, change, cause):
    file = json.loads(samples["tekken.json"])
    file["config"] |= change
    with pytest.raises(FormatError, match=cause):
        load_spec(folder(tekken=file))
