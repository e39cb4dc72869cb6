"""Merges whose ranks may tie, as the strict list that tokenizer.json needs.

Wherever a token is formed, the merges inside it run as they do on its text alone. So only the last
of those can ever form it, and its other merges can go. That settles every tie in a rank file.
"""

import heapq
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from tokenry.errors import ConversionError
from tokenry.spec.models import BPE

_LONGEST_RUN = 256


class Merge(NamedTuple):
    rank: int
    left: str
    right: str
    joined: str


Table = dict[tuple[str, str], Merge]


def strict_merges(model: BPE) -> list[tuple[str, str]]:
    table = _table(_unpacked(model))
    merges = sorted(table.values())
    if len({merge.rank for merge in merges}) < len(merges):
        _require_plain_symbols(model, merges)
        merges = _untied(_final_merges(table))
    skipped = len(model.prefix.encode())
    for _, left, right, joined in merges:
        if left.encode() + right.encode()[skipped:] != joined.encode():
            raise ConversionError(f"{left!r} and {right!r} merge into {joined!r}, not their sum")
    return [(merge.left, merge.right) for merge in merges]


def forming_merges(model: BPE) -> list[Merge]:
    """The one merge that can form each token from text, in order of rank.

    With an affix, a token's text does not tell its first symbols, so all its merges count.
    """
    table = _table(_unpacked(model))
    return sorted(table.values()) if model.prefix or model.suffix else _final_merges(table)


def _unpacked(model: BPE) -> Iterable[Merge]:
    tokens = [token or "" for token in model.tokens]
    numbers = iter(memoryview(model.merges).cast("I"))
    for left, right, joined, rank in zip(numbers, numbers, numbers, numbers, strict=True):
        yield Merge(rank, tokens[left], tokens[right], tokens[joined])


def _table(merges: Iterable[Merge]) -> Table:
    return {(merge.left, merge.right): merge for merge in merges}


def _halves(merges: list[Merge]) -> set[str]:
    return {half for merge in merges for half in (merge.left, merge.right)}


def _require_plain_symbols(model: BPE, merges: list[Merge]) -> None:
    """The argument above needs every merge to start from the characters of a text."""
    stand_ins = {f"<0x{byte:02X}>" for byte in range(256) if model.byte_fallback}
    if model.unk_id is not None:
        stand_ins.add(model.tokens[model.unk_id] or "")
    if model.prefix or model.suffix or _halves(merges) & (stand_ins | {""}):
        raise ConversionError(
            "merges tie in rank, and involve a prefix, a suffix, or a byte, unknown or empty token"
        )


def _final_merges(table: Table) -> list[Merge]:
    """The one merge that forms each token, in order of rank."""
    tokens = {merge.joined for merge in table.values()}
    runs = (_run(token, table) for token in tokens)
    return sorted(last for symbols, last in runs if last and len(symbols) == 1)


def _untied(merges: list[Merge]) -> list[Merge]:
    groups = [list(group) for _, group in groupby(merges, lambda merge: merge.rank)]
    for group in groups:
        if len(group) > 1:
            group.sort(key=lambda merge: -len(merge.joined))
            if group is not groups[-1] or not _is_order_of_runs(group, merges[: -len(group)]):
                raise ConversionError(
                    f"the tokens {group[0].joined!r:.80} and {group[1].joined!r:.80} tie in rank,"
                    " and no strict order of merges is known to give the same ids"
                )
    return [merge for group in groups for merge in group]


def _is_order_of_runs(tied: list[Merge], earlier: list[Merge]) -> bool:
    """Whether `tied` only builds runs of one character, and the same ones in this order as tied.

    They rank last and feed no earlier merge, so they act alone on what is left of each run. A
    spelling is BPE's if each two neighbours are, so runs of up to two tokens decide all lengths.
    """
    runs = {merge.joined for merge in tied}
    characters, longest = set("".join(runs)), max(map(len, runs))
    if len(characters) > 1 or longest > _LONGEST_RUN:
        return False
    if _halves(earlier) & runs or not _halves(tied) <= runs | characters:
        return False
    character = characters.pop()
    before = _table(tied)
    after = _table(merge._replace(rank=rank) for rank, merge in enumerate(tied))
    texts = (character * length for length in range(2 * longest + 1))
    return all(_run(text, before)[0] == _run(text, after)[0] for text in texts)


def _run(text: str, table: Table) -> tuple[list[str], Merge | None]:
    """The tokens of a text, and the last merge made."""
    symbols = ["", *text, ""]  # a symbol that is merged away becomes empty too
    previous, following = list(range(-1, len(symbols))), list(range(1, len(symbols) + 1))
    queue: list[tuple[int, int, Merge]] = []
    last = None

    def offer(at: int) -> None:
        if merge := table.get((symbols[at], symbols[following[at]])):
            heapq.heappush(queue, (merge.rank, at, merge))

    for at in range(1, len(text)):
        offer(at)
    while queue:
        _, at, merge = heapq.heappop(queue)
        right = following[at]
        if symbols[at] == merge.left and symbols[right] == merge.right:
            symbols[at], symbols[right], last = merge.joined, "", merge
            following[at] = following[right]
            previous[following[at]] = at
            offer(previous[at])
            offer(at)
    return [symbol for symbol in symbols if symbol], last
