"""Print Tokenry's dependencies, one on each line, for pip to install them without Tokenry."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
print(*project["dependencies"], sep="\n")
