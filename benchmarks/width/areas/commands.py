"""Every command as a process, start-up included, beside a short script on the fastest peer.

In the jobs named "bare", the peer is a script on the Python call under the command.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.measure import files_of
from benchmarks.width import Job
from tokenry.cli import COMMANDS

TOKENRY = [sys.executable, "-m", "tokenry"]
JSON_LINES = "from msgspec.json import decode; texts = [decode(line)['text'] for line in file]"


def saved(documents):
    """Write them as a user would hold them. Give the arguments, and the code, that read them."""
    if len(documents) == 1:
        text, arguments, code = documents[0], ["in.txt"], "texts = [file.read()]"
    elif not any("\n" in document for document in documents):
        text, arguments, code = "\n".join(documents), ["in.txt", "--lines"], "texts = list(file)"
    else:
        text = "".join(json.dumps({"text": each}, ensure_ascii=False) + "\n" for each in documents)
        arguments, code = ["in.jsonl"], JSON_LINES
    Path(arguments[0]).write_text(text, "utf-8")
    return arguments, f"file = open({arguments[0]!r}, encoding='utf-8'); {code}"


def process(*arguments):
    silent = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    return partial(subprocess.run, arguments, check=True, **silent)


def named(words):
    """With the file of each tokenizer in place of its name."""
    return [files_of(word).json if word in ("gpt2", "o200k", "bert") else word for word in words]


def command(line):
    return lambda documents: process(*TOKENRY, *named(line.split()), *saved(documents)[0])


def script(code, tokenizer="gpt2"):
    """The code finds the documents in `texts`, and a tokenizer's file in `path`."""

    def entry(documents):
        given = f"path = {files_of(tokenizer).json!r}; {saved(documents)[1]}"
        return process(sys.executable, "-c", f"{given}\n{code}")

    return entry


def after_encoding(entry):
    def with_ids(documents):
        command("encode -t gpt2 -o ids")(documents)()
        return entry(documents)

    return with_ids


def alone(line):
    return lambda _: process(*TOKENRY, *named(line.split()))


def job(name, line, bare, megabytes=3, cores=1, **peers):
    """A command beside its peers, if it has any, and beside its own library."""
    ours = command(line) if isinstance(line, str) else line
    entries = {
        peer: script(code) if isinstance(code, str) else code for peer, code in peers.items()
    }
    bare = script(f"import tokenry\n{bare}") if isinstance(bare, str) else bare
    size = {"megabytes": megabytes, "cores": cores}
    yield from [Job(f"tokenry {name}", ours, entries, **size)] if entries else []
    yield Job(f"tokenry {name} bare", ours, {"library": bare}, **size)


GIGATOKEN = "import gigatoken, awkward; rows = gigatoken.Tokenizer(path).encode_batch(texts)\n"
FASTOKENS = "import fastokens; tok = fastokens.Tokenizer.from_file(path)\n"
BATCH = "batch = tokenry.load(path).encode_batch(texts)\n"
ROWS = "rows = [list(map(int, line.split())) for line in open('ids')]\n"
WORDS = "import blingfire\nfor text in texts: words = blingfire.text_to_words(text).split(' '); "
BIGRAMS = f"from collections import Counter; counts = Counter()\n{WORDS}"
PAIRS = "for text in texts: counts.update(tokenry.ngrams(tokenry.words(text), 2))"

JOBS = [
    Job("tokenry --help", alone("--help"), {}),
    *(Job(f"tokenry --help {name}", alone(f"{name} --help"), {}) for name in COMMANDS),
    *job(
        "count",
        "count -t gpt2",
        f"{BATCH}print(len(batch.ids))",
        cores=2,
        gigatoken=f"{GIGATOKEN}print(awkward.count(rows))",
        fastokens=f"{FASTOKENS}print(len(tok.encode_batch_flat(texts)[0]) // 4)",
    ),
    *job(
        "encode",
        "encode -t gpt2 --json",
        BATCH,
        cores=2,
        fastokens=f"{FASTOKENS}import sys; from msgspec.json import Encoder\n"
        "sys.stdout.buffer.write(Encoder().encode_lines([r.ids for r in tok.encode_batch(texts)]))",
    ),
    *job(
        "decode",
        after_encoding(alone("decode -t gpt2 ids")),
        after_encoding(script(f"import tokenry; {ROWS}tokenry.load(path).decode_batch(rows)")),
        tokie=after_encoding(
            script(
                f"import tokie; {ROWS}"
                "print('\\n'.join(tokie.Tokenizer.from_json(path).decode_batch(rows)))"
            )
        ),
    ),
    *job(
        "shard",
        "shard -t gpt2 --eos <|endoftext|> -o out",
        "tokenry.shard(tokenry.load(path), texts, 'out', eos='<|endoftext|>')",
        cores=2,
        gigatoken=f"{GIGATOKEN}import numpy; numpy.save('ids', awkward.flatten(rows).to_numpy())",
    ),
    *job(
        "show",
        "show -t gpt2",
        "list(map(tokenry.load(path).encode, texts))",
        0.3,
        fastokens=f"{FASTOKENS}for text in texts:\n"
        "    ids = tok.encode(text).ids; print(*map(tok.id_to_token, ids)); print(*ids)",
    ),
    *job("show json", "show -t gpt2 --json", "list(map(tokenry.load(path).tokenize, texts))", 0.1),
    *job("chunk", "chunk -t gpt2 --json", "list(map(tokenry.load(path).chunks, texts))", 1),
    *job(
        "convert",
        alone("convert -t gpt2 -o out.json"),
        "tokenry.load(path).save('out.json')",
        0.01,
        tokenizers="import tokenizers; tokenizers.Tokenizer.from_file(path).save('out.json')",
    ),
    *job(
        "train",
        "train -o out.json --vocab-size 8000",
        "tokenry.train(texts, vocab_size=8000).save('out.json')",
        1,
        2,
        rustbpe="import rustbpe; rustbpe.Tokenizer().train_from_iterator(iter(texts), 8000)",
    ),
    *job(
        "words",
        "words",
        "for text in texts: tokenry.words(text)",
        1,
        blingfire="import blingfire\n"
        "for text in texts: print(blingfire.text_to_words(text).replace(' ', '\\n'))",
    ),
    *job("words json", "words --json", "for text in texts: tokenry.word_tokens(text)", 1),
    *job("words conllu", "words --conllu", "for text in texts: tokenry.word_spans(text)", 0.3),
    *job(
        "sentences",
        "sentences",
        "for text in texts: tokenry.sentences(text)",
        sentencex="import sentencex\nfor text in texts:\n"
        "    print('\\n'.join([s.replace('\\n', ' ') for s in sentencex.segment('en', text)]))",
    ),
    *job("sentences json", "sentences --json", "for text in texts: tokenry.sentence_spans(text)"),
    *job(
        "ngrams",
        "ngrams",
        "for text in texts: tokenry.ngrams(tokenry.words(text), 2)",
        1,
        blingfire=f"{WORDS}print('\\n'.join(map(' '.join, zip(words, words[1:]))))",
    ),
    *job(
        "ngrams count",
        "ngrams --top 20",
        f"from collections import Counter; counts = Counter()\n{PAIRS}",
        1,
        blingfire=f"{BIGRAMS}counts.update(zip(words, words[1:]))\nprint(counts.most_common(20))",
    ),
    *job(
        "morphemes",
        "morphemes",
        "for text in texts: list(map(tokenry.morphemes, tokenry.words(text)))",
        0.1,
    ),
    *job("stats", "stats", "print(tokenry.stats(texts))", 1),
    *job("compare", "compare -t gpt2", "print(tokenry.compare([tokenry.load(path)], texts))", 0.2),
    *job("choose", "choose --max-vocab 4000", "print(tokenry.choose(texts, max_vocab=4000))", 0.1),
    *job("datasheet", "datasheet", "print(tokenry.datasheet(texts).to_markdown())", 0.5),
    *job(
        "inspect",
        lambda documents: process(*TOKENRY, "inspect", saved(documents)[0][0]),
        "import pathlib; print(tokenry.inspect(pathlib.Path(file.name)))",
        0.5,
    ),
]
