"""The viewer, as the command starts it."""

import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def address(real):
    """Of a viewer of gpt2 and bert."""
    names = ["-t", real("gpt2"), "-t", real("bert")]
    command = [sys.executable, "-m", "tokenry", "serve", "--port", "0", *names]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.terminate()
