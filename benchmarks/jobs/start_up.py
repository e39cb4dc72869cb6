"""Import, load and first call, in an interpreter that has imported nothing else.

The warm-up has done the same once already, so files are in memory and caches on disk are filled.
Only the job "first load" starts with an empty cache folder.
"""

import ast
import os

from benchmarks.checks import right_ids, same_letters
from benchmarks.job import Job, memory
from benchmarks.libraries import LIBRARIES, PEERS

# The interpreter times itself, which leaves out its own start. The code has to keep its tokenizer
# in a variable, or freeing it would be timed too.
PROGRAM = """
from time import perf_counter
from benchmarks.libraries import LIBRARIES, Files
files, (source, text) = {files!r}, {input!r}
start = perf_counter()
{code}
seconds = perf_counter() - start
print(ascii((seconds, open("/proc/self/status").read(), output)))
"""
BARE = "text, add_special_tokens=False"
OURS = f"import tokenry; tok = tokenry.load(source); output = tok.encode({BARE})"
TOKENIZERS = f"import tokenizers; tok = tokenizers.{{}}; output = tok.encode({BARE}).ids"
ICU = (
    "import icu; breaker = icu.BreakIterator.createWordInstance(icu.Locale());"
    "breaker.setText(text); ends = [0, *breaker];"
    "output = [text[a:b] for a, b in zip(ends, ends[1:])]"
)


def timed(run, code):
    """Run code that finds a text in `text`, and leaves its result in `output`."""
    printed = run.python("-c", PROGRAM.format(files=run.files, input=run.input, code=code))
    run.seconds, status, output = ast.literal_eval(printed)
    run.peak_megabytes, run.notes["MB held"] = memory(status, "VmHWM"), memory(status, "VmRSS")
    return [output]


def load(run):
    """Load from the published file, or from tokenizer.json if the library cannot read that."""
    if run.is_warm_up:
        run.load()  # a library that is not made for the tokenizer says so here
    return timed(run, f"tok = LIBRARIES[{run.library!r}](files); output = tok.encode(text)")


def first_load(run):
    os.environ["XDG_CACHE_HOME"] = os.environ["TOKENRY_CACHE"] = os.getcwd()
    return load(run)


def given(source=lambda case: None):
    """Return a `prepare` that gives the code its `source` and its `text`."""
    return lambda case: (source(case), case.texts[0])


def vocabulary_files(case):
    """Write vocab.txt, or vocab.json and merges.txt, and return the path of the first."""
    return LIBRARIES["tokenizers"](case.files).tokenizer.model.save(str(case.folder))[0]


def hub_id(case):
    from tests.fixtures.fetch import SOURCES

    return SOURCES[case.cell.tokenizer][2]


def scripts(name, cells, check, prepare, **code):
    """Return a job that runs each library's own line of code. Tokenry's comes first."""

    def function(run):
        if run.files and run.files.pattern:
            cache = os.path.join(os.path.dirname(run.files.original), "tiktoken")
            os.environ["TIKTOKEN_CACHE_DIR"] = cache
        if not run.is_warm_up:  # which has downloaded whatever was missing
            os.environ["HF_HUB_OFFLINE"] = "1"
        return timed(run, code[run.library])

    return Job(name, function, check, on_a_line(cells), list(code)[1:], prepare=prepare)


def loading(form, cells, source, **peers):
    """Return a job that loads what `source(case)` names."""
    return scripts(f"load_{form}", cells, right_ids, given(source), tokenry=OURS, **peers)


def first_call(function, corpus, **peers):
    """Return a job that splits a text with one of the functions that need no tokenizer."""
    ours = f"import tokenry; output = tokenry.{function}(text)"
    return scripts(f"first {function}", [corpus], same_letters, given(), tokenry=ours, **peers)


def on_a_line(cells):
    return [f"{cell} line" for cell in cells]


MAIN = ["o200k", "xlmr", "mistral", "bert"]
OTHERS = ["o200k-json", "cl100k", "gpt2", "deepseek", "mistral-json", "mbert", "t5"]
WITHOUT_JSON = ["t5-model", "xlmr-model", "tekken"]
JOBS = [
    Job("load", load, right_ids, on_a_line(MAIN), PEERS, prepare=given()),
    Job("first_load", first_load, right_ids, on_a_line(MAIN), PEERS, prepare=given()),
    Job("load_other", load, right_ids, on_a_line(OTHERS), PEERS, prepare=given()),
    Job(
        "load_other",
        load,
        right_ids,
        on_a_line(WITHOUT_JSON),
        ["kitoken", "sentencepiece"],
        prepare=given(),
    ),
    loading(
        "name",
        ["o200k"],
        lambda case: f"{case.cell.tokenizer}_base",
        splintr="import splintr; tok = splintr.Tokenizer.from_pretrained(source);"
        "output = tok.encode(text)",
        tiktoken="import tiktoken; tok = tiktoken.get_encoding(source); output = tok.encode(text)",
    ),
    loading(
        "hub",
        ["gpt2", "bert"],
        hub_id,
        tokenizers=TOKENIZERS.format("Tokenizer.from_pretrained(source)"),
    ),
    loading(
        "vocab",
        ["bert"],
        vocabulary_files,
        tokenizers=TOKENIZERS.format("BertWordPieceTokenizer(source)"),
    ),
    loading(
        "vocab",
        ["gpt2"],
        vocabulary_files,
        tokenizers=TOKENIZERS.format(
            "ByteLevelBPETokenizer(source, source.replace('vocab.json', 'merges.txt'))"
        ),
    ),
    first_call(
        "words",
        "english",
        blingfire="import blingfire; output = blingfire.text_to_words(text)",
        icu=ICU,
    ),
    first_call("words", "chinese", icu=ICU, jieba="import jieba; output = jieba.lcut(text)"),
    first_call(
        "sentences", "english", sentencex="import sentencex; output = sentencex.segment('en', text)"
    ),
    first_call("graphemes", "english", regex=r"import regex; output = regex.findall(r'\X', text)"),
    scripts(
        "first morphemes",
        ["english"],
        same_letters,
        given(),
        tokenry="import tokenry; output = [word[part.start : part.end]"
        " for word in text.split() for part in tokenry.morphemes(word, 'en')]",
    ),
]
