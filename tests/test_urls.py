"""What is shown of a URL holds no secret, and still says which file it is."""

import os
from pathlib import Path

import pytest

from tokenry.urls import Url, location, public, without_secrets


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://name:secret@host:80/a.jsonl?signature=secret", "http://host:80/a.jsonl"),
        ("https://secret@host/a?secret#secret", "https://host/a"),
        ("https://host?user=a@secret", "https://host"),
        ("ftp://name:se/c@ret@host/a", "ftp://host/a"),
        ("ftp://me@example.org:secret@host/a", "ftp://host/a"),
        ("s3://key:se/cr+et@bucket/a", "s3://bucket/a"),
        ("az://container/a?sv=1&sig=secret", "az://container/a"),
        ("zip://a.txt::https://name:secret@host/a.zip?k=secret", "zip://a.txt::https://host/a.zip"),
    ],
)
def test_credentials_and_queries_are_left_out(url, shown):
    assert public(url) == shown
    for spelling in url, str(Path(url)):
        assert without_secrets(f"at {spelling!r}: no") == f"at {shown!r}: no"
    assert shown in repr(Url(url))


@pytest.mark.parametrize(
    "name",
    [
        "a@b?c=d",
        "hf://datasets/owner/name@main/a.jsonl",
        "s3://bucket/part-??.jsonl",
        "http://host:80/a@b",
        "http://[::1]:80/a@b",
    ],
)
def test_other_names_are_kept(name):
    assert public(name) == without_secrets(name) == location(Path(name)) == name


def test_credentials_are_left_out_where_a_store_quotes_them_without_the_scheme():
    url = "s3://key:secret@bucket/a"
    assert without_secrets("no bucket 'key:secret@bucket'", url) == "no bucket 'bucket'"


def test_a_url_keeps_its_slashes():
    assert os.fspath(Url("https://host/a//b?c=//")) == "https://host/a//b?c=//"
