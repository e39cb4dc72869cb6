#!/usr/bin/env bash
# Builds Tokenry for 64-bit Windows, and runs pytest on that build under Wine, with these arguments.
# It needs x86-64 Linux, micromamba, and Debian's packages wine and gcc-mingw-w64-x86-64. Windows'
# Python comes from conda-forge, and is unpacked in build/windows, as is everything else.
set -euo pipefail
cd "$(dirname "$0")/.."
windows=$PWD/build/windows
root=$windows/python
export WINEPREFIX=$windows/wine WINEDEBUG=-all WINEDLLOVERRIDES=ucrtbase=n,b

if [ ! -e "$windows/ready" ]; then
  mkdir -p "$windows"
  micromamba create --quiet --yes --prefix "$root" --platform win-64 --channel conda-forge python=3.11
  wine winecfg -v win10
  "$PYTHON" -m pip install --quiet --target "$root/Lib/site-packages" --python-version 3.11 \
    --only-binary :all: --platform win_amd64 --group windows --requirement <("$PYTHON" -m tools.dependencies)
  echo "Z:$windows/lib" > "$root/Lib/site-packages/tokenry.pth"
  # Descriptors and memory must come from the C library that Python uses, which is not MinGW's usual.
  x86_64-w64-mingw32-gcc -dumpspecs | sed s/-lmsvcrt/-lucrt/ > "$windows/specs"
  # The references are in Rust, which takes random bytes from a library that Wine 8 lacks.
  echo "EXPORTS ProcessPrng = advapi32.SystemFunction036" > "$windows/random.def"
  x86_64-w64-mingw32-gcc -shared "$windows/random.def" -o "$root/bcryptprimitives.dll"
  touch "$windows/ready"
fi

# GCC cannot align Windows' stack for AVX2, so the assembler is told not to rely on that.
CC="x86_64-w64-mingw32-gcc" SETUPTOOLS_EXT_SUFFIX=.pyd \
  CFLAGS="-I$root/include -DMS_WIN64 -D_UCRT -DNDEBUG -Wa,-muse-unaligned-vector-move" \
  LDSHARED="x86_64-w64-mingw32-gcc -shared -static-libgcc -specs=$windows/specs $root/python311.dll" \
  "$PYTHON" setup.py --quiet build --build-lib "$windows/lib" --build-temp "$windows/objects"

# The tests find the tokenizers that `make fetch` has left. Under Wine 8, Python cannot start with a
# Linux file as a standard stream, so it gets pipes.
TOKENRY_TEST_CACHE=Z:$("$PYTHON" -c 'from tests.fixtures.fetch import CACHE; print(CACHE)')
export TOKENRY_TEST_CACHE WINEPATH="Z:$root/Library/bin"
export HF_HUB_DISABLE_SYMLINKS=1  # Wine 8 only pretends to make them
unset PYTHONPATH TOKENRY_TOKENIZERS1  # these lead to builds for Linux
unset HF_HUB_ETAG_TIMEOUT  # a long one overflows on Windows
: | wine "$root/python.exe" -m pytest "$@" 2>&1 | cat
