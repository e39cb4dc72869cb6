"""The command as a process: `tokenry`, or `python -m tokenry`."""

import gc
import os
import signal
import sys
from types import FrameType

PATIENCE = 0.25  # seconds for which a step of stopping may wait, after Ctrl-C
_WAITERS = ("threading", "tokenry.cli.failures")  # for a thread, and for the output's reader


def run() -> None:
    # Commands make millions of tuples and few cycles, so they are seldom worth searching.
    gc.set_threshold(100_000)
    if heeds := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # while there is nothing to clear away
    from tokenry.cli import main
    from tokenry.cli.failures import INTERRUPTED

    try:
        if heeds:
            signal.signal(signal.SIGINT, _interrupt)
        main(prog_name="tokenry")
    finally:
        if heeds:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        if signal.getsignal(signal.SIGALRM) is _hurry:
            os._exit(INTERRUPTED)  # an ordinary exit would wait for every thread
        gc.freeze()  # which spares the search at the exit


def _interrupt(*_: object) -> None:
    """A thread may be stuck on a silent pipe, so each wait on the way out is interrupted too."""
    sys.unraisablehook = lambda _: None  # such as of a generator that is being closed
    signal.signal(signal.SIGALRM, _hurry)
    signal.setitimer(signal.ITIMER_REAL, PATIENCE, PATIENCE)
    raise KeyboardInterrupt


def _hurry(_: int, frame: FrameType | None) -> None:
    if frame and frame.f_globals.get("__name__") in _WAITERS:
        raise KeyboardInterrupt


if __name__ == "__main__":
    run()
