import hashlib

import platformdirs
import pytest
from tiktoken.load import read_file_cached
from tiktoken_ext import openai_public

import tokenry
from tokenry.errors import ArgumentError, FileError
from tokenry.formats import load_spec
from tokenry.formats.ranks.encodings import ENCODINGS


@pytest.fixture
def cached(server, samples, monkeypatch, tmp_path):
    """Serve a small r50k_base, and give the path at which tiktoken would cache it."""
    server.files["/r50k"] = data = samples["ranks.tiktoken"]
    url, digest = f"{server.url}/r50k", hashlib.sha256(data).hexdigest()
    monkeypatch.setitem(
        ENCODINGS, "r50k_base", ENCODINGS["r50k_base"]._replace(url=url, sha256=digest)
    )
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / hashlib.sha1(url.encode()).hexdigest()


@pytest.mark.parametrize("name", ENCODINGS)
def test_each_name_means_what_it_does_in_tiktoken(name, monkeypatch):
    monkeypatch.setattr(
        openai_public, "load_tiktoken_bpe", lambda u, expected_hash: (u, expected_hash)
    )
    theirs, ours = openai_public.ENCODING_CONSTRUCTORS[name](), ENCODINGS[name]
    theirs["special_tokens"].pop("<|reserved_200018|>", None)  # a second name of <|endofprompt|>
    assert (ours.url, ours.sha256) == theirs["mergeable_ranks"]
    assert ours.pattern == theirs["pat_str"]
    assert ours.special_tokens == theirs["special_tokens"]


def test_a_name_is_downloaded_once(server, cached):
    assert load_spec("r50k_base") == load_spec("r50k_base")
    assert server.requests == [("GET", "/r50k")]
    assert cached.read_bytes() == server.files["/r50k"]


def test_the_default_cache_is_the_users(cached, monkeypatch, tmp_path):
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR")
    monkeypatch.delenv("DATA_GYM_CACHE_DIR", raising=False)
    monkeypatch.setattr(platformdirs, "user_cache_dir", lambda name: tmp_path / name)
    load_spec("r50k_base")
    assert (tmp_path / "tokenry" / "tiktoken" / cached.name).exists()


def test_the_older_variable_names_the_cache_that_tiktoken_reads(server, cached, monkeypatch):
    older = cached.parent / "older"
    monkeypatch.setenv("DATA_GYM_CACHE_DIR", str(older))
    load_spec("r50k_base")
    assert not older.exists()
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR")
    load_spec("r50k_base")
    server.down = True
    assert read_file_cached(f"{server.url}/r50k") == server.files["/r50k"]


def test_an_empty_variable_turns_the_cache_off(server, cached, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    assert load_spec("r50k_base") == load_spec("r50k_base")
    assert len(server.requests) == 2


def test_a_damaged_copy_is_fetched_again(server, cached):
    spec = load_spec("r50k_base")
    cached.write_bytes(b"IQ== 0\n")
    assert load_spec("r50k_base") == spec
    assert cached.read_bytes() == server.files["/r50k"]


def test_a_download_with_another_hash_is_refused_and_not_kept(server, cached):
    server.files["/r50k"] = b"IQ== 0\n"
    with pytest.raises(FileError, match="SHA-256"):
        load_spec("r50k_base")
    assert not cached.exists()


@pytest.mark.parametrize("down", [False, True])
def test_a_failed_download_names_the_url(server, cached, down):
    server.files, server.down = {}, down
    with pytest.raises(FileError, match=f"cannot download {server.url}/r50k"):
        load_spec("r50k_base")


def test_a_cache_that_cannot_be_written_gives_a_warning(cached):
    cached.parent.write_text("a file")
    with pytest.warns(UserWarning, match="TIKTOKEN_CACHE_DIR"):
        assert load_spec("r50k_base").config.roles == {"eos_token": "<|endoftext|>"}


def test_a_name_takes_no_options(server, cached):
    with pytest.raises(ArgumentError, match="pattern does not apply"):
        load_spec("r50k_base", pattern=r"\S+")
    assert not server.requests


def test_a_compiled_encoding_still_fills_a_new_download_folder(cached, monkeypatch, tmp_path):
    specs = [tokenry.load("r50k_base").spec for _ in range(3)]
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "other"))
    assert specs == [tokenry.load("r50k_base").spec] * 3
    assert (tmp_path / "other" / cached.name).exists()
