"""Runs one target, and keeps an input for each distinct fault."""

import argparse
import os
import pkgutil
import signal
import sys
import time
import traceback
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import NoReturn

import atheris

from tokenry.errors import TokenryError
from tools.fuzz import targets

HANG_SECONDS = 20  # of processor time, in code that coverage slows severalfold


class Hang(BaseException):
    """Not an `Exception`, so that no parser can take it for bad input."""


def hang(*_: object) -> NoReturn:
    raise Hang


def attempt(target: ModuleType, data: bytes) -> BaseException | None:
    """The fault that an input shows, if any."""
    with TemporaryDirectory() as folder:
        try:
            signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
            target.run(data, Path(folder))
        except TokenryError:
            pass
        except (Exception, Hang) as fault:
            return fault
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def fuzz(target: ModuleType, output: Path, seconds: float, flags: list[str]) -> None:
    """Go on after a fault in Python. libFuzzer itself stops at a crash, and keeps its input."""
    corpus, words = output / "corpus", output / "words"
    corpus.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        for seed in target.seeds(Path(folder)):
            (corpus / sha256(seed).hexdigest()[:16]).write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in getattr(target, "WORDS", ()))
    words.write_text("".join(f'"{word}"\n' for word in escaped))
    faults: dict[str, int] = {}  # the size of the shortest input for each
    deadline, count = time.process_time() + seconds, 0

    def test(data: bytes) -> None:
        nonlocal count
        count += 1
        if fault := attempt(target, data):
            frame = traceback.extract_tb(fault.__traceback__)[-1]
            name = f"fault-{type(fault).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            if name not in faults:
                print(
                    f"FAULT {output / name}\n",
                    *traceback.format_exception(fault, limit=-4),
                    flush=True,
                )
            if len(data) < faults.get(name, len(data) + 1):
                faults[name] = (output / name).write_bytes(data)
        if time.process_time() > deadline:
            print(f"{count} inputs, {len(faults)} faults", flush=True)
            os._exit(bool(faults))

    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        if seed % 2 and hasattr(target, "mutate"):
            return target.mutate(data, Random(seed))[:max_size]
        return atheris.Mutate(data, max_size)

    defaults = [f"-dict={words}"] * bool(words.stat().st_size)
    defaults += [f"-artifact_prefix={output}/", "-verbosity=0", "-max_len=16384"]
    defaults += ["-timeout=180", "-report_slow_units=180"]  # by the clock, for compiled loops
    atheris.Setup([sys.argv[0], *defaults, *flags, str(corpus)], test, custom_mutator=mutate)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser("tools.fuzz", epilog="Other flags go to libFuzzer.")
    parser.add_argument("target", choices=[m.name for m in pkgutil.iter_modules(targets.__path__)])
    parser.add_argument("--seconds", type=float, default=60, help="of processor time")
    parser.add_argument("--output", type=Path, default=Path("build/fuzz"))
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run this one input")
    options, flags = parser.parse_known_args()
    name = f"{targets.__name__}.{options.target}"
    signal.signal(signal.SIGPROF, hang)
    if not options.replay:
        with atheris.instrument_imports(include=["tokenry"]):  # some imports come during a run
            fuzz(import_module(name), options.output / options.target, options.seconds, flags)
    elif fault := attempt(import_module(name), options.replay.read_bytes()):
        raise fault


if __name__ == "__main__":
    main()
