"""The data of each view, for one tokenizer, as plain values for JSON."""

from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Any

import numpy as np

from tokenry.analysis.coverage import grapheme_spans, tokens_over
from tokenry.analysis.replay import Replayer
from tokenry.analysis.tokenizers import labeller
from tokenry.display import spaced
from tokenry.forking import cached_property
from tokenry.spec.splitters import ByteLevel
from tokenry.tokenizer import Tokenizer
from tokenry.training.alphabet import unspell

# How many characters from the start of the text each view covers.
PREVIEWED = 5000  # the tokens, while the user is still typing
STAGED = 2000  # the stages
REPLAYED = 300  # the merges

Data = dict[str, Any]


class PageText:
    """The text that was typed into the page, with its options.

    `template` adds the tokenizer's template, and `special` lets the text hold special tokens. Only
    `head` is drawn, which is the text's start unless the `whole` is asked for.
    """

    def __init__(
        self, text: str, template: bool = False, special: bool = False, whole: bool = True
    ) -> None:
        self.text, self.template, self.special = text, template, special
        self.head = text if whole else text[:PREVIEWED]

    @cached_property
    def graphemes(self) -> Any:
        """The spans of the graphemes in `head`, which all the tokenizers share."""
        return grapheme_spans(self.head)


class Views:
    """Makes the data of each view for one tokenizer."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, self.label = tokenizer, labeller(tokenizer)
        self._entries: dict[int, tuple[str, str, str]] = {}
        self.tokens(PageText(""))  # compiles the offsets before the first key is pressed

    def tokens(self, page_text: PageText) -> Data:
        """Return the ids, and the text in cells: runs of whole graphemes with the same tokens.

        A browser can colour a cell, but draws half a grapheme wrongly. The tokens from `first[i]`
        up to `stop[i]` cover cell `i`.
        """
        text, graphemes = page_text.text, page_text.graphemes
        batch = self.tokenizer.encode_batch(
            [text], True, 1, add_special_tokens=page_text.template, allow_special=page_text.special
        )
        assert batch.offsets is not None
        starts, ends = batch.offsets.T
        [covering] = (ends > starts).nonzero()  # a token of the template covers no text
        first, stop = tokens_over(batch.offsets[covering], graphemes)
        # A grapheme opens a cell if either end of its range of tokens differs from the last one's.
        [opens] = (np.diff(first, prepend=-1) | np.diff(stop, prepend=-1)).nonzero()
        # `numbers` leads from an index among the covering tokens back to one among all of them.
        first, stop, numbers = first[opens], stop[opens], np.append(covering, len(starts))
        bounds = [*graphemes[opens, 0].tolist(), len(page_text.head)]
        partial = page_text.head != text
        ids = (batch.ids[: numbers[stop[-1]]] if partial else batch.ids).tolist()
        return {
            "count": len(batch.ids),
            "partial": partial,
            "ids": ids,
            "cells": [text[start:end] for start, end in pairwise(bounds)],
            "first": numbers[first].tolist(),
            "stop": np.where(stop > first, numbers[stop - 1] + 1, numbers[first]).tolist(),
            "vocabulary": self._vocabulary(ids),
        }

    def stages(self, page_text: PageText) -> Data:
        """Return the start of the text after each stage."""
        found = self.tokenizer.explain(page_text.text[:STAGED], page_text.special)
        tokens, templated = ([token.id for token in row] for row in found[2:])
        return {
            "normalized": found.normalized,
            "pieces": [spaced(self._unspelled(piece)) for piece in found.pieces],
            "tokens": tokens,
            "templated": templated,
            "vocabulary": self._vocabulary(tokens + templated),
        }

    def merges(self, page_text: PageText) -> Data:
        """Return the symbols that the text's first pieces start as, and each merge of them."""
        pieces, steps = self._replayer.replay(page_text.text[:REPLAYED])
        return {
            "pieces": pieces,
            "steps": [step._asdict() for step in steps],
            "vocabulary": self._vocabulary(chain(*pieces, (step.id for step in steps))),
        }

    @cached_property
    def _replayer(self) -> Replayer:
        return Replayer(self.tokenizer)

    def _unspelled(self, piece: str) -> str:
        """Return a byte-level piece as the text that it stands for, and any other as it is."""
        spells = any(isinstance(step, ByteLevel) for step in self.tokenizer.spec.splitters)
        data = unspell(piece) if spells else None
        return data.decode(errors="backslashreplace") if data else piece

    def _vocabulary(self, ids: Iterable[int]) -> dict[int, tuple[str, str, str]]:
        """Return the label, the spelling and the bytes of each of these ids."""
        tokenizer, wanted = self.tokenizer, set(ids)
        for id in wanted.difference(self._entries):
            data = tokenizer.id_to_bytes(id).hex(" ").upper()
            self._entries[id] = spaced(self.label(id)), spaced(tokenizer.id_to_token(id)), data
        return {id: self._entries[id] for id in wanted}
