"""The table of the analyses: word statistics, the default comparison, and the viewer's delay."""

import subprocess
import sys
from statistics import median

from benchmarks.jobs import timed
from benchmarks.measure import OURS, RunError, in_fresh_process
from tests.fixtures import chromium, corpora
from tests.fixtures.fetch import fetch

ROWS = [("stats", "english"), ("compare", "udhr"), ("viewer", "english"), ("viewer", "indic")]
COLUMNS = ["seconds", "MB/s"]
MEGABYTES = {OURS: 12, "nltk": 1}
TOKENIZERS = ["o200k-json", "gpt2", "xlmr"]
TYPED = 100_000  # bytes
# From an edit of the text until the frame that shows its tokens has been drawn.
DELAY = """async (text) => {
  const [box, view] = ["text", "view"].map((id) => document.getElementById(id));
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  box.value = text;
  await frame();
  const start = performance.now();
  box.dispatchEvent(new Event("input"));
  await new Promise((done) => new MutationObserver(done).observe(view, { childList: true }));
  await frame();
  return (performance.now() - start) / 1000;
}"""


def rows(words):
    return [row for row in ROWS if words <= set(row)]


def command(*arguments):
    named = [part for name in TOKENIZERS for part in ("-t", fetch(name))]
    return [sys.executable, "-m", "tokenry", *arguments, *named]


def stats(corpus, options):
    results = {}
    for name, megabytes in MEGABYTES.items():
        texts = corpora.documents(corpus, options.megabytes or megabytes, options.data)
        runs = [in_fresh_process("stats", OURS, {}, 1, (name, texts)) for _ in range(options.runs)]
        results[name] = median(runs), len("".join(texts).encode()) / 1e6 / median(runs)
    return results


def compare(corpus, options):
    """The whole command, loading included."""
    runs = [timed(subprocess.check_output, command("compare"))[0] for _ in range(options.runs)]
    return {OURS: (median(runs), None)}


def viewer(corpus, options):
    if not chromium.PATH:
        raise RunError("chromium is not on PATH")
    data = "\n".join(corpora.documents(corpus, 4, options.data)).encode()
    texts = [data[n * TYPED :][:TYPED].decode(errors="ignore") for n in range(options.runs)]
    with subprocess.Popen(command("serve", "--port", "0"), stdout=subprocess.PIPE) as server:
        try:
            with chromium.launched() as browser:
                page = browser.new_page()
                page.goto(server.stdout.readline().split()[1].decode())
                page.wait_for_selector(".panel")
                return {OURS: (median(page.evaluate(DELAY, text) for text in texts), None)}
        finally:
            server.terminate()


def measure(job, corpus, options):
    try:
        return {"stats": stats, "compare": compare, "viewer": viewer}[job](corpus, options)
    except RunError as error:
        return {OURS: str(error)}


def describe(name, results):
    if isinstance(results[name], str):
        return ["fails", "-"]
    seconds, rate = results[name]
    return [f"{seconds:.3f}", f"{rate:.1f}" if rate else "-"]
