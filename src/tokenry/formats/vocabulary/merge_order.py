"""Puts merges whose ranks may tie into a strict order that gives the same ids.

tokenizer.json lists merges in order, and so allows no ties. A rank file is full of them: `a bc` and
`ab c` both have the rank of `abc`. But wherever `abc` is formed, the merges inside it run just as
they do on the text "abc" alone. So only the last merge of that run, the token's forming merge, can
ever make it, and its other merges can go. That settles every tie in a rank file.

In a `.model`, different tokens may tie too. `_untied` handles the one real case: runs of spaces.
"""

from typing import NamedTuple

from tokenry.errors import ConversionError
from tokenry.formats.vocabulary.merge_runner import MergeRunner, first_mismatch
from tokenry.native.merges import MergeList
from tokenry.spec.models import BPE, BYTE_TOKENS

_LONGEST_RUN = 256  # characters in a tied token, which bounds the texts that are tried


class SpelledMerge(NamedTuple):
    """A merge with its tokens as text."""

    rank: int
    left: str
    right: str
    joined: str


def strict_merges(model: BPE) -> list[tuple[str, str]]:
    """The two tokens of each merge of `strict_order`."""
    return [(merge.left, merge.right) for merge in _unpacked(strict_order(model), model)]


def strict_order(model: BPE) -> MergeList:
    """The merges, in an order that gives the model's ids when their places serve as their ranks."""
    runner = MergeRunner(model)
    packed: MergeList = runner.merges
    if not packed.ranks_rise():
        _require_plain_symbols(model, packed)
        packed = runner.forming_merges()
    if not packed.ranks_rise():
        packed = _untied(packed, model)
    if (index := first_mismatch(packed, model.tokens, len(model.prefix.encode()))) is not None:
        _, left, right, joined = _unpacked(packed, model)[index]
        raise ConversionError(f"{left!r} and {right!r} merge into {joined!r}, not their sum")
    return packed


def forming_merges(model: BPE) -> list[SpelledMerge]:
    """The one merge that can form each token from text, in order of rank.

    With an affix, a token's text does not tell its first symbols, so all its merges count.
    """
    runner = MergeRunner(model)
    return _unpacked(
        runner.merges if model.prefix or model.suffix else runner.forming_merges(), model
    )


def _unpacked(packed: MergeList, model: BPE) -> list[SpelledMerge]:
    columns = packed.lefts, packed.rights, packed.joined
    parts = (map(model.tokens.__getitem__, column) for column in columns)
    return list(map(SpelledMerge._make, zip(packed.ranks, *parts, strict=True)))


def _halves(packed: MergeList) -> set[int]:
    return {*packed.lefts, *packed.rights}


def _require_plain_symbols(model: BPE, packed: MergeList) -> None:
    """Refuse a model whose merges may start from symbols that are not the text's characters.

    Running a token's own text would then not show how the token is formed.
    """
    texts = {"", *(BYTE_TOKENS if model.byte_fallback else ())}
    stand_ins = {
        id for id, token in enumerate(model.tokens) if token in texts or id == model.unk_id
    }
    if model.prefix or model.suffix or (stand_ins and stand_ins & _halves(packed)):
        raise ConversionError(
            "merges tie in rank, and involve a prefix, a suffix, or a byte, unknown or empty token"
        )


def _untied(packed: MergeList, model: BPE) -> MergeList:
    """Put tied merges in order, the longest token first. Only the last merges of all may tie."""

    def order(merge: tuple[int, int, int, int]) -> tuple[int, int]:
        _, _, joined, rank = merge
        return rank, -len(str(model.tokens[joined]))

    ranks = packed.ranks
    start = next(at for at in range(len(ranks)) if ranks[at] == ranks[at + 1])
    earlier, tied = packed[:start], packed[start:]
    merges = sorted(tied, key=order)
    untied = MergeList.of((*ids, rank) for rank, (*ids, _) in enumerate(merges))
    if len(set(tied.ranks)) > 1 or not _is_order_of_runs(earlier, tied, untied, model):
        first, second = (merge.joined for merge in _unpacked(untied, model)[:2])
        raise ConversionError(
            f"the tokens {first!r:.80} and {second!r:.80} tie in rank,"
            " and no strict order of merges is known to give the same ids"
        )
    return MergeList(earlier.packed + untied.packed)


def _is_order_of_runs(earlier: MergeList, tied: MergeList, untied: MergeList, model: BPE) -> bool:
    """Whether `tied` only builds runs of one character, and builds the same ones as `untied`.

    These merges rank last, and no earlier merge uses their tokens. So they act by themselves on
    what is left of each run. A row of tokens is BPE's result exactly if each two neighbours are, so
    trying the runs of up to two tokens decides all lengths.
    """
    runs = {id: str(model.tokens[id]) for id in tied.joined}
    characters, longest = set("".join(runs.values())), max(map(len, runs.values()))
    if len(characters) > 1 or longest > _LONGEST_RUN or _halves(earlier) & runs.keys():
        return False
    if not {model.tokens[id] for id in _halves(tied) - runs.keys()} <= characters:
        return False
    before, after = (
        MergeRunner(BPE(model.tokens, merges=merges.packed)) for merges in (tied, untied)
    )
    texts = ("".join(characters) * length for length in range(2 * longest + 1))
    return all(before.ids(text) == after.ids(text) for text in texts)
