"""MkDocs' hooks, which add to docs/ the README as the front page, and the API reference."""

import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
# The files outside docs/ that the pages link to.
OUTSIDE = [
    "CHANGELOG.md",
    "LICENSE",
    "NOTICE",
    "examples/fine_tune.py",
    "examples/eliza.py",
    "examples/transformers_models.py",
]
# From a prompt to the next blank line, as doctest reads it.
EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)


class FencedExamples(griffe.Extension):
    """Marks the examples in docstrings as code, which Markdown would take for quotations."""

    def on_instance(self, *, obj: griffe.Object, **_) -> None:
        if obj.docstring:
            obj.docstring.value = EXAMPLE.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)


def api_reference() -> str:
    """Return a page with an entry for each name that `tokenry` exports."""
    package = griffe.load("tokenry", search_paths=[ROOT / "src"], allow_inspection=False)
    names = [
        name
        for name, member in package.members.items()
        if member.is_alias and member.target_path.startswith("tokenry.") and not member.is_module
    ]
    options = "    options: {show_root_heading: true, show_root_toc_entry: true}"
    entries = [f"::: tokenry.{name}\n{options}" for name in sorted(names, key=str.casefold)]
    return "\n\n".join(["# API reference", *entries])


def on_files(files, config):
    files.append(File.generated(config, "index.md", abs_src_path=str(ROOT / "README.md")))
    files.append(File.generated(config, "api.md", content=api_reference()))
    for name in OUTSIDE:
        files.append(File.generated(config, name, abs_src_path=str(ROOT / name)))
    return files


def on_page_markdown(markdown, **_):
    """Point links at the manual's one folder, which holds both docs/ and the files above it."""
    return re.sub(r"\]\((docs/|\.\./)", "](", markdown).replace("](README.md", "](index.md")
