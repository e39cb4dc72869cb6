import json
import mimetypes
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import tokenry
from tokenry.viewer.app import MAX_BODY, create_app, serve
from tokenry.viewer.views import PageText, Views


@pytest.fixture
def send(address):
    def send(body, path="/api/tokens", **headers):
        with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
            connection.request("POST", path, body, {"Content-Type": "application/json"} | headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    return send


def test_it_listens_on_this_machine_and_checks_the_host(address, send):
    assert urlsplit(address).hostname == "127.0.0.1"
    assert send('{"text": ""}', Host="localhost")[0] == 200
    assert send('{"text": ""}', Host="other.invalid")[0] == 400


def test_scripts_keep_their_type_whatever_the_system_calls_them():
    mimetypes.add_type("text/plain", ".js")
    create_app({"tiny": tokenry.train(["ab ab"], merges=1)})
    assert mimetypes.guess_type("main.js")[0] == "text/javascript"


def test_a_request_cannot_name_a_tokenizer(send):
    status, message = send('{"text": "a", "tokenizer": "other.json"}')
    assert (status, "unknown field `tokenizer`" in message) == (400, True)


def test_a_large_body_is_refused_with_the_limit(send):
    body = json.dumps({"text": "a" * MAX_BODY}).encode()
    for status, message in (send(body), send(iter([body]))):  # with a length, and in chunks
        assert (status, f"{MAX_BODY:,} bytes" in message) == (413, True)


@pytest.mark.parametrize("body", [b"", b"[]", b'{"text": 1}', b'{"text": "\xff"}'])
def test_a_broken_body_is_refused(send, body):
    assert send(body)[0] == 400


def test_only_json_and_known_views_are_served(send):
    assert send('{"text": ""}', **{"Content-Type": "text/plain"})[0] == 415
    assert send('{"text": ""}', "/api/other")[0] == 404


def test_cells_are_whole_graphemes_with_the_tokens_that_cover_them(send):
    gpt2, bert = json.loads(send(json.dumps({"text": "Hi மி", "template": True}))[1])
    assert "".join(gpt2["cells"]) == "Hi மி"
    assert (gpt2["cells"][-1], gpt2["stop"][-1]) == ("மி", len(gpt2["ids"]))
    # [CLS] hi ம ##ி [SEP], and no token for the space
    assert (bert["cells"], bert["first"], bert["stop"]) == (["Hi", " ", "மி"], [1, 2, 2], [2, 2, 4])


def test_merges_show_the_template_around_the_pieces(real):
    views = Views(tokenry.load(real("roberta")))
    templated, bare = (views.merges(PageText("Hello", template)) for template in (True, False))
    assert (templated["before"], templated["after"], templated["count"]) == ([0], [2], 3)
    assert (bare["before"], bare["after"], bare["count"]) == ([], [], 1)


def test_an_unknown_token_that_also_ends_every_text_is_not_marked(real):
    assert Views(tokenry.load(real("clip"))).tokens(PageText("Hello"))["unknowns"] == 0


def test_ctrl_c_does_not_wait_for_a_page_that_is_not_reading(real):
    script = (
        "import signal, sys; from tokenry.viewer.app import serve;"
        "signal.signal(signal.SIGINT, signal.default_int_handler); serve(sys.argv[1], 0)"
    )
    command = [sys.executable, "-u", "-c", script, real("gpt2")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with closing(HTTPConnection(urlsplit(server.stdout.readline()).netloc)) as page:
                body = json.dumps({"text": "1," * 500_000})
                page.request("POST", "/api/tokens", body, {"Content-Type": "application/json"})
                with page.getresponse():
                    server.send_signal(signal.SIGINT)
                    assert server.wait(60) == -signal.SIGINT
        finally:
            server.kill()


def test_a_port_in_use_is_named(address, real):
    port = urlsplit(address).port
    with pytest.raises(tokenry.FileError, match=f"port {port}.*another port"):
        serve(real("bert"), port)
