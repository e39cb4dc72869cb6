"""Read the corpora from the data folder: $TOKENRY_DATA, or ../shared/data beside the checkout.

`corpora/NAME.txt.xz` (or `.txt`) holds documents separated by a line `<|endoftext|>`, and
`parallel/udhr/*.txt` the Universal Declaration of Human Rights, one language a file.
"""

import lzma
import os
from pathlib import Path

from benchmarks.fetch import UnavailableError

DATA = Path(os.environ.get("TOKENRY_DATA") or Path(__file__).parents[2] / "shared" / "data")
NAMES = ["english", "code", "chinese", "multilingual", "indic"]
SEPARATOR = "\n<|endoftext|>\n"


def files(pattern: str, data: Path) -> list[Path]:
    if paths := sorted(data.glob(pattern)):
        return paths
    raise UnavailableError(f"no {pattern} in {data}: set TOKENRY_DATA to the data folder")


def documents(name: str, megabytes: float | None = None, data: Path = DATA) -> list[str]:
    """Return the documents in the first `megabytes` of a corpus; the last may be cut short."""
    path = files(f"corpora/{name}.txt*", data)[0]
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as file:
        content = file.read(-1 if megabytes is None else int(megabytes * 1e6))
    text = content.decode(errors="ignore")  # the cut may fall inside a character
    return [document for document in text.split(SEPARATOR) if document]


def udhr(data: Path = DATA) -> list[str]:
    """Return the declaration in each language."""
    return [path.read_text(encoding="utf-8") for path in files("parallel/udhr/*.txt", data)]
