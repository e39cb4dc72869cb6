"""vLLM's server gives the same answers with our flag as without. `make test-vllm` runs this.

`vllm launch render` is the part of `vllm serve` that needs no weights.
"""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = "Hello<|im_end|> café 🙂 人人生而自由"
CHAT = [{"role": "user", "content": TEXT}]
# A path, what is posted to it, and the key of the answer that is compared.
REQUESTS = [
    ("/tokenize", {"prompt": TEXT}, "tokens"),
    ("/tokenize", {"messages": CHAT, "return_token_strs": True}, "token_strs"),
    ("/detokenize", {"tokens": list(range(0, 49000, 97))}, "prompt"),
    ("/v1/chat/completions/render", {"messages": CHAT}, "token_ids"),
    ("/v1/chat/completions/render", {"messages": CHAT, "truncate_prompt_tokens": 9}, "token_ids"),
    ("/v1/chat/completions/render", {"messages": CHAT * 1000}, "error"),
]
# PyPI's vLLM is built for GPUs, and must be told that there are none.
VARIABLES = {"VLLM_TARGET_DEVICE": "cpu", "CUDA_VISIBLE_DEVICES": "", "VLLM_NO_USAGE_STATS": "1"}
SECONDS_TO_START = 300


@contextmanager
def client_of_server(socket, *flags):
    command = [Path(sys.executable).with_name("vllm"), "launch", "render", MODEL, "--uds", socket]
    transport = httpx.HTTPTransport(uds=str(socket))
    with (
        subprocess.Popen([*command, *flags], env=os.environ | VARIABLES) as server,
        httpx.Client(base_url="http://localhost", transport=transport, timeout=60) as client,
    ):
        try:
            wait_for(server, client)
            yield client
        finally:
            server.terminate()


def wait_for(server, client):
    deadline = time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            client.get("/health").raise_for_status()
            return
        time.sleep(0.2)
    raise AssertionError("the server did not start")


def answers(socket, *flags):
    with client_of_server(socket, *flags) as client:
        return [client.post(path, json=body).json()[key] for path, body, key in REQUESTS]


def test_one_flag_is_enough_and_changes_no_answer(tmp_path):
    assert answers(tmp_path / "a", "--tokenizer-mode", "tokenry") == answers(tmp_path / "b")
