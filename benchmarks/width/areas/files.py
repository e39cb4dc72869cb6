"""Loading, saving, converting and pickling. The text hardly matters here: pass `--inputs line`.

A load is timed in a fresh interpreter, with its import and its first call.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from benchmarks.libraries import LIBRARIES
from benchmarks.measure import files_of
from benchmarks.width import Job
from tests.fixtures import convert, environments, ranks
from tests.fixtures.fetch import SOURCES, fetch

OURS = "import tokenry; tokenry.load(path).encode(text)"
FROM_FILE = "from tokenizers import Tokenizer; Tokenizer.from_file(path)"
JSON = {
    "tokenizers": f"{FROM_FILE}.encode(text)",
    "tokenizers1": f"{FROM_FILE}.compile().encode(text)",
    "fastokens": "from fastokens import Tokenizer; Tokenizer.from_file(path).encode(text)",
    "tokie": "from tokie import Tokenizer; Tokenizer.from_json(path).encode(text)",
}
MODEL = {"sentencepiece": "import sentencepiece as s; s.SentencePieceProcessor(path).encode(text)"}
RANKS = {
    "tiktoken": "import tiktoken, tiktoken.load; tiktoken.Encoding('', special_tokens={},"
    f" pat_str={ranks.O200K!r}, mergeable_ranks=tiktoken.load.load_tiktoken_bpe(path)).encode(text)"
}
TEKKEN = {"kitoken": "import kitoken; kitoken.Kitoken.from_tekken_file(path).encode(text)"}
VOCAB_TXT = {"tokenizers": "import tokenizers as t; t.BertWordPieceTokenizer(path).encode(text)"}
VOCAB_JSON = {
    "tokenizers": "import tokenizers as t; t.ByteLevelBPETokenizer(path, 'merges.txt').encode(text)"
}
NAMED = {"tiktoken": "import tiktoken; tiktoken.get_encoding(path).encode(text)"}
HUB = {"tokenizers": "import tokenizers as t; t.Tokenizer.from_pretrained(path).encode(text)"}


def loading(name, peers, source=fetch):
    """`source(name)` makes sure that the file is at hand, and gives what to load."""

    def entry(library, code):
        def ready(documents):
            python = environments.tokenizers1() if library == "tokenizers1" else sys.executable
            setup = f"path, text = {str(source(name))!r}, {documents[0][:300]!r}"
            cache = str(fetch("o200k-cached").parent)
            variables = os.environ | {"HF_HUB_OFFLINE": "1", "TIKTOKEN_CACHE_DIR": cache}
            if peers is RANKS:
                variables["TIKTOKEN_CACHE_DIR"] = ""  # or tiktoken would copy the file there
            command = [python, "-c", f"{setup}; {code}"]
            return lambda: subprocess.run(command, env=variables, check=True, capture_output=True)

        return ready

    label = name if source is fetch else f"{name} {source.__name__}"
    return Job(f"load {label}", entry("tokenry", OURS), {n: entry(n, c) for n, c in peers.items()})


def vocabulary(name):
    return LIBRARIES["tokenizers"](files_of(name)).tokenizer.model.save(".")[0]


def encoding(name):
    return f"{name}_base"


def hub(name):
    import tokenry

    tokenry.load(repository := SOURCES[name][2])
    return repository


def using(job, name, calls):
    """`calls` says what each library does with its loaded tokenizer."""

    def entry(library):
        def ready(documents):
            tokenizer = LIBRARIES[library](files_of(name)).tokenizer
            return lambda: calls[library](tokenizer)

        return ready

    return Job(f"{job} {name}", entry("tokenry"), {n: entry(n) for n in calls if n != "tokenry"})


def saving(name):
    calls = dict.fromkeys(["tokenry", "tokenizers"], lambda tokenizer: tokenizer.save("out.json"))
    return using("save", name, calls)


def saving_ranks(name):
    def dump(encoding):
        from tiktoken.load import dump_tiktoken_bpe

        dump_tiktoken_bpe(encoding._mergeable_ranks, "out.tiktoken")

    peers = {"tiktoken": dump} if name in ranks.OPTIONS else {}
    return using("save ranks", name, {"tokenry": lambda ours: ours.save("out.tiktoken")} | peers)


def converting(name, peer, *arguments):
    """From the file to a tokenizer.json, beside the converters of transformers."""

    def ours(documents):
        import tokenry

        return lambda: tokenry.load(fetch(name)).save("out.json")

    def theirs(documents):
        import transformers.convert_slow_tokenizer  # noqa: F401 - its import is not timed

        return lambda: peer(fetch(name), Path("out.json"), *arguments)

    return Job(f"convert {name}", ours, {"transformers": theirs})


def pickling(name, peer):
    def copy(tokenizer):
        return pickle.loads(pickle.dumps(tokenizer))

    return using("pickle", name, {"tokenry": copy, peer: copy})


JOBS = [
    *(loading(name, JSON) for name in ("gpt2", "o200k-json", "deepseek", "mistral-json")),
    *(loading(name, JSON) for name in ("bert", "mbert", "t5", "xlmr")),
    *(loading(name, MODEL) for name in ("mistral", "t5-model", "xlmr-model")),
    *(loading(name, RANKS) for name in ("cl100k", "o200k")),
    loading("tekken", TEKKEN),
    *(loading(name, VOCAB_TXT, vocabulary) for name in ("bert", "mbert")),
    loading("gpt2", VOCAB_JSON, vocabulary),
    loading("o200k", NAMED, encoding),
    *(loading(name, HUB, hub) for name in ("gpt2", "bert")),
    *map(saving, ["gpt2", "deepseek", "o200k-json", "mistral-json", "bert", "t5", "xlmr"]),
    *map(saving_ranks, ["gpt2", "o200k"]),
    converting("o200k", convert.ranks_json, ranks.O200K),
    converting("mistral", convert.llama_json),
    *(pickling(name, "tokenizers") for name in ("gpt2", "bert", "t5", "xlmr")),
    pickling("o200k", "tiktoken"),
    pickling("mistral", "sentencepiece"),
]
