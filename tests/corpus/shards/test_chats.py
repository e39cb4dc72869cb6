"""Shards of chats hold the reference's ids and masks, and behave as any shards do."""

import errno
import gzip
import json
from functools import partial

import numpy as np
import pytest

import tokenry
from tests.fixtures.chats import TEMPLATE, expected, json_lines, records, stored, turns
from tokenry import ArgumentError, FileError, FormatError, open_shards
from tokenry.corpus.shards.folder import Folder

ROWS = records(120)
NARRATED = {"messages": [{"role": "narrator", "content": "Once"}, *turns("Hi", "Hello")]}
UNANSWERED = {"messages": turns("Hi")}
MIXED = [*ROWS[:5], NARRATED, {}, *ROWS[5:100], UNANSWERED, *ROWS[100:]]


@pytest.fixture
def shard(smollm):
    return partial(tokenry.shard, smollm, chat=True, chat_template=TEMPLATE, workers=1)


@pytest.fixture
def file(tmp_path):
    def write(rows, name="a.jsonl"):
        data = json_lines(rows).encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return write


def test_ids_and_masks_are_those_of_transformers(shard, file, tmp_path):
    manifest = shard(file(ROWS), out := tmp_path / "out", shard_mb=0.02)
    assert stored(open_shards(out)) == list(map(expected, ROWS))
    assert manifest == tokenry.verify_shards(out) and len(manifest.shards) > 2
    masks = np.concatenate([np.load(path) for path in sorted(out.glob("*.mask.npy"))])
    assert masks.dtype == bool
    assert masks.tolist() == [bit for row in ROWS for bit in expected(row)[1]]


def test_a_large_vocabulary_has_wide_ids(real, tmp_path):
    tokenizer = tokenry.load(real("o200k-json")).with_tokens(["<|endoftext|>"], special=True)
    template = "{% for m in messages %}{{ m.role }}:\n{{ m.content }}<|endoftext|>{% endfor %}"
    template += "{% if add_generation_prompt %}assistant:\n{% endif %}"
    tokenry.shard(tokenizer, [turns("Hi", "Hello")], tmp_path, chat=True, chat_template=template)
    assert open_shards(tmp_path)[0][-1] == tokenizer.token_to_id("<|endoftext|>") > 1 << 16


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_any_number_of_workers_gives_the_same_bytes(
    shard, file, tmp_path, contents, block_size, name
):
    block_size(3000)
    options = {"shard_mb": 0.02, "validation": 0.2, "skip_bad": True}
    source = file(MIXED, name)
    for workers in 1, 3:
        manifest = shard(source, tmp_path / str(workers), workers=workers, **options)
    assert contents(tmp_path / "1") == contents(tmp_path / "3")
    assert [each.line for each in manifest.skipped] == [6, 7, 103]
    assert manifest.train.documents + manifest.validation.documents == len(ROWS)
    for split in "train", "validation":
        shards = open_shards(tmp_path / "3", split)
        rows = [MIXED[shards.source(at).line - 1] for at in range(len(shards))]
        assert rows and stored(shards) == list(map(expected, rows))


def test_copies_of_a_chat_share_a_split_whatever_their_other_fields(shard, tmp_path):
    shard([*ROWS, *(row | {"id": "copy"} for row in ROWS)], tmp_path, validation=0.5)
    aside = stored(open_shards(tmp_path, "validation"))
    assert aside and aside[: len(aside) // 2] * 2 == aside


@pytest.mark.parametrize(
    ("bad", "reason"), [(NARRATED, "no narrators"), (UNANSWERED, "nothing to")]
)
@pytest.mark.parametrize("workers", [1, 2])
def test_a_bad_chat_stops_the_run_with_its_line(shard, file, tmp_path, bad, reason, workers):
    with pytest.raises(FormatError, match=rf"a\.jsonl', line 121: .*{reason}.*skip_bad=True"):
        shard(file([*ROWS, bad]), tmp_path / "out", shard_mb=0.02, workers=workers)


def test_chats_on_one_line_are_skipped_one_by_one(shard, tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps(MIXED))
    assert shard(path, tmp_path / "out", skip_bad=True).skipped_count == 3
    assert stored(open_shards(tmp_path / "out")) == list(map(expected, ROWS))


def test_a_huge_chat_stays_whole(shard, file, tmp_path, monkeypatch):
    for module in "jobs", "items":
        monkeypatch.setattr(f"tokenry.corpus.{module}.LONG_RECORD", 100)
    shard(file(ROWS), tmp_path / "out")
    assert stored(open_shards(tmp_path / "out")) == list(map(expected, ROWS))


@pytest.mark.parametrize("kind", ["a.jsonl", "a.jsonl.gz", "records"])
def test_a_run_resumes_and_remembers_what_it_skipped(
    shard, file, tmp_path, contents, block_size, monkeypatch, kind
):
    block_size(3000)
    source = MIXED if kind == "records" else file(MIXED, kind)
    shard = partial(shard, source, shard_mb=0.01, skip_bad=True)
    publish, encode, calls = Folder.publish, tokenry.Tokenizer._chat, []

    def failing(folder, draft, name):
        if sum("mask" in name for name in folder.sizes()) >= 3 and "npy" in name:
            raise OSError(errno.ENOSPC, "No space left")
        return publish(folder, draft, name)

    with monkeypatch.context() as patch, pytest.raises(FileError, match="No space left"):
        patch.setattr(Folder, "publish", failing)
        shard(tmp_path / "out")
    with pytest.raises(ArgumentError, match="learn was 'all'"):
        shard(tmp_path / "out", learn="last")
    shard(tmp_path / "clean")
    monkeypatch.setattr(
        tokenry.Tokenizer, "_chat", lambda *a, **k: calls.append(a) or encode(*a, **k)
    )
    assert shard(tmp_path / "out").skipped_count == 3
    assert contents(tmp_path / "out") == contents(tmp_path / "clean")
    assert 0 < len(calls) < 100


def test_the_options_reach_the_chats(smollm, shard, tmp_path):
    (template := tmp_path / "chat.jinja").write_text(TEMPLATE, "utf-8-sig")
    chat = turns("a <repo_name>", "b", "c", "d")
    options = {"learn": "last", "allow_special": {"<repo_name>"}}
    manifest = shard([chat], tmp_path / "out", chat_template=template, **options)
    [(ids, mask)] = stored(open_shards(tmp_path / "out"))
    assert ids == expected({"messages": chat})[0]
    assert smollm.decode(np.compress(mask, ids), skip_special_tokens=False) == "d<|im_end|>"
    assert manifest.options.chat.chat_template == TEMPLATE


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"chat_template": "other"}, "no chat template 'other'"),
        ({"chat_template": "{% if %}"}, "chat template, line 1"),
        ({"learn": "first"}, "learn"),
        ({"allow_special": ["<nothing>"]}, "<nothing>"),
        ({"format": "megatron"}, "knows no masks"),
        ({"bos": True}, "leave out bos"),
        ({"eos": "<|im_end|>"}, "leave out eos"),
        ({"chat": False}, "chat_template is for chats"),
    ],
)
def test_a_fault_of_the_run_is_one_error_before_any_work(shard, tmp_path, options, message):
    with pytest.raises(tokenry.TokenryError, match=message):
        shard(ROWS, tmp_path / "out", skip_bad=True, **options)
    assert not (tmp_path / "out").exists()


def test_a_tokenizer_without_a_template_says_so(gpt2, tmp_path):
    with pytest.raises(ArgumentError, match=r"^this tokenizer has no chat template"):
        tokenry.shard(gpt2, ROWS, tmp_path, chat=True, skip_bad=True)


def test_a_template_may_refuse_a_plain_chat(shard, tmp_path):
    template = "{% if not tools %}{{ raise_exception('give tools') }}{% endif %}" + TEMPLATE
    assert shard([ROWS[3]], tmp_path, chat_template=template).train.documents == 1


def test_masks_have_a_version_of_their_own_and_are_checked(shard, smollm, tmp_path):
    assert shard(ROWS, tmp_path).version == 3
    [mask] = tmp_path.glob("*.mask.npy")
    mask.write_bytes(mask.read_bytes()[:-1] + b"\1")
    with pytest.raises(FormatError, match=r"mask\.npy"):
        tokenry.verify_shards(tmp_path)
    mask.write_bytes(mask.read_bytes()[:-1])
    with pytest.raises(FormatError, match=r"mask\.npy' is missing or cut short"):
        open_shards(tmp_path).packed(1000)
    fields = json.loads((tmp_path / "manifest.json").read_text())
    del fields["shards"][0]["mask"]
    (tmp_path / "manifest.json").write_text(json.dumps(fields))
    with pytest.raises(FormatError, match="masks"):
        open_shards(tmp_path)
    assert tokenry.shard(smollm, ["Hi"], tmp_path, force=True).version == 2
    assert not mask.exists()
