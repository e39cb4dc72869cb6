"""Train 32,000 tokens from a file, with the same split in every library.

Each trainer imports its library and returns the call to time. That call returns a function that
counts the tokens of some texts. The table, in benchmarks/training.py, has cells of its own.
"""

import io
from pathlib import Path

from benchmarks.jobs import timed
from benchmarks.worker import megabytes

CELLS = []
SIZE = 32_000
GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"


def run(_, request):
    """The seconds, the process's peak MB, and the tokens of the unseen texts."""
    library, algorithm, path, unseen = request
    seconds, count = timed(TRAINERS[algorithm][library](algorithm, path, SIZE))
    return seconds, megabytes("VmHWM"), count(unseen)


def lines(path):
    with open(path, encoding="utf-8") as file:
        yield from (line.rstrip("\n") for line in file)


def by_ranks(ranks):
    def count(texts):
        from tiktoken import Encoding

        encoding = Encoding("", pat_str=GPT2, mergeable_ranks=dict(ranks()), special_tokens={})
        return sum(len(encoding.encode_ordinary(text)) for text in texts)

    return count


def by_tokenizers(make):
    return lambda texts: sum(map(len, make().encode_batch_fast(texts)))


def byte_level(model):
    from tokenizers import Tokenizer, pre_tokenizers

    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return tokenizer


def with_tokenry(algorithm, path, size):
    from tokenry import train

    split = {"bpe": "gpt2", "wordpiece": "bert", "unigram": "sentencepiece"}[algorithm]

    def learn():
        tokenizer = train(Path(path), algorithm, size, split, lines=algorithm == "unigram")
        return lambda texts: len(tokenizer.encode_batch(texts).ids)

    return learn


def with_tokenizers(algorithm, path, size):
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    common = {"vocab_size": size, "show_progress": False}
    if algorithm == "bpe":
        tokenizer = byte_level(models.BPE())
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(**common, initial_alphabet=alphabet)
    elif algorithm == "wordpiece":
        tokenizer = Tokenizer(models.WordPiece())
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        trainer = trainers.WordPieceTrainer(**common, special_tokens=["[UNK]"])
    else:
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.UnigramTrainer(**common, special_tokens=["<unk>"], unk_token="<unk>")

    def learn():
        if algorithm == "unigram":  # from a file it would learn the line ends too
            tokenizer.train_from_iterator(lines(path), trainer)
        else:
            tokenizer.train([path], trainer)
        return by_tokenizers(lambda: tokenizer)

    return learn


def with_gigabpe(_, path, size):
    from gigabpe import train_bpe

    def learn():
        vocab, merges = train_bpe([path], size, pretokenizer="bytelevel")

        def make():
            from tokenizers import models

            return byte_level(models.BPE(vocab, merges))

        return by_tokenizers(make)

    return learn


def with_gigatoken(_, path, size):
    from gigatoken import train_bpe

    def learn():
        vocab, _ = train_bpe(Path(path), size, [])
        return by_ranks(lambda: ((token, id) for id, token in vocab.items()))

    return learn


def with_rustbpe(_, path, size):
    from rustbpe import Tokenizer

    def learn():
        tokenizer = Tokenizer()
        with open(path, encoding="utf-8") as file:
            blocks = iter(lambda: "".join(file.readlines(1 << 14)), "")
            tokenizer.train_from_iterator(blocks, size, buffer_size=256, pattern=GPT2)
        return by_ranks(lambda: ((bytes(t), id) for t, id in tokenizer.get_mergeable_ranks()))

    return learn


def with_sentencepiece(_, path, size):
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    def learn():
        model = io.BytesIO()
        SentencePieceTrainer.train(
            input=path,
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            byte_fallback=True,
            character_coverage=1.0,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            split_by_unicode_script=False,
            split_by_number=False,
            max_sentence_length=1 << 20,
            num_threads=2,
            minloglevel=2,
        )
        processor = SentencePieceProcessor(model_proto=model.getvalue())
        return lambda texts: sum(map(len, processor.encode(texts)))

    return learn


BOTH = {"tokenry": with_tokenry, "tokenizers": with_tokenizers}
TRAINERS = {
    "bpe": BOTH | {"gigabpe": with_gigabpe, "gigatoken": with_gigatoken, "rustbpe": with_rustbpe},
    "wordpiece": BOTH,
    "unigram": BOTH | {"sentencepiece": with_sentencepiece},
}
