"""Each library's trainer, with the same split in all.

A trainer learns so many tokens from a text file. It returns a function that counts the tokens of
some texts, which does its own loading so that none of it is timed.
"""

import io
import os
from pathlib import Path

from tests.fixtures.ranks import GPT2

SPLITS = {"bpe": "gpt2", "wordpiece": "bert", "unigram": "sentencepiece"}


def by_ranks(ranks):
    """Return a counter for BPE from a function that gives pairs of a token and its rank."""

    def count(texts):
        from tiktoken import Encoding

        encoding = Encoding("", pat_str=GPT2, mergeable_ranks=dict(ranks()), special_tokens={})
        return sum(len(encoding.encode_ordinary(text)) for text in texts)

    return count


def byte_level(*vocabulary):
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.BPE(*vocabulary))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return tokenizer


def with_tokenry(algorithm, path, size):
    from tokenry import train

    tokenizer = train(Path(path), algorithm, size, SPLITS[algorithm], lines=algorithm == "unigram")
    return lambda texts: len(tokenizer.encode_batch(texts).ids)


def with_tokenizers(algorithm, path, size):
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    common = {"vocab_size": size, "show_progress": False}
    if algorithm == "bpe":
        tokenizer, alphabet = byte_level(), pre_tokenizers.ByteLevel.alphabet()
        tokenizer.train([path], trainers.BpeTrainer(**common, initial_alphabet=alphabet))
    elif algorithm == "wordpiece":
        tokenizer = Tokenizer(models.WordPiece())
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.train([path], trainers.WordPieceTrainer(**common, special_tokens=["[UNK]"]))
    else:
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.UnigramTrainer(**common, special_tokens=["<unk>"], unk_token="<unk>")
        with open(path, encoding="utf-8") as file:  # from a path it would learn the line ends too
            tokenizer.train_from_iterator((line.rstrip("\n") for line in file), trainer)
    return lambda texts: sum(map(len, tokenizer.encode_batch_fast(texts)))


def words_with_tokenizers(texts, size):
    """Return a tokenizer of whole words. Unlike the others, this trainer takes the texts."""
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.WordLevel(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    options = {"vocab_size": size, "show_progress": False, "special_tokens": ["<unk>"]}
    tokenizer.train_from_iterator(texts, trainers.WordLevelTrainer(**options))
    return tokenizer


def with_gigabpe(_, path, size):
    from gigabpe import train_bpe

    vocabulary = train_bpe([path], size, pretokenizer="bytelevel")
    return lambda texts: sum(map(len, byte_level(*vocabulary).encode_batch_fast(texts)))


def with_gigatoken(_, path, size):
    from gigatoken import train_bpe

    vocabulary, _ = train_bpe(Path(path), size, [])
    return by_ranks(lambda: ((token, id) for id, token in vocabulary.items()))


def with_rustbpe(_, path, size):
    from rustbpe import Tokenizer

    tokenizer = Tokenizer()
    with open(path, encoding="utf-8") as file:
        blocks = iter(lambda: "".join(file.readlines(1 << 14)), "")
        tokenizer.train_from_iterator(blocks, size, buffer_size=256, pattern=GPT2)
    return by_ranks(lambda: ((bytes(token), id) for token, id in tokenizer.get_mergeable_ranks()))


def with_sentencepiece(_, path, size):
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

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
        num_threads=len(os.sched_getaffinity(0)),
        minloglevel=2,
    )
    return lambda texts: sum(map(len, SentencePieceProcessor(None, model.getvalue()).encode(texts)))


TRAINERS = {
    "tokenry": with_tokenry,
    "gigabpe": with_gigabpe,
    "gigatoken": with_gigatoken,
    "rustbpe": with_rustbpe,
    "sentencepiece": with_sentencepiece,
    "tokenizers": with_tokenizers,
}
