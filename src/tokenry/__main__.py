"""The command as a process: `tokenry`, or `python -m tokenry`."""

import gc
import os
import signal
import sys

PATIENCE = 0.4  # seconds for which a step of stopping may wait, after Ctrl-C


def run() -> None:
    # Commands make millions of tuples and few cycles, so they are seldom worth searching.
    gc.set_threshold(1_000_000)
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
        if signal.getsignal(signal.SIGALRM) is signal.default_int_handler:
            os._exit(INTERRUPTED)  # an ordinary exit would wait for every thread
        gc.freeze()  # which spares the search at the exit


def _interrupt(*_: object) -> None:
    """A thread may be stuck on a silent pipe, so each wait on the way out is interrupted too."""
    sys.unraisablehook = lambda _: None  # such as of a generator that is being closed
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, PATIENCE, PATIENCE / 2)
    raise KeyboardInterrupt


if __name__ == "__main__":
    run()
