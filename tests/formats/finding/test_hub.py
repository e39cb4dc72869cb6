"""Loading by a hub id, with the real `huggingface_hub` and a hub on loopback."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

import huggingface_hub
import pytest
from huggingface_hub import constants

import tokenry
from tokenry.errors import FileError
from tokenry.formats import load_spec
from tokenry.formats.finding import files as reading

SETTINGS = "tokenizer_config.json"
TEMPLATE = "additional_chat_templates/tool_use.jinja"
ROUTES = (
    r"/api/models/(?P<repo>\w+/[\w-]+)/tree/(?P<revision>[^/]+)(?P<tree>)",
    r"/api/models/(?P<repo>\w+/[\w-]+)(/revision/(?P<revision>[^/]+))?",
    r"/(?P<repo>\w+/[\w-]+)/resolve/(?P<revision>[^/]+)/(?P<name>.+)",
)


class Hub:
    """Answers as the hub does. Each of `faults` is part of a path, and a status to give once."""

    def __init__(self):
        self.commits, self.revisions, self.faults = {}, {}, []
        self.has_api = self.names_causes = True

    def push(self, repo, files, revision="main"):
        commit = hashlib.sha1(repr(files).encode()).hexdigest()
        self.commits[commit] = files
        self.revisions.setdefault(repo, {}).update({revision: commit, commit: commit})
        return commit

    def refusal(self, cause, headers=None):
        return 404, ({"X-Error-Code": cause, **(headers or {})} if self.names_causes else {}), b""

    def answer(self, path):
        for part, status in self.faults:
            if part in path:
                self.faults.remove((part, status))
                return status, {}, b""
        found = next(filter(None, (re.fullmatch(r, urlsplit(path).path) for r in ROUTES)), None)
        if not found or (path.startswith("/api") and not self.has_api):
            return 404, {}, b""
        asked = found.groupdict()
        if asked["repo"] not in self.revisions:
            return self.refusal("RepoNotFound")
        if not (commit := self.revisions[asked["repo"]].get(unquote(asked["revision"] or "main"))):
            return self.refusal("RevisionNotFound")
        files, headers = self.commits[commit], {"X-Repo-Commit": commit}
        if "name" not in asked:
            tree = [{"type": "file", "path": n, "size": len(d), "oid": n} for n, d in files.items()]
            body = tree if "tree" in asked else {"id": asked["repo"], "sha": commit}
            return 200, {}, json.dumps(body).encode()
        if (body := files.get(asked["name"])) is None:
            return self.refusal("EntryNotFound", headers)
        return 200, headers | {"ETag": hashlib.sha256(body).hexdigest()}, body


@pytest.fixture
def files(samples):
    return {
        "tokenizer.json": samples["tokenizer.json"],
        "vocab.json": samples["vocab.json"],
        SETTINGS: b'{"model_max_length": 77}',
        "config.json": b"{}",
        TEMPLATE: b"{{ tools }}",
        "model.safetensors": b"weights",
    }


@pytest.fixture(autouse=True)
def hub(server, samples, files, monkeypatch, tmp_path):
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)  # the client waits between tries
    monkeypatch.chdir(tmp_path)
    assert huggingface_hub.hf_hub_url("a/b", "c").startswith(server.url)
    assert huggingface_hub.HfApi().endpoint == server.url
    hub = Hub()
    hub.push("acme/new", files)
    hub.push("acme/old", {name: samples[name] for name in ("vocab.json", "merges.txt")})
    server.answer = hub.answer
    return hub


@pytest.fixture
def go_offline(monkeypatch):
    return lambda: monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


def limit(**options):
    return load_spec("acme/new", **options).config.model_max_length


def move_on(hub, files):
    hub.push("acme/new", files | {SETTINGS: b'{"model_max_length": 88}', "config.json": b"{ }"})


def test_only_the_needed_files_are_downloaded(server):
    config = load_spec("acme/new").config
    assert (config.model_max_length, config.chat_templates) == (77, {"tool_use": "{{ tools }}"})
    fetched = {Path(path).name for _, path in server.requests if "/resolve/" in path}
    assert fetched == {"tokenizer.json", SETTINGS, "config.json", "tool_use.jinja"}


@pytest.mark.parametrize("repository", ["acme/new", "acme/old"])
@pytest.mark.parametrize("lacks", ["has_api", "names_causes", None])
def test_a_fetched_tokenizer_needs_no_network(server, hub, repository, lacks):
    if lacks:
        setattr(hub, lacks, False)
    spec = load_spec(repository)
    server.requests.clear()
    assert load_spec(repository) == spec
    assert not server.requests


def test_a_fetched_tokenizer_loads_without_the_hubs_client(server):
    load_spec("acme/new")
    code = "import sys, tokenry; tokenry.load('acme/new'); print(*sys.modules)"
    variables = {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "HF_ENDPOINT": server.url}
    command = [sys.executable, "-c", code]
    modules = subprocess.check_output(command, env=os.environ | variables, text=True).split()
    assert not {"huggingface_hub.file_download", "huggingface_hub.errors", "ssl"} & set(modules)


@pytest.mark.parametrize("name", [SETTINGS, "tokenizer.json", TEMPLATE])
def test_a_bare_404_for_a_file_is_an_error_that_leaves_no_mark(hub, name):
    hub.faults = [(name, 404)]
    with pytest.raises(FileError, match=f"cannot fetch {name}.*status 404"):
        load_spec("acme/new")
    assert not list(Path(constants.HF_HUB_CACHE).glob("*/.no_exist"))
    assert limit() == 77


def test_a_bare_404_from_a_mirror_that_lists_nothing_is_not_remembered(hub):
    hub.has_api, hub.faults = False, [(SETTINGS, 404)]
    assert [limit(), limit()] == [None, 77]


@pytest.mark.parametrize("place", ["/tree/", SETTINGS, "tokenizer.json"])
@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_asked_again(hub, place, status):
    hub.faults = [(place, status)]
    assert limit() == 77
    assert not hub.faults


def test_a_bare_404_for_the_listing_loses_no_template(hub):
    hub.faults = [("/tree/", 404)]
    assert list(load_spec("acme/new").config.chat_templates) == ["tool_use"]


@pytest.mark.parametrize("repository", ["acme/new", "acme/old"])
def test_a_snapshot_loads_offline(go_offline, repository):
    folder = huggingface_hub.snapshot_download(repository)
    go_offline()
    assert load_spec(repository) == load_spec(repository, revision="main") == load_spec(folder)


def test_a_snapshot_that_lacks_a_needed_file_is_completed_or_refused(go_offline, monkeypatch):
    huggingface_hub.snapshot_download("acme/new", allow_patterns=["*.json"])
    go_offline()
    with pytest.raises(FileError, match=f"{TEMPLATE}.*HF_HUB_OFFLINE"):
        load_spec("acme/new")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    assert list(load_spec("acme/new").config.chat_templates) == ["tool_use"]


def test_files_that_were_fetched_one_by_one_load_offline_once_the_settings_are_there(server):
    huggingface_hub.hf_hub_download("acme/new", "tokenizer.json")
    server.down = True
    with pytest.raises(FileError, match=f"{SETTINGS}.*not cached"):
        load_spec("acme/new")
    server.down = False
    huggingface_hub.hf_hub_download("acme/new", SETTINGS)
    server.down, server.requests = True, []
    assert limit() == 77
    assert len(server.requests) == 1
    server.down = False
    assert list(load_spec("acme/new").config.chat_templates) == ["tool_use"]


def test_a_tokenizer_that_another_program_cached_stays_at_its_commit(hub, files):
    huggingface_hub.hf_hub_download("acme/new", "tokenizer.json")
    move_on(hub, files)
    assert limit() == 77


@pytest.mark.parametrize("other_fetches", ["config.json", "*"])
def test_a_fetched_tokenizer_stays_at_its_commit(hub, files, go_offline, other_fetches):
    assert limit() == 77
    move_on(hub, files)
    huggingface_hub.snapshot_download("acme/new", allow_patterns=other_fetches)
    assert limit() == 77
    go_offline()
    assert limit() == 77


@pytest.mark.parametrize("faults", [[], [("/api/", 503)]])
def test_asking_for_main_moves_on_for_good(hub, files, faults):
    assert limit() == 77
    move_on(hub, files)
    hub.faults = faults.copy()
    assert [limit(revision="main"), limit()] == [88, 88]


@pytest.mark.parametrize("repository", ["acme/new", "acme/old"])
def test_a_named_revision_falls_back_on_the_cache_at_once(server, repository):
    spec = load_spec(repository, revision="main")
    server.down, server.requests = True, []
    assert load_spec(repository, revision="main") == spec
    assert len(server.requests) == 1


def test_a_named_revision_falls_back_on_the_cache_while_the_hub_fails(server):
    assert limit() == 77
    server.answer = lambda path: (503, {}, b"")
    assert limit(revision="main") == 77


def test_a_revision_chooses_the_files_and_leaves_main_alone(server, hub, files):
    commit = hub.push("acme/new", files | {SETTINGS: b'{"max_len": 5}'}, "refs/pr/1")
    assert [limit(revision="refs/pr/1"), limit(), limit(revision=commit)] == [5, 77, 5]
    server.requests.clear()
    assert limit(revision=commit) == 5
    assert not server.requests


def test_the_hubs_own_tools_read_and_clear_the_cache(hub, files):
    load_spec("acme/new")
    report = huggingface_hub.scan_cache_dir(constants.HF_HUB_CACHE)
    assert not report.warnings
    report.delete_revisions(hub.revisions["acme/new"]["main"]).execute()
    move_on(hub, files)
    assert limit() == 88


def test_a_file_that_was_removed_from_the_cache_is_fetched_at_the_same_commit(hub, files):
    load_spec("acme/new")
    next(Path(constants.HF_HUB_CACHE).glob(f"*/snapshots/*/{SETTINGS}")).unlink()
    move_on(hub, files)
    assert limit() == 77


def test_a_cache_whose_content_was_deleted_is_filled_again():
    load_spec("acme/new")
    shutil.rmtree(next(Path(constants.HF_HUB_CACHE).glob("*/blobs")))
    assert limit() == 77


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [
        (404, "RepoNotFound", "no such repository"),
        (404, "RevisionNotFound", "no such revision"),
        (403, "GatedRepo", "gated"),
        (404, "EntryNotFound", "no hub repository with a tokenizer"),
        (404, "", "no hub repository with a tokenizer"),
        (503, "", "status 503"),
    ],
)
def test_a_refusal_is_explained(server, status, code, cause):
    server.answer = lambda path: (status, {"X-Error-Code": code}, b"")
    with pytest.raises(FileError, match=f"acme/other.*{cause}"):
        load_spec("acme/other")


def test_being_offline_is_reported(server, go_offline):
    server.down = True
    with pytest.raises(FileError, match=r"not cached.*connection"):
        load_spec("acme/new")
    go_offline()
    with pytest.raises(FileError, match=r"not cached.*HF_HUB_OFFLINE"):
        load_spec("acme/new")


def test_a_file_past_the_limit_is_not_downloaded(server, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_SIZE", 100)
    with pytest.raises(FileError, match="past the limit"):
        load_spec("acme/new")
    assert not any(path.endswith("tokenizer.json") for _, path in server.requests)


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


def test_the_cache_of_compiled_tables_follows_the_pin(hub, files, server):
    def loaded(**options):
        return tokenry.load("acme/new", **options).spec.config.model_max_length

    assert loaded() == 77
    move_on(hub, files)
    server.requests.clear()
    assert (loaded(), server.requests) == (77, [])
    assert (loaded(revision="main"), loaded()) == (88, 88)
    hub.push("acme/new", files)
    assert (loaded(revision="main"), loaded()) == (77, 77)
    shutil.rmtree(constants.HF_HUB_CACHE)
    move_on(hub, files)
    assert loaded() == 88


@pytest.mark.parametrize("has_api", [True, False])
def test_each_subfolder_has_its_own_tokenizer_also_offline(hub, files, go_offline, has_api):
    def inside(folder, limit):
        own = files | {SETTINGS: b'{"model_max_length": %d}' % limit}
        return {f"{folder}/{name}": data for name, data in own.items()}

    def limits():
        return [limit(subfolder=name) for name in ("one", "a/two/", None)]

    hub.has_api = has_api
    hub.push("acme/new", files | inside("one", 1) | inside("a/two", 2))
    assert limits() == [1, 2, 77]
    go_offline()
    assert limits() == [1, 2, 77]


def test_a_subfolder_has_its_own_templates(hub, files):
    hub.push("acme/new", {f"one/{name}": data for name, data in files.items()})
    assert list(load_spec("acme/new", subfolder="one").config.chat_templates) == ["tool_use"]
    with pytest.raises(FileError, match=r"with a tokenizer in 'two'.*subfolder"):
        load_spec("acme/new", subfolder="two")


def test_an_old_name_goes_to_its_owner(hub, files):
    hub.push("albert/albert-base-v2", files)
    assert load_spec("albert-base-v2").config.model_max_length == 77


@pytest.mark.parametrize("name", ["model", "gpt2-tuned", "./gpt2", Path("gpt2"), "gpt-4o-tuned"])
def test_a_mistyped_path_downloads_nothing(server, name):
    asked = []
    server.answer = asked.append
    with pytest.raises(FileError, match="no such file or folder"):
        load_spec(name)
    assert asked == []
