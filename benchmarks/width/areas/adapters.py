"""Each adapter beside the library that it stands in for. Both sides run the same code."""

import os
from collections import deque
from functools import partial
from importlib import import_module

from benchmarks.jobs import WARM_UP
from benchmarks.width import Job
from tests.fixtures.fetch import fetch

REPOSITORIES = {
    "bert": "google-bert/bert-base-uncased",
    "smollm": "HuggingFaceTB/SmolLM2-135M-Instruct",
}
PADDED = {"padding": True, "truncation": True, "max_length": 128}
WINDOWS = {
    **{"truncation": "only_second", "max_length": 384, "stride": 128, "padding": True},
    **{"return_overflowing_tokens": True, "return_offsets_mapping": True},
}


def encoding(name, ours):
    os.environ["TIKTOKEN_CACHE_DIR"] = str(fetch(f"{name}-cached").parent)
    library = import_module("tokenry.adapters.tiktoken" if ours else "tiktoken")
    return library.get_encoding(f"{name}_base")


def processor(name, ours):
    library = import_module("tokenry.adapters.sentencepiece" if ours else "sentencepiece")
    return library.SentencePieceProcessor(str(fetch(name)))


def pretrained(name, ours):
    from transformers import AutoTokenizer

    from tokenry.adapters.transformers import from_pretrained

    load = from_pretrained if ours else AutoTokenizer.from_pretrained
    return load(REPOSITORIES[name], model_max_length=1 << 30)


def entry(load, call, prepare=lambda tokenizer, documents: documents):
    """An entry that makes `call(tokenizer, item)` for each item that `prepare` gives."""

    def ready(documents):
        tokenizer = load()
        call(tokenizer, prepare(tokenizer, [WARM_UP])[0])
        items = prepare(tokenizer, documents)
        return lambda: deque(map(partial(call, tokenizer), items), 0)

    return ready


def batch(tokenizer, documents):
    return [documents]


def chats(tokenizer, documents, turns):
    roles = "user", "assistant"
    messages = [{"role": roles[at % 2], "content": text} for at, text in enumerate(documents)]
    return [messages[start : start + turns] for start in range(0, len(messages), turns)]


def ordinary(encoding, documents):
    return list(map(encoding.encode_ordinary, documents))


def rows(tokenizer, documents):
    return list(map(tokenizer.encode, documents))


def pieces(processor, documents):
    return processor.encode(documents, out_type=str)


# A job's name: the call, and what makes its items if they are not the documents.
TIKTOKEN = {
    "encode": [lambda e, text: e.encode(text, disallowed_special=())],
    "encode special": [lambda e, text: e.encode(text, allowed_special="all")],
    "encode_ordinary": [lambda e, text: e.encode_ordinary(text)],
    "encode_to_numpy": [lambda e, text: e.encode_to_numpy(text, allowed_special="all")],
    "encode_batch": [lambda e, texts: e.encode_batch(texts, allowed_special="all"), batch],
    "encode_with_unstable": [
        lambda e, text: e.encode_with_unstable(text, allowed_special="all"),
        lambda e, texts: [text + " unstab" for text in texts[:20]],
    ],
    "encode_single_token": [
        lambda e, tokens: list(map(e.encode_single_token, tokens)),
        lambda e, texts: list(map(e.decode_tokens_bytes, ordinary(e, texts))),
    ],
    "decode": [lambda e, ids: e.decode(ids), ordinary],
    "decode_batch": [lambda e, rows: e.decode_batch(rows), lambda e, texts: [ordinary(e, texts)]],
    "decode_single_token_bytes": [
        lambda e, ids: list(map(e.decode_single_token_bytes, ids)),
        ordinary,
    ],
    "decode_tokens_bytes": [lambda e, ids: e.decode_tokens_bytes(ids), ordinary],
    "decode_with_offsets": [lambda e, ids: e.decode_with_offsets(ids), ordinary],
}
SENTENCEPIECE = {
    "encode": [lambda sp, text: sp.encode(text)],
    "encode options": [lambda sp, text: sp.encode(text, out_type=int, add_eos=True)],
    "encode batch": [lambda sp, texts: sp.encode(texts), batch],
    "encode_as_pieces": [lambda sp, text: sp.encode_as_pieces(text)],
    "encode_as_offset_mapping": [lambda sp, text: sp.encode_as_offset_mapping(text)],
    "sample_encode_as_ids": [lambda sp, text: sp.sample_encode_as_ids(text, -1, 0.1)],
    "normalize": [lambda sp, text: sp.normalize(text)],
    "decode": [lambda sp, ids: sp.decode(ids), rows],
    "decode batch": [lambda sp, rows: sp.decode(rows), lambda sp, texts: [rows(sp, texts)]],
    "decode_pieces": [lambda sp, row: sp.decode_pieces(row), pieces],
    "id_to_piece": [lambda sp, ids: list(map(sp.id_to_piece, ids)), rows],
    "piece_to_id": [lambda sp, row: list(map(sp.piece_to_id, row)), pieces],
    "get_score": [lambda sp, ids: list(map(sp.get_score, ids)), rows],
    "is_control": [lambda sp, ids: list(map(sp.is_control, ids)), rows],
}
NBEST = {
    "nbest_encode_as_ids": [
        lambda sp, text: sp.nbest_encode_as_ids(text, 5),
        lambda sp, texts: [text[:300] for text in texts],
    ]
}
TRANSFORMERS = {
    "call": [lambda t, text: t(text)],
    "call batch": [lambda t, texts: t(texts), batch],
    "call padded": [lambda t, texts: t(texts, **PADDED, return_tensors="np"), batch],
    "call windows": [lambda t, text: t("Who wrote it?", text, **WINDOWS)],
    "word_ids": [lambda t, text: t(text.split(), is_split_into_words=True).word_ids()],
    "tokenize": [lambda t, text: t.tokenize(text)],
    "decode": [lambda t, ids: t.decode(ids), rows],
    "convert_ids_to_tokens": [lambda t, ids: t.convert_ids_to_tokens(ids), rows],
}
CHATS = {
    "apply_chat_template": [lambda t, chat: t.apply_chat_template(chat), partial(chats, turns=4)]
}


def jobs(library, load, name, calls):
    for method, how in calls.items():
        ours, theirs = (entry(partial(load, name, side), *how) for side in (True, False))
        yield Job(f"{library} {method} {name}", ours, {library: theirs}, megabytes=0.5)


def loading(library, load, name, other):
    """Loading a tokenizer after an `other` one, which gets the imports out of the way."""

    def ready(ours, documents):
        load(other, ours)
        return partial(load, name, ours)

    ours, theirs = partial(ready, True), partial(ready, False)
    return Job(f"{library} load {name}", ours, {library: theirs}, megabytes=0.01)


JOBS = [
    loading("tiktoken", encoding, "o200k", "cl100k"),
    *jobs("tiktoken", encoding, "o200k", TIKTOKEN),
    loading("sentencepiece", processor, "t5-model", "mistral"),
    *jobs("sentencepiece", processor, "t5-model", SENTENCEPIECE | NBEST),
    loading("sentencepiece", processor, "mistral", "t5-model"),
    *jobs("sentencepiece", processor, "mistral", SENTENCEPIECE),
    loading("transformers", pretrained, "bert", "smollm"),
    *jobs("transformers", pretrained, "bert", TRANSFORMERS),
    *jobs("transformers", pretrained, "smollm", CHATS),
]
