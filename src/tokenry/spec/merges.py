"""Packing BPE's merges from the ways in which files give them, as `MergeList` reads them."""

from collections.abc import Iterable, Sequence

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_AsEncodedString
from cython.cimports.tokenry.native.merges import Merge, MergeList
from cython.cimports.tokenry.native.utf8 import is_continuation
from cython.cimports.tokenry.spec.packer import Packer

from tokenry.errors import FormatError

MAX_RANK = (1 << 29) - 1
# For trying all cuts of all tokens: each costs its token's bytes and 32.
MAX_EFFORT = 1 << 31


def pack_pairs(
    ids: dict[str, int], pairs: Iterable[Sequence[str]], first_rank: int = 0, prefix: str = ""
) -> bytes:
    """Pack merges given in order of rank, each as two tokens or as one string "left right".

    `prefix` marks a token that continues a word; the right token loses it in the join.
    """
    merges = []
    for rank, pair in enumerate(pairs, first_rank):
        halves = pair.split(" ") if isinstance(pair, str) else pair
        if len(halves) != 2:
            raise FormatError(f"merge {rank + 1}, {pair!r:.200}, is not a pair of tokens")
        left, right = halves
        joined = left + (_without(prefix, right) if prefix else right)
        try:
            merges.append((ids[left], ids[right], ids[joined], rank))
        except KeyError as missing:
            raise FormatError(
                f"merge {rank + 1}, {pair!r:.200}, needs the token {missing.args[0]!r:.200},"
                " which is not in the vocabulary"
            ) from None
    return _packed(merges)


def pack_ranked(tokens: tuple[str | None, ...], ranks: dict[str, int]) -> bytes:
    """Pack every way of joining two `tokens` into a token of `ranks`, at that one's rank."""
    packer: Packer = Packer(tokens)
    budget: cython.longlong = MAX_EFFORT
    for token, rank in ranks.items():
        if not 0 <= rank <= MAX_RANK:
            raise FormatError(f"the token {token!r:.200} has the rank {rank}, past {MAX_RANK}")
        budget = _propose_cuts(packer, token, rank, budget)
    return bytes(packer.flush())


def pack_scored(tokens: tuple[str | None, ...], scores: Sequence[float]) -> bytes:
    """As `pack_ranked`, where the token of highest score ranks first, as in SentencePiece."""
    places = {score: rank for rank, score in enumerate(sorted(set(scores), reverse=True))}
    ranks = {token: places[scores[id]] for id, token in enumerate(tokens) if token is not None}
    return pack_ranked(tokens, ranks)


def pack_by_id(tokens: tuple[str | None, ...]) -> bytes | None:
    """As `pack_ranked`, where ranks are ids. None if a token is there twice."""
    packer: Packer = Packer(tokens)
    if packer.repeats:
        return None
    budget: cython.longlong = MAX_EFFORT
    id: cython.int
    for id, token in enumerate(tokens):
        if token is not None:
            budget = _propose_cuts(packer, token, id, budget)
    return bytes(packer.flush())


@cython.cfunc
def _propose_cuts(
    packer: Packer, token: str, rank: cython.int, budget: cython.longlong
) -> cython.longlong:
    """Gives what is left of the budget."""
    spelling: bytes = PyUnicode_AsEncodedString(token, "utf-8", "surrogatepass")
    text: cython.p_uchar = spelling
    size: cython.Py_ssize_t = len(spelling)
    if size and not packer.select(text, size):
        raise FormatError(f"the token {token!r:.200} has a rank but no id")
    cut: cython.Py_ssize_t
    for cut in range(1, size):
        # Trying only the sizes that tokens have keeps a huge token from costing its square.
        if not is_continuation(text[cut]) and packer.has_size(cut) and packer.has_size(size - cut):
            packer.propose(cut, rank)
            budget -= size + 32
            if budget < 0:
                raise FormatError(
                    "the tokens can be cut in two in too many ways; leave out the longest ones"
                )
    PyErr_CheckSignals()
    return budget


def check_merges(merges: bytes, tokens: tuple[str | None, ...]) -> None:
    """Raise unless every merge names three tokens and has a rank of at most MAX_RANK."""
    listed: MergeList = MergeList(merges)
    size: cython.Py_ssize_t = len(tokens)
    most: cython.Py_ssize_t = MAX_RANK
    gaps = bytearray(size)  # small enough for the processor's cache
    is_gap: cython.p_uchar = gaps
    i: cython.Py_ssize_t
    for i in range(size):
        is_gap[i] = tokens[i] is None
    for i in range(listed.count):
        merge: Merge = listed.items[i]
        if max(merge.left, merge.right, merge.joined) >= size or (
            is_gap[merge.left] | is_gap[merge.right] | is_gap[merge.joined]
        ):
            ids = merge.left, merge.right, merge.joined
            strays = [id for id in list(ids) if id >= size or gaps[id]]
            raise FormatError(f"merge {i + 1} has the id {strays[0]}, which no token has")
        if merge.rank > most:
            raise FormatError(f"merge {i + 1} has the rank {merge.rank}, past {MAX_RANK}")


def _without(prefix: str, token: str) -> str:
    """Drop as many bytes as the prefix has, whatever they are, as `tokenizers` does."""
    if len(token.encode()) < len(prefix.encode()):
        raise FormatError(f"a merge ends in {token!r:.80}, which lacks the prefix {prefix!r:.80}")
    return token.encode()[len(prefix.encode()) :].decode(errors="surrogateescape")


def _packed(merges: list[tuple[int, int, int, int]]) -> bytes:
    try:
        return MergeList.of(merges).packed
    except OverflowError:
        stray = next(n for merge in merges for n in merge if not 0 <= n <= MAX_RANK)
        raise FormatError(f"the id or rank {stray} is not between 0 and {MAX_RANK}") from None
