"""The table of formats names every format's folder, and a load imports only the one it needs."""

import subprocess
import sys
from pathlib import Path

import pytest

from tokenry import formats
from tokenry.formats.table import FORMATS

FOLDERS = {format.folder for format in FORMATS}


def test_the_table_and_the_folders_agree():
    root = Path(formats.__file__).parent
    assert {path.parent.name for path in root.glob("*/reading.py")} - {"settings"} == FOLDERS
    written = {format.folder for format in FORMATS if format.saved_as}
    assert {path.parent.name for path in root.glob("*/writing.py")} == written


@pytest.mark.parametrize(
    ("name", "needed"),
    [
        ("tokenizer.json", {"tokenizer_json"}),
        ("tekken.json", {"tekken", "ranks"}),
        ("ranks.tiktoken", {"ranks"}),
        ("model.gguf", {"gguf"}),
        ("spiece.model", {"sentencepiece"}),
        ("vocab.json", {"vocab_json"}),
        ("vocab.txt", {"vocab_txt"}),
    ],
)
def test_a_load_imports_no_other_format_and_no_writer(folder, name, needed):
    pattern = "r50k_base" if name == "ranks.tiktoken" else None
    path = str(folder(name, "merges.txt"))
    code = f"import sys, tokenry; tokenry.load({path!r}, pattern={pattern!r}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = [module.split(".") for module in modules if module.startswith("tokenry.formats.")]
    assert {parts[2] for parts in ours} & FOLDERS == needed
    assert not [parts for parts in ours if parts[-1] == "writing"]
