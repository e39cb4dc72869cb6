"""Model inputs and chats beside transformers, and chunks beside two libraries that make them."""

from copy import copy
from functools import partial

import tokenry
from benchmarks.width import Job
from benchmarks.width.areas import adapters
from benchmarks.width.areas.adapters import PADDED, REPOSITORIES, batch, chats, entry
from tests.fixtures.fetch import fetch


def look_ups(tokenizer, text):
    inputs = tokenizer(text)
    return [inputs.char_to_token(place) for place in range(0, len(text), 1 + len(text) // 100)]


CALLS = {
    **{name: how for name, how in adapters.TRANSFORMERS.items() if name.startswith("call")},
    "call pairs": [lambda t, texts: t(texts, texts[::-1], **PADDED, return_tensors="pt"), batch],
    "word_ids": adapters.TRANSFORMERS["word_ids"],
    "char_to_token": [look_ups],
}


def beside_transformers(name, model, call, peer_call, *prepare):
    ours = entry(lambda: tokenry.load(REPOSITORIES[model]), call, *prepare)
    theirs = entry(partial(adapters.pretrained, model, False), peer_call, *prepare)
    return Job(f"{name} {model}", ours, {"transformers": theirs})


def chat_job(name, turns):
    calls = lambda t, chat: t.encode_chat(chat), lambda t, chat: t.apply_chat_template(chat)
    return beside_transformers(name, "smollm", *calls, partial(chats, turns=turns))


def plain_tokenizer(name):
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(fetch(name)))


def chunk_job(name, size, overlap):
    def text_splitter():
        from semantic_text_splitter import TextSplitter

        return TextSplitter.from_huggingface_tokenizer_file(str(fetch(name)), size, overlap).chunks

    def semchunk():
        from semchunk import chunkerify

        encode = plain_tokenizer(name).encode
        return partial(chunkerify(lambda text: len(encode(text)), size), overlap=overlap or None)

    def ours():
        return partial(tokenry.load(fetch(name)).chunks, max_tokens=size, overlap=overlap)

    loads = ours, text_splitter, semchunk
    first, *peers = (entry(load, lambda chunks, text: chunks(text)) for load in loads)
    peers = dict(zip(("semantic-text-splitter", "semchunk"), peers, strict=True))
    return Job(f"chunks {name} {size} {overlap}", first, peers)


def first_words(tokenizer, documents):
    return [[word for text in documents for word in text.split()[:10]]]


def extension_job():
    """`tokenizers` adds tokens in place, so it takes a copy to keep the first tokenizer."""
    ours = entry(lambda: tokenry.load(fetch("gpt2")), tokenry.Tokenizer.with_tokens, first_words)
    load = partial(plain_tokenizer, "gpt2")
    theirs = entry(load, lambda tokenizer, new: copy(tokenizer).add_tokens(new), first_words)
    return Job("with_tokens gpt2", ours, {"tokenizers": theirs})


def alone(method, prepare):
    def call(tokenizer, items):
        return list(map(getattr(tokenizer, method), items))

    return Job(f"{method} gpt2", entry(lambda: tokenry.load(fetch("gpt2")), call, prepare), {})


JOBS = [
    *(beside_transformers(name, "bert", how[0], *how) for name, how in CALLS.items()),
    chat_job("encode_chat", 4),
    chat_job("encode_chat long", 100_000),
    chunk_job("gpt2", 512, 0),
    chunk_job("bert", 128, 16),
    extension_job(),
    alone("spellings", first_words),
    alone("ids_starting_with", first_words),
]
