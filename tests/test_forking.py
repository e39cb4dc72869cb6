"""A process that forks while another thread makes its first call has a child that works."""

import subprocess
import sys

import pytest

# The thread stops inside its first import, and goes on only when the main thread starts to fork.
PROGRAM = """
import os, signal, sys, threading, tokenry

tok = tokenry.load(sys.argv[1])
importing, forking = threading.Event(), threading.Event()

def call():
    return {call}

def stall(event, arguments):
    if event == "exec" and threading.current_thread().name == "first":
        importing.set()
        forking.wait()

sys.addaudithook(stall)
os.register_at_fork(before=forking.set)
threading.Thread(target=call, name="first").start()
assert importing.wait(60)
if not os.fork():
    signal.alarm(30)
    os._exit(not call())
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.parametrize(
    "call",
    [
        "tokenry.words('a b')",
        "tok.chunks('a b')",
        "tok.encode_batch(['a b']).ids.size",
        "tok.sample('a b')",
        "tok.encode_chat([{'role': 'user', 'content': 'a'}], chat_template='{{ 1 }}')",
    ],
)
def test_a_fork_during_a_first_call(real, call):
    subprocess.run([sys.executable, "-c", PROGRAM.format(call=call), real("gpt2")], check=True)
