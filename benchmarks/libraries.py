"""Tokenry and its peers behind one interface, each through its fastest calls.

A library is imported only when it is loaded, so that its absence harms no other. This module
imports next to nothing itself, so that timing a library's import misses none of its cost.
"""

from collections import namedtuple
from itertools import pairwise

# One tokenizer in each form at hand. `original` is the file that its makers publish, and `model`
# is SentencePiece's file or None. A rank file has a `pattern`, and pairs of a token and its id.
Files = namedtuple("Files", ["original", "json", "model", "pattern", "special_tokens"])


class UnsupportedError(Exception):
    """The tokenizer does not come in the form that a library reads."""


def rank_file(files):
    if not files.pattern:
        raise UnsupportedError
    return files.original


class Library:
    """A subclass gives `load(files)`, and whichever calls differ from those of `tokenizers`."""

    def __init__(self, files):
        self.files = files
        self.tokenizer = self.load(files)

    def encode(self, text):
        """Return a list of ints, with no template: several libraries cannot add one."""
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    def encode_batch(self, texts):
        """Return the ids in the library's fastest form."""
        return self.tokenizer.encode_batch(texts, add_special_tokens=False)

    def rows(self, batch):
        """Return each document's ids, from a result of `encode_batch`. This is never timed."""
        return batch

    def count(self, text):
        return len(self.encode(text))

    def decode_batch(self, rows):
        return self.tokenizer.decode_batch(rows, skip_special_tokens=False)


class Tokenry(Library):
    def load(self, files):
        import tokenry

        if files.pattern:
            special = dict(files.special_tokens)
            return tokenry.load(files.original, pattern=files.pattern, special_tokens=special)
        return tokenry.load(files.original)

    def encode(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False)

    def count(self, text):
        return self.tokenizer.count(text, add_special_tokens=False)


class Tokenizers(Library):
    def load(self, files):
        from tokenizers import Tokenizer

        return Tokenizer.from_file(files.json)

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)

    def rows(self, batch):
        return [encoding.ids for encoding in batch]


class Tokenizers1(Tokenizers):
    encode_batch = Library.encode_batch

    def load(self, files):
        return super().load(files).compile()

    def decode_batch(self, rows):
        return [self.tokenizer.decode(row, skip_special_tokens=False) for row in rows]


class Gigatoken(Library):
    def load(self, files):
        from gigatoken import Tokenizer

        if files.original == files.model:
            return Tokenizer.from_sentencepiece(files.model)
        return Tokenizer(files.json)

    def __init__(self, files):
        super().__init__(files)
        self.backend = self.tokenizer.backend  # its calls skip a layer of Python

    def encode(self, text):
        return self.backend.encode(text).tolist()

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch(texts)

    def rows(self, batch):
        import awkward

        ids, lengths = awkward.flatten(batch).to_numpy(), awkward.num(batch).to_numpy()
        return between(ids, [0, *lengths.cumsum()])

    def decode_batch(self, rows):
        return [self.backend.decode(row).decode(errors="replace") for row in rows]


class GigatokenRanks(Gigatoken):
    def load(self, files):
        from gigatoken import Tokenizer

        path = rank_file(files)
        scheme = path.rpartition("/")[2].removesuffix(".tiktoken")  # it has its own patterns
        return Tokenizer.from_tiktoken(path, scheme, dict(files.special_tokens))


class Snaptokens(Library):
    def load(self, files):
        from snaptokens import Tokenizer

        return Tokenizer.from_file(files.json)

    def encode(self, text):
        return self.tokenizer.encode(text).ids

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch_flat(texts)

    def rows(self, batch):
        return packed_rows(*batch)


class Fastokens(Snaptokens):
    def load(self, files):
        from fastokens import Tokenizer

        return Tokenizer.from_file(files.json)

    def encode(self, text):
        return self.tokenizer.encode_ordinary(text).ids


class FastokensRanks(Fastokens):
    def load(self, files):
        from fastokens import Tokenizer

        return Tokenizer.from_tiktoken(rank_file(files), files.pattern, dict(files.special_tokens))


class Splintr(Library):
    def load(self, files):
        from splintr import from_json

        return from_json(files.json)

    def __init__(self, files):
        super().__init__(files)
        self.encode = self.tokenizer.encode_raw
        self.decode_batch = self.tokenizer.decode_batch

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch_flat(texts)

    def rows(self, batch):
        """Take off the template, which its batches always have."""
        templated, bare = self.tokenizer.encode("a"), self.encode("a")
        before = templated.index(bare[0])
        after = len(templated) - before - len(bare)
        return [row[before : len(row) - after] for row in packed_rows(*batch)]


class SplintrRanks(Splintr):
    def load(self, files):
        from splintr import Tokenizer

        return Tokenizer(rank_file(files), files.pattern, dict(files.special_tokens))


class Nanotoken(Library):
    def load(self, files):
        from nanotoken import Tokenizer

        return Tokenizer(files.json)

    def __init__(self, files):
        super().__init__(files)
        self.backend = self.tokenizer.backend  # its calls skip a layer of Python

    def encode(self, text):
        return self.backend.encode(text, False).tolist()


class Tokie(Library):
    def load(self, files):
        from tokie import Tokenizer

        return Tokenizer.from_json(files.json)

    def __init__(self, files):
        super().__init__(files)
        self.count = self.tokenizer.count_tokens
        self.decode_batch = self.tokenizer.decode_batch

    def encode_batch(self, texts):
        return self.tokenizer.encode_batch_flat(texts, add_special_tokens=False)

    def rows(self, batch):
        ids, lengths = batch
        return between(ids, [0, *lengths.cumsum()])


class Tiktoken(Library):
    def load(self, files):
        from tiktoken import Encoding
        from tiktoken.load import load_tiktoken_bpe

        ranks, special = load_tiktoken_bpe(rank_file(files)), dict(files.special_tokens)
        return Encoding("", pat_str=files.pattern, mergeable_ranks=ranks, special_tokens=special)

    def __init__(self, files):
        super().__init__(files)
        self.encode = self.tokenizer.encode_ordinary

    def encode_batch(self, texts):
        return [self.tokenizer.encode_to_numpy(text, disallowed_special=()) for text in texts]

    def decode_batch(self, rows):
        return list(map(self.tokenizer.decode, rows))


class SentencePiece(Library):
    def load(self, files):
        from sentencepiece import SentencePieceProcessor

        if not files.model:
            raise UnsupportedError
        # XLM-R's tokenizer.json has ids one above those of its .model, and 3 for the unknown.
        self.is_renumbered = files.original.endswith("xlmr.json")
        return SentencePieceProcessor(model_file=files.model)

    def renumbered(self, ids):
        return [id + 1 if id else 3 for id in ids] if self.is_renumbered else ids

    def encode(self, text):
        return self.renumbered(self.tokenizer.encode(text))

    def encode_batch(self, texts):
        return self.tokenizer.encode(texts, return_type="numpy")

    def rows(self, batch):
        return [self.renumbered(row.tolist()) for row in batch]

    def decode_batch(self, rows):
        if self.is_renumbered:
            rows = [[0 if id == 3 else id - 1 for id in row] for row in rows]
        return self.tokenizer.decode(rows)


class Kitoken(Library):
    def load(self, files):
        from kitoken import Kitoken

        return Kitoken.from_file(files.original)

    def encode(self, text):
        return self.tokenizer.encode(text, True)

    def encode_batch(self, texts):
        return self.tokenizer.encode_all(texts, True)

    def decode_batch(self, rows):
        return [text.decode(errors="replace") for text in self.tokenizer.decode_all(rows, True)]


def between(ids, bounds):
    return [ids[start:end] for start, end in pairwise(bounds)]


def packed_rows(ids, bounds):
    """Return the rows in two buffers: one of 32-bit ids, and one of 64-bit bounds."""
    return between(memoryview(ids).cast("I"), memoryview(bounds).cast("Q"))


# A library that reads both tokenizer.json and rank files is here twice, as its speed differs.
LIBRARIES = {
    "tokenry": Tokenry,
    "gigatoken": Gigatoken,
    "gigatoken-ranks": GigatokenRanks,
    "fastokens": Fastokens,
    "fastokens-ranks": FastokensRanks,
    "snaptokens": Snaptokens,
    "splintr": Splintr,
    "splintr-ranks": SplintrRanks,
    "nanotoken": Nanotoken,
    "tokie": Tokie,
    "tokenizers1": Tokenizers1,
    "sentencepiece": SentencePiece,
    "tiktoken": Tiktoken,
    "kitoken": Kitoken,
    "tokenizers": Tokenizers,
}
PEERS = [name for name in LIBRARIES if name != "tokenry"]
