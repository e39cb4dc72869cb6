"""Every command as a process, start-up included, beside a short script on the fastest peer.

A peer's script prints what the command does, so that one check serves both.
"""

import json
import re
from collections import Counter
from functools import partial, reduce
from operator import getitem

import tokenry
from benchmarks.checks import (
    all_characters,
    all_letters,
    near,
    right_ids,
    right_total,
    same_letters,
    whole,
)
from benchmarks.job import Job, sample
from benchmarks.jobs.files import ids_by
from benchmarks.jobs.shards import saved_rows, written
from benchmarks.jobs.text import conllu_forms
from benchmarks.jobs.training import round_trips

# Every script finds the documents or their ids in `texts`, and the tokenizer's file in `path`.
PREAMBLE = """import sys
from msgspec import json
source, path = sys.argv[1:]
records = map(json.decode, open(source, "rb"))
texts = [record["text"] if type(record) is dict else record for record in records]
"""
GIGATOKEN = "import awkward, gigatoken; rows = gigatoken.Tokenizer(path).encode_batch(texts)\n"
FASTOKENS = "import fastokens; tok = fastokens.Tokenizer.from_file(path)\n"
WORDS = "import blingfire\nfor text in texts: words = blingfire.text_to_words(text).split(' '); "
# By a job's name and its peer.
SCRIPTS = {
    ("count", "gigatoken"): f"{GIGATOKEN}print(awkward.count(rows))",
    ("count", "fastokens"): f"{FASTOKENS}print(len(tok.encode_batch_flat(texts)[0]) // 4)",
    ("encode json", "fastokens"): f"{FASTOKENS}rows = [r.ids for r in tok.encode_batch(texts)]\n"
    "sys.stdout.buffer.write(json.Encoder().encode_lines(rows))",
    ("decode", "tokie"): "import tokie\n"
    "print(*tokie.Tokenizer.from_json(path).decode_batch(texts), sep='\\n')",
    ("shard", "gigatoken"): f"{GIGATOKEN}from numpy import save\n"
    "save('ids', awkward.flatten(rows).to_numpy()); save('lengths', awkward.num(rows).to_numpy())",
    ("show", "fastokens"): f"{FASTOKENS}for text in texts: ids = tok.encode(text).ids; "
    "print(*map(tok.id_to_token, ids)); print(*ids); print(len(ids), 'tokens')",
    ("convert", "tokenizers"): "import tokenizers as t; t.Tokenizer.from_file(path).save('t.json')",
    ("train", "rustbpe"): "import rustbpe; tok = rustbpe.Tokenizer()\n"
    "tok.train_from_iterator(iter(texts), 8000); print(len(tok.encode(texts[0])))",
    ("words", "blingfire"): f"{WORDS}print('\\n'.join(words))",
    ("sentences", "sentencex"): "import sentencex\nfor text in texts:\n"
    "    print('\\n'.join([s.replace('\\n', ' ') for s in sentencex.segment('en', text)]))",
    ("ngrams", "blingfire"): f"{WORDS}print('\\n'.join(map(' '.join, zip(words, words[1:]))))",
    ("ngrams top", "blingfire"): f"import collections; counts = collections.Counter()\n{WORDS}"
    "counts.update(zip(words, words[1:]))\nfor pair, n in counts.most_common(20): print(n, *pair)",
}
as_json_lines = partial(written, "jsonl")


def command(line, read, check, cell="english", megabytes=3, prepare=as_json_lines):
    """Return a job that runs `tokenry LINE`, and checks `read(what it printed, run)`.

    In the line, FILE stands for the file that `prepare` wrote, and TOK for the cell's tokenizer.
    """
    name = " ".join(re.findall(r"^\w+|(?<=--)(?:json|conllu|top|help)", line))

    def function(run):
        source, path = str(run.input), run.files.json if run.files else ""
        if not run.is_ours:
            return read(run.python("-c", PREAMBLE + SCRIPTS[name, run.library], source, path), run)
        words = [{"FILE": source, "TOK": path}.get(word, word) for word in line.split()]
        return read(run.python("-m", "tokenry", *words), run)

    peers = [peer for job, peer in SCRIPTS if job == name]
    return Job(f"tokenry {name}", function, check, [cell], peers, megabytes, prepare)


def ids_file(case):
    path = case.folder / "ids.jsonl"
    path.write_text("".join(json.dumps(case.ids(text)) + "\n" for text in case.texts))
    return path


def text_file(case):
    path = case.folder / "text.txt"
    path.write_text("".join(case.texts), encoding="utf-8")
    return path


def records(content):
    return [json.loads(line) for line in content.split("\n") if line]


def input_texts(run):
    return texts(run.input.read_text("utf-8"), run)


# These read a command's result from what it printed, or from the files that it wrote.
def output(printed, run):
    return printed


def texts(printed, run):
    return [record["text"] for record in records(printed)]


def value(*keys):
    return lambda printed, run: reduce(getitem, keys, json.loads(printed))


def first_number(printed, run):
    return int(printed.split()[0])


def line_count(printed, run):
    return printed.count("\n")


def first_column(printed, run):
    return re.findall(r"(?m)^[^\t\n]*", printed)


def forms(printed, run):
    return conllu_forms(printed)


def rows(printed, run):
    return sample(records(printed))


def ids_of_tokens(printed, run):
    return [[token["id"] for token in row] for row in rows(printed, run)]


def shown_tokens(printed, run):
    return sum(map(int, re.findall(r"(?m)^(\d+) tokens?$", printed.replace(",", ""))))


def compared_tokens(printed, run):
    return json.loads(printed)["tokenizers"][run.files.json]["total"]["tokens"]


def sharded_ids(printed, run):
    return saved_rows(run.library)


def converted_ids(printed, run):
    return ids_by("tokenizers", run.files._replace(json="t.json"), input_texts(run))


def first_length(printed, run):
    """Return the number of tokens in the first document, by the tokenizer that was trained."""
    return len(tokenry.load("t.json").encode(input_texts(run)[0])) if run.is_ours else int(printed)


def given_back(printed, run):
    return round_trips(tokenry.load("t.json"), input_texts(run))


def bigrams(case):
    return Counter(pair for text in case.texts for pair in tokenry.ngrams(tokenry.words(text), 2))


is_help = whole(lambda case, printed: printed.startswith("Usage: "))
# These allow for each library's own idea of a word.
as_rustbpe = near(lambda case: case.output_of("rustbpe"), 0.15)
all_bigrams = near(lambda case: bigrams(case).total(), 0.25)
top_bigram = near(lambda case: max(bigrams(case).values()), 0.25)
CHARACTERS = value("units", "character", "instances")
JOBS = [
    command("--help", output, is_help, "line"),
    command("train --help", output, is_help, "line"),
    command("count -t TOK FILE", first_number, right_total, "gpt2 2-cores"),
    command("encode -t TOK --json FILE", rows, right_ids, "gpt2 2-cores"),
    command("decode -t TOK --keep-special FILE", output, all_letters, "gpt2", prepare=ids_file),
    command("shard -t TOK --eos ! -o out FILE", sharded_ids, right_ids, "gpt2 2-cores"),
    command("show -t TOK FILE", shown_tokens, right_total, "gpt2", 0.3),
    command("show -t TOK --json FILE", ids_of_tokens, right_ids, "gpt2", 0.1),
    command("chunk -t TOK --json FILE", texts, all_letters, "gpt2", 1),
    command("convert -t TOK -o t.json", converted_ids, right_ids, "gpt2 line"),
    command("train -o t.json --vocab-size 8000 FILE", first_length, as_rustbpe, "2-cores"),
    command("words FILE", output, all_letters),
    command("words --json FILE", texts, all_letters, megabytes=1),
    command("words --conllu FILE", forms, all_letters, megabytes=0.3),
    command("sentences FILE", output, all_letters),
    command("sentences --json FILE", texts, all_letters),
    command("ngrams FILE", line_count, all_bigrams, megabytes=1),
    command("ngrams --top 20 FILE", first_number, top_bigram, megabytes=1),
    command("morphemes FILE", first_column, all_letters, megabytes=0.1),
    command("stats --json FILE", CHARACTERS, all_characters, megabytes=1),
    command("compare -t TOK --json FILE", compared_tokens, right_total, "gpt2", 0.2),
    command("choose --max-vocab 4000 -o t.json FILE", given_back, same_letters, megabytes=0.1),
    command("datasheet --json FILE", value("size", "characters"), all_characters, megabytes=0.5),
    command("inspect --json FILE", value("code_points"), all_characters, prepare=text_file),
]
