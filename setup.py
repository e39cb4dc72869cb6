"""Compile every module that imports `cython`; the rest of the build is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
SANITIZE = bool(os.environ.get("TOKENRY_SANITIZE"))  # set by `make sanitize`
BUILD = "build/sanitize" if SANITIZE else "build"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": SANITIZE,
    "cdivision": True,
    "initializedcheck": SANITIZE,
    "auto_pickle": False,
    "show_performance_hints": not SANITIZE,
}
# Fused multiply-adds would round Unigram scores differently from the references.
FLAGS = ["-ffp-contract=off", "-fno-strict-aliasing", "-fwrapv"]
if SANITIZE:
    FLAGS += ["-O1", "-g1", "-UNDEBUG", "-fsanitize=address", "-fno-omit-frame-pointer"]
else:
    FLAGS += ["-O3", "-g0"]
# Only Linux hands out huge pages on request.
MACROS = [] if sys.platform == "linux" else [("MADV_HUGEPAGE", "MADV_NORMAL")]

extensions = [
    Extension(
        ".".join(path.relative_to(SOURCE).with_suffix("").parts),
        [path.as_posix()],
        extra_compile_args=FLAGS,
        define_macros=MACROS,
    )
    for path in sorted(SOURCE.rglob("*.py"))
    if "import cython" in path.read_text(encoding="utf-8").splitlines()
]

if __name__ == "__main__":  # Cython's worker processes may import this file
    setup(
        ext_modules=cythonize(
            extensions,
            build_dir=BUILD,
            include_path=[str(SOURCE)],
            compiler_directives=DIRECTIVES,
            nthreads=os.cpu_count(),
        ),
        options={"build": {"build_base": BUILD, "parallel": os.cpu_count()}},
    )
