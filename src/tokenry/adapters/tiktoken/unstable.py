"""The last tokens of a text, which more text could change, and what they could become."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, takewhile

from msgspec.structs import replace

from tokenry.spec.models import BPE
from tokenry.tokenizer import Tokenizer


class Completer:
    def __init__(self, tokenizer: Tokenizer, ranks: dict[bytes, int]) -> None:
        spec = tokenizer.spec
        assert isinstance(spec.model, BPE)
        model = replace(spec.model, ignore_merges=False)
        self._merge = Tokenizer(replace(spec, model=model, splitters=spec.splitters[1:])).encode
        self._tokenizer, self._ranks, self._sorted = tokenizer, ranks, sorted(ranks)

    def unstable(self, segment: str) -> list[int]:
        """The ids of the last piece and, if that starts blank, of the blank tokens before it."""
        tokens = self._tokenizer.tokenize(segment)
        ids = [token.id for token in tokens]
        start = sum(token.word != tokens[-1].word for token in tokens)
        while start and self._is_blank(ids[start]) and self._is_blank(ids[start - 1]):
            start -= 1
        return ids[start:]

    def completions(self, ids: list[int]) -> list[list[int]]:
        """The sequences of ids that could spell the same bytes, with the last running on."""
        tail = self._tokenizer.decode_bytes(ids)
        if not tail:
            return []
        found = [[self._ranks[token]] for token in self._starting_with(tail)]
        for cut in range(1, len(tail)):
            for token in self._starting_with(tail[cut:]):
                found.append(self._cover(tail[:cut] + token, len(tail)))
        # What follows can take the last space of a run for itself.
        text = tail.decode()
        if len(text) > 1 and text[-1].isspace() and text[-1] not in "\x1c\x1d\x1e\x1f":
            found.append(self._merge(text[:-1]) + self._merge(text[-1]))
        return list(map(list, sorted(set(map(tuple, found)))))

    def _cover(self, data: bytes, size: int) -> list[int]:
        """The first ids of `data`, as many as spell `size` bytes."""
        try:
            ids = self._tokenizer.encode(data.decode())
        except UnicodeDecodeError:
            ids = self._merge(data)
        ends = list(accumulate(map(len, map(self._tokenizer.id_to_bytes, ids))))
        return ids[: bisect_left(ends, size) + 1]

    def _starting_with(self, prefix: bytes) -> Iterator[bytes]:
        places = range(bisect_left(self._sorted, prefix), len(self._sorted))
        return takewhile(
            lambda token: token.startswith(prefix), map(self._sorted.__getitem__, places)
        )

    def _is_blank(self, id: int) -> bool:
        return not self._tokenizer.id_to_bytes(id).strip(b" \n\t")
