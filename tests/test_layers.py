"""Other packages enter the engine only through its front door.

import-linter holds that for imports. It cannot see a cimport, or an attribute.
"""

import ast
import re
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src" / "tokenry"
CIMPORT = re.compile(
    r"^\s*(?:from|cimport|import) (?:cython\.cimports\.)?tokenry\.(engine\S*)", re.M
)


def outside_engine(pattern):
    paths = [path for path in SOURCE.rglob(pattern) if SOURCE / "engine" not in path.parents]
    return {path.relative_to(SOURCE).as_posix(): path.read_text("utf-8") for path in paths}


def test_only_the_engines_own_module_is_cimported():
    files = outside_engine("*.py") | outside_engine("*.pxd")
    found = {(name, module) for name, text in files.items() for module in CIMPORT.findall(text)}
    assert ("training/counting/counter.py", "engine.engine") in found
    assert {(name, module) for name, module in found if module != "engine.engine"} == set()


def test_nothing_reaches_into_a_tokenizer_for_its_engine():
    """An object may keep an engine that it was given, as `self._engine`."""
    reaching = [
        f"{name}:{node.lineno}"
        for name, text in outside_engine("*.py").items()
        if "._en" in text
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Attribute)
        and node.attr in ("_engine", "_encoder")
        and ast.unparse(node.value) != "self"
    ]
    assert reaching == []
