"""Find the Python that has `tokenizers` 1.x, which cannot share an environment with 0.23."""

import os
from pathlib import Path

from benchmarks.fetch import UnavailableError


def tokenizers1() -> Path:
    """Return $TOKENRY_TOKENIZERS1, or the interpreter that the Makefile sets up."""
    default = Path(__file__).parents[1] / ".venv-tokenizers1" / "bin" / "python"
    python = Path(os.environ.get("TOKENRY_TOKENIZERS1") or default)
    if not python.exists():
        raise UnavailableError(
            f"no {python}: run `make test`, or set TOKENRY_TOKENIZERS1 to a Python "
            "with tokenizers 1.x"
        )
    return python
