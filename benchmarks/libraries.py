"""Tokenry and its peers behind one interface, each through its fastest calls.

A library is imported only when it is loaded, so that its import can be timed and its absence
harms no other. None adds a template: several cannot.
"""

from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Files:
    """One tokenizer in each form at hand."""

    original: str
    json: str
    model: str | None
    options: dict  # the pattern and special tokens, if the original is a rank file


class Library:
    """Subclasses load in `__init__(files)`, and give `encode(text)` as a list of ints."""

    @staticmethod
    def reads(files):
        """Whether the tokenizer comes in a form that this library is made for."""
        return True

    def encode_batch(self, texts):
        """The ids in the library's fastest form."""
        return self.tokenizer.encode_batch(texts, add_special_tokens=False)

    def rows(self, batch):
        """A sequence of ids for each document in a result of `encode_batch`; never timed."""
        return batch

    def decode_batch(self, rows):
        return self.tokenizer.decode_batch(rows, skip_special_tokens=False)


class Tokenry(Library):
    def __init__(self, files):
        import tokenry

        self.tokenizer = tokenry.load(files.original, **files.options)

    def encode(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False)


class Tokenizers(Library):
    def __init__(self, files):
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(files.json)

    def encode(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)

    def rows(self, batch):
        return [encoding.ids for encoding in batch]


class Tokenizers1(Tokenizers):
    def __init__(self, files):
        super().__init__(files)
        self.tokenizer = self.tokenizer.compile()

    encode_batch = Library.encode_batch

    def decode_batch(self, rows):
        return [self.tokenizer.decode(row, skip_special_tokens=False) for row in rows]


class Transformers(Library):
    @staticmethod
    def reads(files):
        return False  # it only adds to the time of tokenizers, so it runs where a job names it

    def __init__(self, files):
        from transformers import PreTrainedTokenizerFast

        self.tokenizer = PreTrainedTokenizerFast(tokenizer_file=files.json)

    def encode(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False)

    def encode_batch(self, texts):
        return self.tokenizer(texts, add_special_tokens=False)["input_ids"]


class Gigatoken(Library):
    def __init__(self, files):
        from gigatoken import Tokenizer

        if files.original == files.model:
            self.tokenizer = Tokenizer.from_sentencepiece(files.model)
        else:
            self.tokenizer = Tokenizer(files.json)

    def encode(self, text):
        return self.tokenizer.encode(text).tolist()

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch(texts)

    def rows(self, batch):
        return [row.to_numpy() for row in batch]

    def decode_batch(self, rows):
        return [self.tokenizer.decode(row).decode(errors="replace") for row in rows]


class Fastokens(Library):
    def __init__(self, files):
        from fastokens import Tokenizer

        self.tokenizer = Tokenizer.from_file(files.json)

    def encode(self, text):
        return self.tokenizer.encode_ordinary(text).ids

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch_flat(texts)

    def rows(self, batch):
        ids, bounds = memoryview(batch[0]).cast("I"), memoryview(batch[1]).cast("Q")
        return [ids[start:end] for start, end in pairwise(bounds)]


class Nanotoken(Library):
    def __init__(self, files):
        from nanotoken import Tokenizer

        self.tokenizer = Tokenizer(files.json)

    def encode(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False).tolist()


class Tokie(Library):
    def __init__(self, files):
        from tokie import Tokenizer

        self.tokenizer = Tokenizer.from_json(files.json)

    def encode(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch_flat(texts, add_special_tokens=False)

    def rows(self, batch):
        ids, lengths = batch
        return [ids[start:end] for start, end in pairwise([0, *lengths.cumsum()])]

    def decode_batch(self, rows):
        return self.tokenizer.decode_batch(rows)


class Tiktoken(Library):
    @staticmethod
    def reads(files):
        return bool(files.options)

    def __init__(self, files):
        from tiktoken import Encoding
        from tiktoken.load import load_tiktoken_bpe

        self.tokenizer = Encoding(
            "",
            pat_str=files.options["pattern"],
            mergeable_ranks=load_tiktoken_bpe(files.original),
            special_tokens=files.options["special_tokens"],
        )

    def encode(self, text):
        return self.tokenizer.encode_ordinary(text)

    def encode_batch(self, texts):
        return [self.tokenizer.encode_to_numpy(text, disallowed_special=()) for text in texts]

    def decode_batch(self, rows):
        return list(map(self.tokenizer.decode, rows))


class SentencePiece(Library):
    @staticmethod
    def reads(files):
        return files.model is not None

    def __init__(self, files):
        from sentencepiece import SentencePieceProcessor

        self.tokenizer = SentencePieceProcessor(model_file=files.model)
        self.renumbered = files.model.endswith("xlmr.model")

    def renumber(self, ids):
        """XLM-R's ids are one above those of its .model file, and its unknown id is 3."""
        return [n + 1 if n else 3 for n in ids]

    def encode(self, text):
        ids = self.tokenizer.encode(text)
        return self.renumber(ids) if self.renumbered else ids

    def encode_batch(self, texts):
        return self.tokenizer.encode(texts, return_type="numpy")

    def rows(self, batch):
        return [self.renumber(row.tolist()) for row in batch] if self.renumbered else batch

    def decode_batch(self, rows):
        return self.tokenizer.decode(rows)


class Kitoken(Library):
    def __init__(self, files):
        from kitoken import Kitoken

        self.tokenizer = Kitoken.from_tokenizers_file(files.json)

    def encode(self, text):
        return self.tokenizer.encode(text, True)

    def encode_batch(self, texts):
        return self.tokenizer.encode_all(texts, True)

    def decode_batch(self, rows):
        return [text.decode(errors="replace") for text in self.tokenizer.decode_all(rows, True)]


LIBRARIES = {
    library.__name__.lower(): library
    for library in [
        Tokenry,
        Gigatoken,
        Fastokens,
        Nanotoken,
        Tokie,
        Tokenizers1,
        Tokenizers,
        Tiktoken,
        SentencePiece,
        Kitoken,
        Transformers,
    ]
}
