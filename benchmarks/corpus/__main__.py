"""Build the corpora that are missing from the cache: `python -m benchmarks.corpus`.

It needs `apt-get` and `dpkg-deb` with Debian 12's package lists, and installs nothing.
"""

import lzma
import random
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import HALVES, ROOT, folder_of
from benchmarks.corpus.sources import RECIPES, Recipe, Source
from tests.fixtures.corpora import SEPARATOR

SEED = 0
HALF_MEGABYTES = 32


def download(package: str, folder: Path) -> Path:
    """Return the package's file, which is downloaded unless the folder has it."""
    pattern = f"{package}_*.deb"
    if not any(folder.glob(pattern)):
        command = ["apt-get", "download", package]
        apt = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if apt.returncode:
            sys.exit(f"Cannot download {package}; try `apt-get update`. {apt.stderr.strip()}")
    return next(folder.glob(pattern))


def files_in(package: Path, paths: str) -> Iterator[bytes]:
    """Yield each file whose path matches, and keep the copyright file under the package's name."""
    command = ["dpkg-deb", "--fsys-tarfile", package]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as dpkg,
        tarfile.open(fileobj=dpkg.stdout, mode="r|") as archive,
    ):
        for member in filter(tarfile.TarInfo.isfile, archive):
            if re.fullmatch(r"\./usr/share/doc/[^/]+/copyright", member.name):
                (ROOT / "copyright" / package.stem).write_bytes(archive.extractfile(member).read())
            elif member.size and re.search(paths, member.name):
                yield archive.extractfile(member).read()


def new_paragraphs(source: Source, letters: str, seen: set[str], folder: Path) -> Iterator[str]:
    """Yield the paragraphs that have the corpus's letters and are not in `seen`, and add them."""
    for content in files_in(download(source.package, folder), source.paths):
        for paragraph in source.read(content):
            if paragraph not in seen and re.search(letters, paragraph):
                seen.add(paragraph)
                yield paragraph


def as_documents(paragraphs: Iterable[str], recipe: Recipe) -> Iterator[str]:
    """Join neighbouring paragraphs into documents."""
    document, size = [], 0
    for paragraph in paragraphs:
        document.append(paragraph)
        size += len(paragraph.encode())
        if size > recipe.document_bytes:
            yield recipe.separator.join(document)
            document, size = [], 0


def sample(documents: Iterable[str], megabytes: float) -> list[str]:
    """Shuffle the documents, and return as many as fit."""
    shuffled, kept, room = list(documents), [], megabytes * 1e6
    random.Random(SEED).shuffle(shuffled)
    for document in shuffled:
        room -= len(document.encode())
        if room < 0:
            break
        kept.append(document)
    return kept


def path_of(name: str, half: str) -> Path:
    return folder_of(half) / "corpora" / f"{name}.txt.xz"


def build(name: str, folder: Path) -> None:
    """Write both halves of a corpus, with `folder` for the downloads."""
    recipe, documents, seen = RECIPES[name], [], set()
    for source in recipe.sources:
        paragraphs = new_paragraphs(source, recipe.letters, seen, folder)
        taken = sample(as_documents(paragraphs, recipe), source.megabytes)
        if not taken:
            sys.exit(f"{source.package} has no text in files that match {source.paths}")
        print(f"{name}: {len(taken)} documents of {source.package}", flush=True)
        documents += taken
    documents = sample(documents, len(HALVES) * HALF_MEGABYTES)
    for first, half in enumerate(HALVES):
        text = SEPARATOR.join(documents[first :: len(HALVES)])
        draft = folder / "draft.xz"
        draft.write_bytes(lzma.compress(text.encode(), preset=1))
        path_of(name, half).parent.mkdir(parents=True, exist_ok=True)
        draft.replace(path_of(name, half))


def main() -> None:
    (ROOT / "copyright").mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=ROOT) as folder:
        for name in RECIPES:
            if not all(path_of(name, half).exists() for half in HALVES):
                build(name, Path(folder))


if __name__ == "__main__":
    main()
