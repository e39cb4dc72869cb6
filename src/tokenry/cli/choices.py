"""Copies of the library's choices and defaults, for the options to show in their help.

Importing them from the library would take longer than all the rest of `--help`. A test checks that
the copies are equal to the originals.
"""

FORMATS = (
    *("text", "jsonl", "json"),
    *("csv", "semicolon-csv", "tsv", "quoted-tsv", "raw-tsv", "parquet", "arrow"),
)
STYLES = ("ud", "treebank", "social", "speech", "unicode", "whitespace")
SCORES = ("likelihood", "pmi", "t")
MAX_WORDS = 10
MAX_N = 1000
ALGORITHMS = ("bpe", "wordpiece", "unigram", "word", "char", "superbpe", "parity", "entropy")
SPLITS = ("default", "gpt2", "cl100k", "o200k", "bert", "whitespace", "sentencepiece", "none")
NORMALIZERS = (
    "nfc",
    "nfd",
    "nfkc",
    "nfkd",
    "lowercase",
    "strip-accents",
    "bert",
    "bert-cased",
    "none",
)
DEFAULT_MAX_MEMORY = "4GB"
UNITS = ("character", "grapheme", "word", "sentence")
DEFAULT_UNITS = ("character", "word", "sentence")
CANDIDATES = ("bpe", "unigram", "wordpiece")
SAMPLE = 20_000_000
LIMIT = 200
