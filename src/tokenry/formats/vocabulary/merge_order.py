"""Merges whose ranks may tie, as the strict list that tokenizer.json needs.

Wherever a token is formed, the merges inside it run as they do on its text alone. So only the last
of those can ever form it, and its other merges can go. That settles every tie in a rank file.
"""

from typing import NamedTuple

from tokenry.errors import ConversionError
from tokenry.formats.vocabulary.merge_runner import Replay, first_mismatch
from tokenry.native.merges import MergeList
from tokenry.spec.models import BPE, BYTE_TOKENS

_LONGEST_RUN = 256


class Merge(NamedTuple):
    rank: int
    left: str
    right: str
    joined: str


def strict_merges(model: BPE) -> list[tuple[str, str]]:
    return [(merge.left, merge.right) for merge in _unpacked(strict_order(model), model)]


def strict_order(model: BPE) -> MergeList:
    """The merges, in an order that gives the model's ids though their ranks are ignored."""
    replay = Replay(model)
    packed: MergeList = replay.merges
    if not packed.ranks_rise():
        _require_plain_symbols(model, packed)
        packed = replay.finals()
    if not packed.ranks_rise():
        packed = _untied(packed, model)
    if (index := first_mismatch(packed, model.tokens, len(model.prefix.encode()))) is not None:
        _, left, right, joined = _unpacked(packed, model)[index]
        raise ConversionError(f"{left!r} and {right!r} merge into {joined!r}, not their sum")
    return packed


def forming_merges(model: BPE) -> list[Merge]:
    """The one merge that can form each token from text, in order of rank.

    With an affix, a token's text does not tell its first symbols, so all its merges count.
    """
    replay = Replay(model)
    return _unpacked(replay.merges if model.prefix or model.suffix else replay.finals(), model)


def _unpacked(packed: MergeList, model: BPE) -> list[Merge]:
    columns = packed.lefts, packed.rights, packed.joined
    parts = (map(model.tokens.__getitem__, column) for column in columns)
    return list(map(Merge._make, zip(packed.ranks, *parts, strict=True)))


def _halves(packed: MergeList) -> set[int]:
    return {*packed.lefts, *packed.rights}


def _require_plain_symbols(model: BPE, packed: MergeList) -> None:
    """The argument above needs every merge to start from the characters of a text."""
    texts = {"", *(BYTE_TOKENS if model.byte_fallback else ())}
    stand_ins = {
        id for id, token in enumerate(model.tokens) if token in texts or id == model.unk_id
    }
    if model.prefix or model.suffix or (stand_ins and stand_ins & _halves(packed)):
        raise ConversionError(
            "merges tie in rank, and involve a prefix, a suffix, or a byte, unknown or empty token"
        )


def _untied(packed: MergeList, model: BPE) -> MergeList:
    """Only the last merges may tie, and the one that forms the longest token then goes first."""
    ranks = packed.ranks
    start = next(at for at in range(len(ranks)) if ranks[at] == ranks[at + 1])
    earlier, tied = packed[:start], packed[start:]
    merges = sorted(tied, key=lambda m: (m[3], -len(str(model.tokens[m[2]]))))
    untied = MergeList.of((*merge[:3], rank) for rank, merge in enumerate(merges))
    if merges[0][3] != merges[-1][3] or not _is_order_of_runs(earlier, tied, untied, model):
        first, second = (merge.joined for merge in _unpacked(untied, model)[:2])
        raise ConversionError(
            f"the tokens {first!r:.80} and {second!r:.80} tie in rank,"
            " and no strict order of merges is known to give the same ids"
        )
    return MergeList(earlier.packed + untied.packed)


def _is_order_of_runs(earlier: MergeList, tied: MergeList, untied: MergeList, model: BPE) -> bool:
    """Whether `tied` only builds runs of one character, and the same ones as `untied`.

    They rank last and feed no earlier merge, so they act alone on what is left of each run. A
    spelling is BPE's if each two neighbours are, so runs of up to two tokens decide all lengths.
    """
    runs = {id: str(model.tokens[id]) for id in tied.joined}
    characters, longest = set("".join(runs.values())), max(map(len, runs.values()))
    if len(characters) > 1 or longest > _LONGEST_RUN or _halves(earlier) & runs.keys():
        return False
    if not {model.tokens[id] for id in _halves(tied) - runs.keys()} <= characters:
        return False
    before, after = (Replay(BPE(model.tokens, merges=merges.packed)) for merges in (tied, untied))
    texts = ("".join(characters) * length for length in range(2 * longest + 1))
    return all(before.ids(text) == after.ids(text) for text in texts)
