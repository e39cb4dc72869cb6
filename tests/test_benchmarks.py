"""The benchmarks' harness runs a cell, and tells a right output from a wrong one."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tokenry
from benchmarks.case import WARM_UP, Case
from benchmarks.cells import selected
from benchmarks.jobs import core
from benchmarks.measure import Contest, Result, measure

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif(sys.platform != "linux", reason="the harness needs Linux"),
]

ROOT = Path(__file__).parents[1]
CELL = ["core", "bulk", "gpt2", "1-cores"]


@pytest.fixture
def bench(real, tmp_path):
    """Run one cell on a tiny corpus, and return the exit status and the saved results."""
    real("gpt2")
    (tmp_path / "corpora").mkdir()
    (tmp_path / "corpora" / "english.txt").write_text("\n<|endoftext|>\n".join(WARM_UP), "utf-8")

    def bench(*options):
        saved = tmp_path / "results.json"
        command = [sys.executable, "-m", "benchmarks", "--only", *CELL, "--runs", "1"]
        done = subprocess.run([*command, "--data", tmp_path, "--json", saved, *options], cwd=ROOT)
        [cell] = json.loads(saved.read_text())["cells"]
        return done.returncode, cell

    return bench


def test_a_cell_gives_a_ratio_to_a_peer(bench):
    status, cell = bench("--peers", "tokenizers", "tiktoken")  # tiktoken reads no tokenizer.json
    [peer] = cell["peers"]
    assert (status, peer["name"], peer["wrong"], cell["ours"]["wrong"]) == (0, "tokenizers", 0, 0)
    assert cell["ratio"] == peer["seconds"][0] / cell["ours"]["seconds"][0]


def test_a_tree_that_gives_wrong_ids_fails(bench, tmp_path):
    package = shutil.copytree(Path(tokenry.__file__).parent, tmp_path / "src" / "tokenry")
    with open(package / "__init__.py", "a") as file:
        file.write("\nfrom tokenry import Tokenizer\n")
        file.write("Tokenizer.encode_batch = lambda self, texts, **_: [[0]] * len(texts)\n")
    status, cell = bench("--trees", ROOT, tmp_path)
    assert (status, cell["ratio"], cell["ours"]["wrong"]) == (1, None, 1)
    assert cell["peers"][0]["wrong"] == 0


def test_a_check_that_cannot_fail_is_an_error(real, tmp_path, monkeypatch):
    real("gpt2")
    [cell] = selected(CELL, [], [])
    lenient = cell.job._replace(check=lambda case, output: [True])
    monkeypatch.setattr(core, "JOBS", {cell.number: lenient})
    case = Case(cell, WARM_UP, list, tmp_path)
    contest = measure(case, Result("tokenry", "tokenry"), [], runs=1, patient=False)
    assert "spoiled" in contest.ours.error


def test_a_peer_that_is_too_often_wrong_is_not_counted():
    ours, right = (
        Result("ours", "", seconds=[1, 9, 2]),
        Result("right", "", seconds=[6], wrong=0.01),
    )
    wrong = Result("wrong", "", seconds=[1], wrong=0.03)
    assert Contest("", 1, ours, [wrong, right]).ratio == 3


def test_inputs_and_cores_are_axes():
    cells = selected(["core", "bulk", "gpt2"], ["emoji", "code"], [4])
    assert list(map(str, cells)) == ["bulk gpt2 english emoji 4-cores", "bulk gpt2 code 4-cores"]
