"""The modules that use vectors are built twice on x86-64. Both builds give the same ids."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHOW = "import tokenry.engine.runtime.worker as worker; print(worker.__file__)"
NARROW = {"TOKENRY_AVX2": "0"}


def python(*arguments, **variables):
    command, environment = [sys.executable, *arguments], os.environ | variables
    return subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.unsanitized
def test_the_widest_build_that_the_processor_runs_is_chosen():
    has_avx2 = {"avx2", "bmi2"} <= {*Path("/proc/cpuinfo").read_text().split()}
    for variables, is_wide in ({"TOKENRY_AVX2": ""}, has_avx2), (NARROW, False):
        assert (
            Path(python("-c", SHOW, **variables).stdout).parent.name == ("runtime", "avx2")[is_wide]
        )


@pytest.mark.unsanitized
def test_the_narrow_build_passes_the_encoders_tests():
    tests = "tests/engine/test_encoder.py", "tests/engine/test_cuts.py"
    done = python("-m", "pytest", "-qx", *tests, TOKENRY_SEEDS="1000 1060", **NARROW)
    assert done.returncode == 0, done.stdout[-3000:]
