"""The table of training: time and peak memory on two cores, and bytes per token on unseen text."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.jobs.train import TRAINERS
from benchmarks.libraries import LIBRARIES
from benchmarks.measure import MARGIN, OURS, RunError, in_fresh_process
from tests.fixtures import corpora

# Each row's algorithm and corpus, with the most megabytes to read. A twentieth stays unseen.
ROWS = {
    ("bpe", "english"): 72,
    ("bpe", "multilingual"): 32,
    ("wordpiece", "english"): 72,
    ("unigram", "english"): 20,
    ("unigram", "multilingual"): 8,
}
COLUMNS = ["seconds", "MB at peak", "bytes/token", "speed ratio", "of the best"]


def rows(words):
    return [row for row in ROWS if words <= {"train", *row}]


def measure(algorithm, corpus, options):
    """Each library's median seconds, peak MB and bytes per token, or why it failed."""
    size = options.megabytes or ROWS[algorithm, corpus]
    documents = corpora.documents(corpus, size, options.data)
    lines = "\n".join(documents).split("\n")
    cut = len(lines) - len(lines) // 20
    unseen = [*filter(None, lines[cut:])]
    if algorithm != "unigram":  # SentencePiece knows no line ends
        unseen = ["\n".join(lines[at : at + 100]) for at in range(cut, len(lines), 100)]
    unseen_bytes = sum(len(text.encode()) for text in unseen)
    names = [name for name in TRAINERS[algorithm] if name in options.libraries]
    if set(options.libraries) == set(LIBRARIES):  # some trainers are no encoders
        names = list(TRAINERS[algorithm])
    runs, failures = {name: [] for name in names}, {}
    with TemporaryDirectory() as folder:
        path = Path(folder, "corpus.txt")
        path.write_text("\n".join(lines[:cut]), encoding="utf-8")
        for _ in range(options.runs):
            for name in names:
                request = name, algorithm, str(path), unseen
                try:
                    seconds, peak, tokens = in_fresh_process("train", OURS, None, 2, request)
                    runs[name].append((seconds, peak, unseen_bytes / tokens))
                except RunError as error:
                    failures[name] = str(error)
            results = {n: [*map(median, zip(*r, strict=True))] for n, r in runs.items() if r}
            fastest = min((r[0] for name, r in results.items() if name != OURS), default=0)
            names = [n for n, r in results.items() if n == OURS or r[0] < MARGIN * fastest]
    return results | failures


def describe(name, results):
    """Tokenry is also compared with the fastest peer, and with the best in bytes a token."""
    if isinstance(results[name], str):
        return ["fails", "-", "-", "-", "-"]
    seconds, peak, quality = results[name]
    columns = [f"{seconds:.2f}", f"{peak:.0f}", f"{quality:.3f}"]
    peers = [r for other, r in results.items() if other != OURS and not isinstance(r, str)]
    if name != OURS or not peers:
        return [*columns, "", ""]
    fastest, best = min(peer[0] for peer in peers), max(peer[2] for peer in peers)
    return [*columns, f"{fastest / seconds:.2f}", f"{quality / best:.1%}"]
