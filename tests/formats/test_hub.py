from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants

from tokenry.errors import FileError
from tokenry.formats import load_spec, reading


@pytest.fixture(autouse=True)
def hub(server, samples, monkeypatch, tmp_path):
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.chdir(tmp_path)
    assert huggingface_hub.hf_hub_url("a/b", "c").startswith(server.url)
    server.files = {
        "/acme/new/resolve/main/tokenizer.json": samples["tokenizer.json"],
        "/acme/new/resolve/main/vocab.json": samples["vocab.json"],
        "/acme/new/resolve/main/tokenizer_config.json": b'{"model_max_length": 77}',
        "/acme/old/resolve/main/vocab.json": samples["vocab.json"],
        "/acme/old/resolve/main/merges.txt": samples["merges.txt"],
    }


def test_only_the_needed_files_are_downloaded(server):
    assert load_spec("acme/new").config.model_max_length == 77
    fetched = {Path(path).name for method, path in server.requests if method == "GET"}
    assert fetched == {"tokenizer.json", "tokenizer_config.json"}


@pytest.mark.parametrize("repository", ["acme/new", "acme/old"])
@pytest.mark.parametrize("headers", [{}, {"X-Error-Code": "EntryNotFound"}])
def test_a_fetched_tokenizer_needs_no_network(server, repository, headers):
    server.refusal = (404, headers)
    spec = load_spec(repository)
    server.requests.clear()
    assert load_spec(repository) == spec
    assert not server.requests


@pytest.mark.parametrize("repository", ["acme/new", "acme/old"])
def test_a_named_revision_is_asked_for_once_and_then_read_from_the_cache(server, repository):
    spec = load_spec(repository, revision="main")
    server.down, server.requests = True, []
    assert load_spec(repository, revision="main") == spec
    assert len(server.requests) == 1


def test_a_revision_chooses_the_files(server, samples):
    server.files = {"/acme/new/resolve/v1/vocab.txt": samples["vocab.txt"]}
    assert load_spec("acme/new", revision="v1").model.tokens[0] == "[PAD]"


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [
        (404, "RepoNotFound", "no such repository"),
        (404, "RevisionNotFound", "no such revision"),
        (403, "GatedRepo", "gated"),
        (404, "EntryNotFound", "no hub repository with a tokenizer"),
        (503, "", "status 503"),
    ],
)
def test_a_refusal_is_explained(server, status, code, cause):
    server.refusal = (status, {"X-Error-Code": code})
    with pytest.raises(FileError, match=f"acme/other.*{cause}"):
        load_spec("acme/other")


def test_being_offline_is_reported_without_retries(server):
    server.down = True
    with pytest.raises(FileError, match="not cached"):
        load_spec("acme/new")
    assert len(server.requests) == 1


def test_a_file_past_the_limit_is_not_downloaded(server, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_SIZE", 100)
    with pytest.raises(FileError, match="past the limit"):
        load_spec("acme/new")
    assert [method for method, _ in server.requests] == ["HEAD"]


@pytest.mark.parametrize(
    "source",
    [
        "typo",
        "./acme/new",
        "a/b/c",
        "acme/tokenizer.JSON",
        "acme/x.model.v3",
        "here/typo",
        Path("acme/new"),
        Path("o200k_base"),
    ],
)
def test_a_mistyped_path_is_not_sent_to_the_hub(server, source):
    Path("here").mkdir()
    with pytest.raises(FileError, match="no such file"):
        load_spec(source)
    assert not server.requests
