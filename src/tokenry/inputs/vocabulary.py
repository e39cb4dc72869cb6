"""Answers questions about a vocabulary, for checking or steering a model's answer by id."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from tokenry import unicode
from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentError, ArgumentTypeError, EncodeError
from tokenry.forking import cached_property

# Text to put before a word, since many tokenizers add a space at the start of a text.
_LEAD_INS = ("", "\n", "(")


class VocabularyQueries:
    """The look-ups behind `Tokenizer.spellings` and `Tokenizer.ids_starting_with`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def spellings(self, word: str) -> dict[str, list[int]]:
        """The ids of a word in each letter case, with and without a space before it."""
        if not isinstance(word, str):
            raise ArgumentTypeError(f"a word must be a str, not {type(word).__name__}")
        if not (word := word.strip(" ")):
            raise ArgumentError("the word is empty")
        texts = [space + form for form in _cases(word) for space in ("", " ")]
        return {text: ids for text in texts if (ids := self._spell(text))}

    def _spell(self, text: str) -> list[int]:
        """The ids that write a text in the middle of another, or none if it cannot be spelled."""
        wanted, decoder = text.encode(errors="replace"), self._engine.decoder
        for lead_in in _LEAD_INS:
            ids = self._encode(lead_in + text)
            endings = accumulate(map(decoder.token_bytes, reversed(ids)), lambda a, b: b + a)
            for count, ending in enumerate(endings, 1):
                if ending == wanted:
                    return ids[-count:]
                if not wanted.endswith(ending):
                    break
        return self._encode(text)  # the normalizer gives it the ids of another spelling

    def _encode(self, text: str) -> list[int]:
        try:
            ids = self._engine.encoder.encode(text, False, False, "error")
        except EncodeError:
            return []
        return [] if self._engine.spec.model.unk_id in ids else ids

    def starting_with(self, prefix: str | bytes) -> list[int]:
        """The ids, in order and none special, whose bytes start with a prefix."""
        if isinstance(prefix, str):
            prefix = prefix.encode(errors="surrogatepass")
        if not isinstance(prefix, bytes):
            raise ArgumentTypeError(f"a prefix must be str or bytes, not {type(prefix).__name__}")
        spellings, ids = self._sorted
        first = bisect_left(spellings, prefix)
        end = bisect_left(spellings, True, first, key=lambda data: not data.startswith(prefix))
        return sorted(ids[first:end])

    @cached_property
    def _sorted(self) -> tuple[list[bytes], list[int]]:
        """The bytes of the tokens that are not special, in order, and their ids."""
        spec, tokens = self._engine.spec, self._engine.tokens
        special = {token.id for token in spec.added if token.special} | {spec.model.unk_id}
        ids = [id for id, token in enumerate(tokens) if token is not None and id not in special]
        spellings = dict(zip(ids, map(self._engine.decoder.token_bytes, ids), strict=True))
        ids.sort(key=spellings.__getitem__)
        return [spellings[id] for id in ids], ids


def _cases(word: str) -> Iterator[str]:
    """A word as it is given, in lower case, capitalized, and in capitals."""
    lower = word.translate(unicode.mapping("lowercase"))
    if len(word) > 1 and word.endswith("Σ"):
        lower = lower[:-1] + "ς"
    yield word
    yield lower
    yield lower[0].translate(_uppercase()) + lower[1:]
    yield word.translate(_uppercase())


@cache
def _uppercase() -> dict[int, str]:
    """The capital of each small letter. Of several, such as K and the kelvin sign, the first."""
    pairs = sorted(unicode.mapping("lowercase").items(), reverse=True)
    table = {ord(small): chr(capital) for capital, small in pairs if len(small) == 1}
    return table | str.maketrans({"ß": "SS", "ς": "Σ", "ı": "I"})
