"""Train a tokenizer on Python's own source, then use it: `python examples/demo.py [ALGORITHM]`."""

import sys
import sysconfig
import time
from pathlib import Path

import tokenry

TEXTS = [
    "Return the number of items in a container.",
    "def read_lines(path): return open(path).readlines()",
    "Unseen letters are spelled in bytes: café, 人人",
]


def main(algorithm: str = "bpe") -> None:
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    start = time.perf_counter()
    tok = tokenry.train(files, algorithm, vocab_size=8000)
    print(
        f"Trained {tok.vocab_size:,} {algorithm} tokens on {len(files)} files of the standard"
        f" library ({megabytes:.1f} MB) in {time.perf_counter() - start:.1f} s"
    )
    for text in TEXTS:
        ids = tok.encode(text)
        print()
        print("text   ", text)
        print("tokens ", *map(tok.id_to_token, ids))
        print("ids    ", *ids)
        print("decoded", tok.decode(ids))

    batch = tok.encode_batch(TEXTS)
    print(f"\nAs one batch: {len(batch.ids)} ids, in rows of {[len(row) for row in batch]}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except tokenry.TokenryError as error:
        sys.exit(str(error))
