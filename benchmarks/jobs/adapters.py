"""Each adapter beside the library that it stands in for, which also gives the right output."""

import os
from functools import cache, partial
from importlib import import_module

from benchmarks.checks import each, right_ids, same_as, spell_the_same
from benchmarks.job import Job
from tests.fixtures.fetch import SOURCES, fetch

PADDED = {"padding": True, "truncation": True, "max_length": 64, "return_tensors": "np"}
WINDOWS = {"truncation": "only_second", "max_length": 384, "stride": 128, "padding": True}
WINDOWS |= {"return_overflowing_tokens": True}
BATCH_SIZE = 256
# What the warm-up loads in place of each tokenizer, since loading one twice may cost nothing.
STAND_INS = {"o200k": "cl100k", "t5-model": "mistral", "mistral": "t5-model", "bert": "smollm"}


def load_tiktoken(name, is_ours):
    os.environ["TIKTOKEN_CACHE_DIR"] = str(fetch(f"{name}-cached").parent)
    library = import_module("tokenry.adapters.tiktoken" if is_ours else "tiktoken")
    return library.get_encoding(f"{name}_base")


def load_sentencepiece(name, is_ours):
    library = import_module("tokenry.adapters.sentencepiece" if is_ours else "sentencepiece")
    return library.SentencePieceProcessor(str(fetch(name)))


def load_transformers(name, is_ours):
    if is_ours:
        from tokenry.adapters.transformers import from_pretrained
    else:
        from_pretrained = import_module("transformers").AutoTokenizer.from_pretrained
    load = partial(from_pretrained, hub_id(name), model_max_length=1 << 30)
    try:  # asking the hub for news would take most of a load's time
        return load(local_files_only=True)
    except OSError:
        return load()


def hub_id(name):
    return SOURCES[name][2]


LOADERS = {
    "tiktoken": cache(load_tiktoken),
    "sentencepiece": cache(load_sentencepiece),
    "transformers": cache(load_transformers),
}


# These make the items of a call from a tokenizer and the texts.
def texts(tokenizer, texts):
    return texts


def batches(tokenizer, items):
    return [items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE)]


def rows(tokenizer, texts):
    return list(map(getattr(tokenizer, "encode_ordinary", tokenizer.encode), texts))


def batches_of_rows(tokenizer, texts):
    return batches(tokenizer, rows(tokenizer, texts))


def pieces(processor, texts):
    return processor.encode(texts, out_type=str)


def token_bytes(encoding, texts):
    return list(map(encoding.decode_tokens_bytes, rows(encoding, texts)))


def beginnings(tokenizer, texts):
    return [text[:300] + " unstab" for text in texts[:20]]


def chats(tokenizer, texts, turns=4):
    roles = "user", "assistant"
    messages = [{"role": roles[at % 2], "content": text} for at, text in enumerate(texts)]
    return [messages[start : start + turns] for start in range(0, len(messages), turns)]


def method(name, *arguments, **options):
    """Return a call of a tokenizer's method on an item."""
    return lambda tokenizer, item: getattr(tokenizer, name)(item, *arguments, **options)


def mapped(name):
    """Return a call of a tokenizer's method on each element of an item."""
    return lambda tokenizer, item: list(map(getattr(tokenizer, name), item))


def pairs(tokenizer, batch):
    return tokenizer(batch, batch[::-1], **PADDED)


def unstable(encoding, text):
    stable, completions = encoding.encode_with_unstable(text, allowed_special="all")
    return stable, sorted(completions)


# By a job's name: the call, and what makes its items.
TIKTOKEN = {
    "encode": (method("encode", disallowed_special=()), texts),
    "encode special": (method("encode", allowed_special="all"), texts),
    "encode_ordinary": (method("encode_ordinary"), texts),
    "encode_to_numpy": (method("encode_to_numpy", allowed_special="all"), texts),
    "encode_batch": (method("encode_batch", allowed_special="all"), batches),
    "encode_with_unstable": (unstable, beginnings),
    "encode_single_token": (mapped("encode_single_token"), token_bytes),
    "decode": (method("decode"), rows),
    "decode_batch": (method("decode_batch"), batches_of_rows),
    "decode_single_token_bytes": (mapped("decode_single_token_bytes"), rows),
    "decode_tokens_bytes": (method("decode_tokens_bytes"), rows),
    "decode_with_offsets": (method("decode_with_offsets"), rows),
}
SENTENCEPIECE = {
    "encode": (method("encode"), texts),
    "encode options": (method("encode", out_type=int, add_eos=True), texts),
    "encode batch": (method("encode"), batches),
    "encode_as_pieces": (method("encode_as_pieces"), texts),
    "encode_as_offset_mapping": (method("encode_as_offset_mapping"), texts),
    "normalize": (method("normalize"), texts),
    "decode": (method("decode"), rows),
    "decode batch": (method("decode"), batches_of_rows),
    "decode_pieces": (method("decode_pieces"), pieces),
    "id_to_piece": (mapped("id_to_piece"), rows),
    "piece_to_id": (mapped("piece_to_id"), pieces),
    "get_score": (mapped("get_score"), rows),
    "is_control": (mapped("is_control"), rows),
}
# A Tokenizer takes these calls too, which model_inputs.py times.
MODEL_INPUTS = {
    "call": (lambda tokenizer, text: tokenizer(text), texts),
    "call batch": (lambda tokenizer, batch: tokenizer(batch), batches),
    "call windows": (lambda tokenizer, text: tokenizer("Who wrote it?", text, **WINDOWS), texts),
    "word_ids": (lambda t, text: t(text.split(), is_split_into_words=True).word_ids(), texts),
}
TRANSFORMERS = MODEL_INPUTS | {
    "tokenize": (method("tokenize"), texts),
    "decode": (method("decode"), rows),
    "convert_ids_to_tokens": (method("convert_ids_to_tokens"), rows),
}


def job(library, name, call, items, cells, check=None):
    """Return a job in which the adapter and its library run the same code."""

    def function(run):
        tokenizer = LOADERS[library](run.tokenizer, run.is_ours)
        return run.each(partial(call, tokenizer), items(tokenizer, run.input))

    return Job(f"{library} {name}", function, check or same_as(library), cells, [library])


def jobs(library, calls, *cells):
    return [job(library, name, call, items, cells) for name, (call, items) in calls.items()]


def loading(library, *names):
    """Return a job that loads a tokenizer and uses it once, in a process that has its imports."""

    def function(run):
        name = STAND_INS[run.tokenizer] if run.is_warm_up else run.tokenizer
        return run.time(lambda: rows(LOADERS[library](name, run.is_ours), run.input[:1]))

    cells = [f"{name} line" for name in names]
    return Job(f"{library} loading", function, same_as(library), cells, [library])


def are_best_spellings(case, text, found):
    """Say whether the best comes first, and all spell the text. Ties come in any order."""
    return found[0] == case.ids(text) and all(spell_the_same(case, text, ids) for ids in found)


NBEST, SAMPLE = method("nbest_encode_as_ids", 5), method("sample_encode_as_ids", -1, 0.1)
PADDED_CELLS = ["bert lines", "bert lines 2-cores"]
JOBS = [
    loading("tiktoken", "o200k"),
    *jobs("tiktoken", TIKTOKEN, "o200k"),
    job("tiktoken", "encode", *TIKTOKEN["encode"], ["cl100k code", "o200k lines"], right_ids),
    loading("sentencepiece", "t5-model", "mistral"),
    *jobs("sentencepiece", SENTENCEPIECE, "t5-model", "mistral"),
    job("sentencepiece", "nbest", NBEST, texts, ["t5-model lines"], each(are_best_spellings)),
    job("sentencepiece", "sample", SAMPLE, texts, ["t5-model", "mistral"], each(spell_the_same)),
    loading("transformers", "bert"),
    *jobs("transformers", TRANSFORMERS, "bert"),
    job("transformers", "padded", method("__call__", **PADDED), batches, PADDED_CELLS),
    job("transformers", "call pairs", pairs, batches, ["bert lines"]),
    job("transformers", "apply_chat_template", method("apply_chat_template"), chats, ["smollm"]),
]
