"""Makes a BPE tokenizer smaller.

Only a leaf is ever removed, which is a token that is no part of another. So every token that stays
can still be formed.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from numbers import Integral
from typing import Any, Unpack

import numpy as np
from msgspec.structs import replace

from tokenry.corpus import Corpus, LongDocument, Reading, ReadingOptions, Source
from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.formats.vocabulary.merge_order import forming_merges
from tokenry.native.merges import MergeList
from tokenry.spec import Spec
from tokenry.spec.models import BPE, BYTE_TOKENS
from tokenry.tokenizer import Tokenizer
from tokenry.training.interface import too_small
from tokenry.training.renumbering import renumbered, template_ids


def prune(
    tokenizer: Tokenizer,
    vocab_size: int,
    source: Source | None = None,
    reading: Reading | None = None,
    **options: Unpack[ReadingOptions],
) -> tuple[Tokenizer, dict[int, int]]:
    """A BPE tokenizer of `vocab_size` tokens, and the new id of each old id that stays.

    The tokens that `source` uses least go first or, with no source, the last to be merged. The
    alphabet and the added tokens stay, and so do the parts of any token that does. The other
    keywords, such as `field`, say how to read the source's files; or `reading` holds them all.

    >>> small, new_ids = prune(tokenry.load("openai-community/gpt2"), 1000, ["Hello world"])
    >>> small.encode("Hello world") == [new_ids[15496], new_ids[995]]
    True
    """
    if not isinstance(tokenizer, Tokenizer):
        raise ArgumentTypeError("prune takes a Tokenizer; get one from tokenry.load")
    if reading is not None and options:
        raise ArgumentError("give ", Option("reading"), f" or {min(options)}, not both")
    reading = reading or Reading.of(options)
    spec, model = tokenizer.spec, tokenizer.spec.model
    if not isinstance(model, BPE):
        raise ArgumentError(f"prune needs a BPE tokenizer, not {type(model).__name__}")
    kept = {id for id, token in enumerate(spec.tokens()) if token is not None}
    if not isinstance(vocab_size, Integral) or vocab_size > len(kept):
        raise ArgumentError(
            Option("vocab_size"),
            f" must be a whole number up to the {len(kept)} tokens that there are, not"
            f" {vocab_size!r:.60}",
        )
    uses = [0] * tokenizer.vocab_size if source is None else _uses(tokenizer, source, reading)
    leaves = _least_used_leaves(model, tokenizer.vocab, _essential(spec, model), uses)
    while len(kept) > vocab_size:
        if (leaf := next(leaves, None)) is None:
            raise too_small(vocab_size, len(kept))
        kept.remove(leaf)
    new_ids = {old: new for new, old in enumerate(sorted(kept))}
    return Tokenizer(_renumbered(spec, model, new_ids)), new_ids


def _uses(tokenizer: Tokenizer, source: Source, reading: Reading) -> list[int]:
    """How often each id occurs in the encoded source."""
    uses = np.zeros(tokenizer.vocab_size, np.int64)
    options: Any = {"add_special_tokens": False, "allow_special": True, "on_unknown": "skip"}
    for item in Corpus(source, reading).items():
        if isinstance(item, LongDocument):
            for ids in tokenizer.encode_parts(item.parts, **options):
                np.add.at(uses, np.asarray(ids), 1)
        else:
            np.add.at(uses, tokenizer.encode_batch(item.texts, **options).ids, 1)
    if not uses.any():
        raise ArgumentError("the source holds no text to count tokens in")
    return list(map(int, uses))


def _essential(spec: Spec, model: BPE) -> set[int | None]:
    """The ids that must stay: the alphabet's, the added tokens' and the template's."""
    fallback = set(BYTE_TOKENS if model.byte_fallback else ())
    return {
        model.unk_id,
        *model.atoms,
        *(token.id for token in spec.added),
        *template_ids(spec.template),
        *(
            id
            for id, token in enumerate(model.tokens)
            if token in fallback
            or len((token or "").removeprefix(model.prefix).removesuffix(model.suffix)) <= 1
        ),
    }


def _least_used_leaves(
    model: BPE, ids: Any, essential: set[int | None], uses: list[int]
) -> Iterator[int]:
    """The ids in the order in which to remove them. A token's uses pass on to its two parts."""
    parts: defaultdict[int, list[int]] = defaultdict(list)
    ranks: dict[int, int] = {}
    for rank, left, right, joined in forming_merges(model):
        id = ids[joined]
        parts[id] += ids[left], ids[right]
        ranks[id] = rank
    wholes = Counter(chain.from_iterable(parts.values()))  # that each is a part of
    leaves: list[tuple[int, float, int]] = []

    def offer(id: int) -> None:
        if not wholes[id] and id not in essential:
            heapq.heappush(leaves, (uses[id], -ranks.get(id, np.inf), -id))

    for id in range(len(model.tokens)):
        offer(id)
    while leaves:
        id = -heapq.heappop(leaves)[2]
        yield id
        for part in parts[id]:
            uses[part] += uses[id]
            wholes[part] -= 1
            offer(part)


def _renumbered(spec: Spec, model: BPE, new_ids: dict[int, int]) -> Spec:
    """The spec with only the tokens that have a new id, and the merges among them."""
    table = np.full(len(spec.tokens()), -1)
    table[list(new_ids)] = list(new_ids.values())
    old = MergeList(model.merges)
    columns = np.vstack([table[np.array([old.lefts, old.rights, old.joined])], old.ranks])
    merges = MergeList.of(zip(*columns[:, (columns >= 0).all(axis=0)].tolist(), strict=True))
    return replace(
        spec,
        model=replace(
            model,
            tokens=tuple(token for id, token in enumerate(model.tokens) if id in new_ids),
            unk_id=None if model.unk_id is None else new_ids[model.unk_id],
            merges=merges.packed,
            atoms=tuple(new_ids[id] for id in model.atoms),
        ),
        added=tuple(replace(token, id=new_ids[token.id]) for token in spec.added),
        template=renumbered(spec.template, new_ids),
    )
