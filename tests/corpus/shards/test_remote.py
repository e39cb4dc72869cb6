"""A Dask cluster and an S3 server, both on the loopback address, give what threads and disks do."""

import os
import signal
import socket
import time
from functools import partial
from pathlib import Path

import dask
import fsspec
import pytest
from distributed import Client, LocalCluster
from moto.server import ThreadedMotoServer

import tokenry
from tests.fixtures import chats
from tokenry import ArgumentError, FileError, FormatError
from tokenry.corpus import Corpus
from tokenry.corpus.counting import count
from tokenry.corpus.workers import Workers

HOST = "127.0.0.1"


@pytest.fixture(scope="module")
def s3():
    server = ThreadedMotoServer(HOST, port=0, verbose=False)
    server.start()
    endpoint = f"http://{HOST}:{server.get_host_and_port()[1]}"
    settings = {
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "FSSPEC_S3_ENDPOINT_URL": endpoint,  # for workers, which read it as they start
        "no_proxy": HOST,
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        patch.setitem(fsspec.config.conf, "s3", {"endpoint_url": endpoint})
        store = fsspec.filesystem("s3")
        store.mkdir("bucket")
        yield store
    server.stop()


@pytest.fixture(scope="module")
def cluster(s3):
    local = {
        "host": HOST,
        "dashboard_address": f"{HOST}:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        yield cluster


@pytest.fixture
def shard(gpt2):
    return partial(tokenry.shard, gpt2, eos="<|endoftext|>", shard_mb=0.1, validation=0.1)


def test_a_cluster_reads_and_writes_a_store(s3, cluster, shard, jsonl, tmp_path, contents):
    s3.put_file(jsonl, "bucket/in/a.jsonl")
    source, address = Path("s3://bucket/in/*.jsonl"), cluster.scheduler_address
    manifest = shard(source, "s3://bucket/out", scheduler=address)
    shard(source, tmp_path / "here")
    stored = {key.rpartition("/")[2]: s3.cat_file(key) for key in s3.find("bucket/out")}
    assert stored == contents(tmp_path / "here")
    assert manifest.shards == shard(jsonl, tmp_path / "disk").shards
    assert tokenry.verify_shards("s3://bucket/out", scheduler=address) == manifest
    s3.pipe_file("bucket/in/a.jsonl", jsonl.read_bytes().replace(b"the", b"teh"))
    with pytest.raises(ArgumentError, match="modified"):
        shard(source, "s3://bucket/out")


def test_a_cluster_gives_chats_the_same_bytes(cluster, smollm, tmp_path, contents):
    (source := tmp_path / "a.jsonl").write_text(chats.json_lines([*chats.records(60), []]))
    options = {"chat_template": chats.TEMPLATE, "shard_mb": 0.01, "validation": 0.2}
    shard = partial(tokenry.shard, smollm, source, chat=True, skip_bad=True, **options)
    assert shard(tmp_path / "there", scheduler=cluster.scheduler_address).skipped_count == 1
    shard(tmp_path / "here", workers=1)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")


def test_a_store_in_use_is_refused_and_a_dead_runs_lock_is_taken(s3, shard, monkeypatch):
    monkeypatch.setattr("tokenry.corpus.shards.locking.HEARTBEAT", 0.1)
    s3.pipe_file("bucket/locked/.lock", b"left by a killed run")

    def texts():
        yield "a"
        with monkeypatch.context() as patch, pytest.raises(FileError, match="another run is"):
            patch.setattr("tokenry.corpus.shards.locking.MISSED_BEATS", 200)  # on a slow machine
            shard(["b"], "s3://bucket/locked")

    assert len(shard(texts(), "s3://bucket/locked").shards) == 1


def test_a_run_on_a_store_resumes(s3, shard, jsonl):
    jsonl.write_text(jsonl.read_text() + "{")
    with pytest.raises(FormatError, match="not valid JSON"):
        shard(jsonl, "s3://bucket/resumed")
    first = s3.glob("bucket/resumed/train-000000-0000.npy")[0]
    s3.pipe_file(first, marked := b"x" * s3.size(first))
    shard(jsonl, "s3://bucket/resumed", skip_bad=True)
    assert s3.cat_file(first) == marked


def test_a_forced_run_replaces_a_stores_shards_only_when_it_is_done(s3, cluster, shard, jsonl):
    def stored():
        s3.invalidate_cache()
        return {key: s3.cat_file(key) for key in s3.find("bucket/forced")}

    shard(jsonl, out := "s3://bucket/forced")
    before = stored()
    with pytest.raises(FormatError, match="no field"):
        shard(jsonl, out, field="body", force=True)
    assert stored() == before
    manifest = shard(["a"], out, force=True, scheduler=cluster.scheduler_address)
    assert tokenry.verify_shards(out) == manifest
    assert len(stored()) == 4


def test_an_object_that_is_replaced_during_the_run_gives_no_manifest(s3, shard, tmp_path):
    s3.pipe_file("bucket/changing/a.jsonl", b'"old"')
    s3.pipe_file("bucket/changing/README.md", b"About")

    def replace(size):
        s3.pipe_file("bucket/changing/a.jsonl", b'"new"')

    with pytest.warns(UserWarning, match="README"), pytest.raises(FileError, match="was changed"):
        shard(Path("s3://bucket/changing"), tmp_path, progress=replace)
    assert not (tmp_path / "manifest.json").exists()


def test_a_cluster_counts(cluster, gpt2, reference, texts, jsonl):
    with Workers(scheduler=cluster.scheduler_address) as workers:
        file_totals = [*count(gpt2, Corpus(jsonl), workers), *count(gpt2, Corpus(texts), workers)]
        assert [totals.tokens for totals in file_totals] == [sum(map(len, reference(texts)))] * 2
        with pytest.raises(ArgumentError, match="pipe"):
            list(count(gpt2, Corpus(Path("-")), workers))


def test_a_worker_gets_the_tokenizer_once(cluster, gpt2, jsonl):
    def mark(task, tokenizer):
        time.sleep(0.01)  # so that both workers take part
        return vars(tokenizer).setdefault("copy", os.urandom(8))

    with Workers(scheduler=cluster.scheduler_address) as workers:
        copies = list(workers.map(mark, Corpus(jsonl).portions(20_000), gpt2))
    assert len(set(copies)) <= 2 < len(copies)


def test_killing_a_worker_changes_nothing(cluster, shard, jsonl, tmp_path, contents):
    with Client(cluster, set_as_default=False) as client:
        victims = list(client.run(os.getpid).values())[:1]
    out, written = tmp_path / "cluster", []

    def kill_once(size):
        if victims:
            os.kill(victims.pop(), signal.SIGKILL)
            written.append(len(list(out.glob("*.bounds.npy"))))

    shard([jsonl] * 9, out, shard_mb=0.02, scheduler=cluster.scheduler_address, progress=kill_once)
    manifest = shard([jsonl] * 9, tmp_path / "threads", shard_mb=0.02)
    assert written[0] < len(manifest.shards)
    assert contents(out) == contents(tmp_path / "threads")


def test_an_absent_scheduler_is_named(shard, tmp_path):
    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "0.1s"}):
        unused.bind((HOST, 0))
        with pytest.raises(FileError, match="cannot reach a Dask scheduler"):
            shard(["a"], tmp_path, scheduler=f"tcp://{HOST}:{unused.getsockname()[1]}")
