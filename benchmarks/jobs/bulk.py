"""Encode a list of documents in one call, into each library's fastest form."""

from benchmarks.jobs import Cell, spread, timed, warmed

MEGABYTES = 32
CELLS = [
    Cell("bulk", "gpt2", "english"),
    Cell("bulk", "o200k", "english"),
    Cell("bulk", "mistral", "english"),
    Cell("bulk", "bert", "english"),
    Cell("bulk", "t5", "english"),
    Cell("bulk", "cl100k", "code"),
    Cell("bulk", "o200k", "chinese"),
    Cell("bulk", "o200k", "indic"),
    Cell("bulk", "deepseek", "multilingual"),
    Cell("bulk", "mbert", "multilingual"),
    Cell("bulk", "gpt2", "english", cores=2),
    Cell("bulk", "xlmr", "multilingual", cores=2),
]


def inputs(documents, reference):
    return [(document, document) for document in documents]


def expected(reference, document):
    return reference.encode(document)


def run(load, documents):
    library = warmed(load)
    seconds, batch = timed(library.encode_batch, documents)
    rows = library.rows(batch)
    return seconds, {n: list(map(int, rows[n])) for n in spread(documents)}
