"""The calls of a Tokenizer that encode and decode."""

from benchmarks.libraries import LIBRARIES
from benchmarks.measure import files_of
from benchmarks.width import Job, each, whole

# The peers that lead on some input, of those that give the right ids.
PEERS = {
    "gpt2": ["gigatoken", "fastokens"],
    "o200k": ["gigatoken", "fastokens", "tiktoken"],
    "mistral": ["gigatoken", "sentencepiece"],
    "bert": ["nanotoken", "tokie"],
    "xlmr": ["tokie", "sentencepiece"],
}


def job(method, tokenizer, calls):
    def entry(library):
        return calls(lambda: getattr(LIBRARIES[library](files_of(tokenizer)), method))

    peers = {name: entry(name) for name in PEERS[tokenizer]}
    return Job(f"{method} {tokenizer}", entry("tokenry"), peers)


JOBS = [
    *(job("encode", name, each) for name in PEERS),
    *(job("encode_batch", name, whole) for name in PEERS),
]
