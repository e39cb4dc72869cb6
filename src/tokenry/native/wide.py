"""Chooses the AVX2 build of the modules that use vectors, if the processor has AVX2.

`setup.py` puts that build in a folder `avx2` of the module's package. With TOKENRY_AVX2=0 the
ordinary build is used, which is how the tests reach it.
"""

import os

import cython
from cython.cimports.tokenry.native.platform import has_avx2


@cython.ccall
def prefer_wide(path: list[str]) -> None:
    """Have a package, whose `__path__` this is, look among its AVX2 modules first."""
    if has_avx2() and os.environ.get("TOKENRY_AVX2") != "0":
        path.insert(0, os.path.join(path[0], "avx2"))
