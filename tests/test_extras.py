"""A missing optional package gives a command that installs it."""

import tomllib
from pathlib import Path

from tokenry import extras

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"


def test_advice_names_the_packages_of_each_extra():
    project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
    assert project["optional-dependencies"] == extras.EXTRAS
