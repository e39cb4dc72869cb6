"""Multiword expressions: finding listed ones among tokens, and ranking a corpus's collocations."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, count
from math import log, log2, sqrt
from typing import Any, Literal, NamedTuple

from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.text.memo import remembered
from tokenry.text.ngrams import BLOCK, ngrams
from tokenry.unicode import contains, tables

Score = Literal["likelihood", "pmi", "t"]

MAX_WORDS = 10  # in a collocation
_END = None  # the key that marks the end of an expression in a trie


class Collocation(NamedTuple):
    """Some `words` in a row, their `frequency`, and a `score` of how closely they are tied."""

    words: tuple[str, ...]
    frequency: int
    score: float


Expression = str | Sequence[str] | Collocation


@remembered
def folded(token: str) -> str:
    """A token in lower case and decomposed, with a plain apostrophe, for comparing."""
    if token.isascii():
        return token.lower()
    lower = token.replace("’", "'").translate(tables.mapping("lowercase", "2.0"))
    return lower.translate(tables.mapping("nfd", "2.0"))


class Multiwords:
    """Expressions of two or more tokens, which match in any letter case."""

    def __init__(
        self, expressions: Iterable[Expression], split: Callable[[str], list[str]]
    ) -> None:
        if isinstance(expressions, str) or not isinstance(expressions, Iterable):
            raise ArgumentTypeError(
                Option("multiwords"), f" must be a list, not {expressions!r:.60}"
            )
        self.trie: dict[str | None, Any] = {}
        for expression in expressions:
            tokens = _tokens(expression, split)
            node = self.trie
            for token in tokens:
                node = node.setdefault(folded(token), {})
            node[_END] = len(tokens) > 1

    def find(self, tokens: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The range of each expression among the tokens. From the left, the longest wins."""
        keys = list(map(folded, tokens))
        done = 0
        for start in compress(count(), map(self.trie.__contains__, keys)):
            if start < done:
                continue
            node, at = self.trie, start
            while at < len(keys) and keys[at] in node:
                node, at = node[keys[at]], at + 1
                done = at if node.get(_END) else done
            if done > start:
                yield start, done


def _tokens(expression: Expression, split: Callable[[str], list[str]]) -> Sequence[str]:
    if isinstance(expression, Collocation):
        return expression.words
    if isinstance(expression, str):
        return split(expression)
    if isinstance(expression, Sequence) and all(isinstance(token, str) for token in expression):
        return list(map(str, expression))
    raise ArgumentTypeError(f"a multiword must be a str or a list of them, not {expression!r:.60}")


def _likelihood(both: int, left: int, right: int, total: int) -> float:
    """Dunning's G², made negative for words that avoid each other.

    Like each score, it takes the counts of the pair, of its two halves, and of all tokens.
    """
    cells = [
        (both, left * right),
        (left - both, left * (total - right)),
        (right - both, (total - left) * right),
        (total - left - right + both, (total - left) * (total - right)),
    ]
    ratio = 2 * sum(seen * log(seen * total / due) for seen, due in cells if seen > 0 and due)
    return ratio if both * total >= left * right else -ratio


def _pmi(both: int, left: int, right: int, total: int) -> float:
    """Pointwise mutual information, in bits."""
    return log2(both * total / (left * right))


def _t(both: int, left: int, right: int, total: int) -> float:
    """Student's t, for the difference from the count that chance would give."""
    return (both - left * right / total) / sqrt(both)


SCORES: dict[Score, Callable[[int, int, int, int], float]] = {
    "likelihood": _likelihood,
    "pmi": _pmi,
    "t": _t,
}


def collocations(
    documents: Iterable[Iterable[str]],
    n: int = 2,
    *,
    score: Score = "likelihood",
    min_frequency: int = 3,
) -> list[Collocation]:
    """The n-grams that occur together more often than by chance, the best first.

    Each document is a list of tokens. `score` is Dunning's "likelihood" ratio, "pmi" or "t". An
    n-gram of three or more has the score of its weakest division in two. One is left out if it
    occurs under `min_frequency` times, or if a token has no letter or digit.

    >>> collocations([["New", "York", "is", "New", "York"]], min_frequency=2)[0].words
    ('New', 'York')
    """
    if score not in list(SCORES):
        raise ArgumentError(
            Option("score"), f" must be one of {', '.join(SCORES)}; not {score!r:.60}"
        )
    if not (isinstance(n, int) and 2 <= n <= MAX_WORDS and isinstance(min_frequency, int)):
        raise ArgumentError(
            Option("n"),
            f" must be from 2 to {MAX_WORDS}, and ",
            Option("min_frequency"),
            " a whole number",
        )
    counts: Counter[tuple[str, ...]] = Counter()
    for document in documents:
        if isinstance(document, str):
            raise ArgumentTypeError("each document must be a list of tokens: pass [words(text)]")
        tokens = list(document)
        for size in range(1, n + 1):
            for start in range(0, len(tokens), BLOCK):
                counts.update(ngrams(tokens[start : start + BLOCK + size - 1], size))
    return ranked(counts, n, score, min_frequency)


def _is_word(token: str) -> bool:
    return any(contains(tables.property_ranges("alnum"), ord(one)) for one in token)


def ranked(
    counts: Counter[tuple[str, ...]], n: int, score: Score, min_frequency: int
) -> list[Collocation]:
    """The collocations of `n` tokens, given the counts of all n-grams from 1 to `n` tokens."""
    total = sum(seen for gram, seen in counts.items() if len(gram) == 1)
    found = []
    for gram, seen in counts.items():
        if len(gram) == n and seen >= min_frequency and all(map(_is_word, gram)):
            halves = [(counts[gram[:at]], counts[gram[at:]]) for at in range(1, n)]
            weakest = min(SCORES[score](seen, left, right, total) for left, right in halves)
            found.append(Collocation(gram, seen, weakest))
    return sorted(found, key=lambda one: (-one.score, one.words))
