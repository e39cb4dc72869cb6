"""Finds the last tokens of a text, which more text could change, and what they could become."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from tokenry.engine.engine import Engine
from tokenry.spec.models import BPE
from tokenry.tokenizer import Tokenizer


class Completer:
    """Does the work of `Encoding.encode_with_unstable`."""

    def __init__(self, engine: Engine, ranks: dict[bytes, int]) -> None:
        spec = engine.spec
        assert isinstance(spec.model, BPE)
        # `_merge` runs the merges on a whole text, with no splitting.
        model = replace(spec.model, ignore_merges=False)
        self._merge = Tokenizer(replace(spec, model=model, splitters=spec.splitters[1:])).encode
        self._engine, self._ranks, self._sorted = engine, ranks, sorted(ranks)
        self._bytes = {id: token for token, id in ranks.items()}

    def unstable(self, segment: str) -> list[int]:
        """The ids of the last piece and, if that starts blank, of the blank tokens before it."""
        options = self._engine.options(False, False, "error")
        result = self._engine.encode_batch([segment], options, 1, aligned=True)
        ids, words = memoryview(result.ids).cast("i"), memoryview(result.words).cast("i")
        start = bisect_left(words, words[-1]) if words else 0
        while start and self._is_blank(ids[start]) and self._is_blank(ids[start - 1]):
            start -= 1
        return ids[start:].tolist()

    def completions(self, ids: list[int]) -> list[list[int]]:
        """The rows of ids that could spell the same bytes, with their last token going on."""
        tail = self._engine.decoder.decode_bytes(ids, True)
        if not tail:
            return []
        found = [[self._ranks[token]] for token in self._starting_with(tail)]
        for cut in range(1, len(tail)):
            for token in self._starting_with(tail[cut:]):
                found.append(self._cover(tail[:cut] + token, len(tail)))
        # A word that follows would take the last space of a run, and leave the rest as one piece.
        text = tail.decode()
        if len(text) > 1 and text[-1].isspace() and text[-1] not in "\x1c\x1d\x1e\x1f":
            found.append(self._merge(text[:-1]) + self._merge(text[-1]))
        return list(map(list, sorted(set(map(tuple, found)))))

    def _cover(self, data: bytes, size: int) -> list[int]:
        """The first ids of `data`, as many as spell `size` bytes."""
        try:
            ids = self._engine.encoder.encode(data.decode(), False, False, "error")
        except UnicodeDecodeError:
            ids = self._merge(data)
        for count, id in enumerate(ids, 1):
            if (size := size - len(self._bytes[id])) <= 0:
                return ids[:count]
        return ids

    def _starting_with(self, prefix: bytes) -> Iterator[bytes]:
        places = range(bisect_left(self._sorted, prefix), len(self._sorted))
        return takewhile(
            lambda token: token.startswith(prefix), map(self._sorted.__getitem__, places)
        )

    def _is_blank(self, id: int) -> bool:
        return not self._bytes[id].strip(b" \n\t")
