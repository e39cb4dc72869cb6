"""A `.model` as sentencepiece presents it: pieces with their kinds, scores and surface text."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import Any, cast

from msgspec.structs import replace

from tokenry.adapters.errors import ModelError
from tokenry.adapters.sentencepiece.seeding import next_seed
from tokenry.engine.decoding.steps import REPLACE_EACH_BYTE
from tokenry.engine.lowering import lower
from tokenry.engine.pipeline import Pipeline
from tokenry.engine.sampling import Sampler
from tokenry.errors import ArgumentTypeError
from tokenry.formats import sentencepiece
from tokenry.formats.sentencepiece_proto import parse
from tokenry.formats.settings import Settings
from tokenry.spec import Spec
from tokenry.spec.models import Unigram, WordLevel
from tokenry.tokenizer import Tokenizer


class Model:
    def __init__(self, data: bytes) -> None:
        spec = sentencepiece.read(data, Settings())
        # Decoding skips the special tokens that remain, which are the control pieces.
        control = tuple(token for token in spec.added if token.id != spec.model.unk_id)
        self.tokenizer = Tokenizer(replace(spec, added=control))
        self.data = data
        self.tokens = [token or "\0" for token in spec.model.tokens]
        self.unk_id = -1 if spec.model.unk_id is None else spec.model.unk_id

    @cached_property
    def entries(self) -> Any:
        """The `score` and `kind` of each id, as the file has them."""
        return parse(self.data).pieces

    @cached_property
    def _normalizer(self) -> Pipeline:
        spec = Spec(WordLevel(()), normalizers=self.tokenizer.spec.normalizers)
        return Pipeline(lower(spec).normalize)

    def normalize(self, text: str | bytes) -> str:
        if not isinstance(text := as_text(text), str):
            raise ArgumentTypeError(f"a text must be str or bytes, not {type(text).__name__}")
        return "".join(self._normalizer.pieces([text], b"")) if text else ""

    @cached_property
    def _dropout(self) -> Sampler:
        return Sampler(self.tokenizer._engine, retries=False)

    def sample(self, text: str | bytes, nbest_size: int, alpha: float) -> list[int]:
        """For BPE, `alpha` is the chance of dropping a merge."""
        if isinstance(self.tokenizer.spec.model, Unigram):
            nbest = nbest_size if nbest_size > 0 else None
            return self.tokenizer.sample(text, seed=next_seed(), alpha=alpha, nbest=nbest)
        options = False, False, "error"
        return self._dropout.sample(text, next_seed(), min(alpha, 1), None, None, *options)

    def nbest(self, text: str | bytes, nbest_size: int) -> list[list[int]]:
        if not isinstance(self.tokenizer.spec.model, Unigram):
            raise ModelError("n-best encoding needs a unigram model")
        return [spelling.ids for spelling in self.tokenizer.nbest(text, max(nbest_size, 1))]

    def pieces(self, text: str | bytes, ids: list[int], emit_unk_piece: bool) -> list[str]:
        """The pieces for a text's ids. An unknown one is the normalized text that it stands for."""
        pieces = [self.tokens[id] for id in ids]
        if emit_unk_piece or self.unk_id not in ids:
            return pieces
        normalized, start = self.normalize(text), 0
        for place, id in enumerate(ids):
            if id == self.unk_id:
                # Unknown neighbours are fused, so a known piece or the end comes next.
                is_last = place + 1 == len(ids)
                end = None if is_last else normalized.find(pieces[place + 1], start + 1)
                pieces[place] = normalized[start:end]
            start += len(pieces[place])
        return pieces

    def offset_mapping(self, text: str) -> dict[str, Any]:
        """sentencepiece's spans do not overlap: each runs up to the start of the next."""
        tokens = self.tokenizer.tokenize(text)
        ids, starts = [token.id for token in tokens], [token.start for token in tokens]
        for place in range(1, len(tokens)):
            if tokens[place].text.startswith("▁"):  # it stands for a whole run of spaces
                starts[place] = min(starts[place], tokens[place - 1].end)
        ends = starts[1:] + [token.end for token in tokens[-1:]]
        offsets = list(zip(starts, ends, strict=True))
        return {"ids": ids, "pieces": self.pieces(text, ids, False), "offsets": offsets}

    def decode_pieces(self, pieces: Sequence[str | bytes]) -> str:
        """A piece that is not in the vocabulary stands for itself."""
        tokenizer, vocab = self.tokenizer, self.tokenizer.vocab
        with suppress(KeyError):
            return tokenizer.decode([vocab[piece] for piece in cast("Sequence[str]", pieces)])
        control = tokenizer.special_tokens
        texts: list[str] = []
        for is_known, group in groupby(filter(None, map(as_text, pieces)), vocab.__contains__):
            run = list(group)
            ids = (vocab[piece] for piece in run if piece not in control)
            if not is_known:
                texts += run
            elif texts:  # past the start, where no space is dropped
                data = b"".join(map(tokenizer.id_to_bytes, ids))
                texts.append(data.decode(errors=REPLACE_EACH_BYTE))
            else:
                texts.append(tokenizer.decode(ids))
        return "".join(texts)


def as_text(text: str | bytes) -> str:
    return text.decode() if isinstance(text, bytes) else text
