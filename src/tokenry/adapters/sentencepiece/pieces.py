"""Converts between texts and pieces, which is what sentencepiece calls the texts of tokens."""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.types import isize

from tokenry.engine.engine import REPLACE_EACH_BYTE, Engine
from tokenry.errors import ArgumentTypeError, EncodeError
from tokenry.forking import cached_property
from tokenry.unicode import well_formed


class Pieces:
    """The pieces of one model. The engine's special tokens must be its control pieces alone."""

    def __init__(self, engine: Engine) -> None:
        model = engine.spec.model
        self.tokens = [token or "\0" for token in model.tokens]
        self.unk_id = -1 if model.unk_id is None else model.unk_id
        self._engine = engine

    def normalize(self, text: Any) -> str:
        """A text after the model's normalizer."""
        if not isinstance(text := as_text(text), str):
            raise ArgumentTypeError(f"a text must be str or bytes, not {type(text).__name__}")
        try:
            text.encode()
        except UnicodeEncodeError:  # as in `encode`, a surrogate is U+FFFD
            text = well_formed(text)
        return "".join(self._engine.normalize([text])) if text else ""

    def spell(self, text: Any, ids: list[int], emit_unk_piece: object) -> list[str]:
        """The pieces for a text's ids. An unknown one is the normalized text that it stands for."""
        tokens: list[str] = self.tokens
        unk_id: isize = self.unk_id
        has_unknown: cython.bint = False
        pieces: list[str] = []
        id: isize
        for id in ids:
            pieces.append(tokens[id])
            has_unknown |= id == unk_id
        if emit_unk_piece or not has_unknown:
            return pieces
        normalized: str = self.normalize(text)
        start: isize = 0
        place: isize
        for place in range(len(ids)):
            if cython.cast(isize, ids[place]) == unk_id:
                # Unknown characters in a row are one token, so it ends where the next piece starts.
                is_last = place + 1 == len(ids)
                end = len(normalized) if is_last else normalized.find(pieces[place + 1], start + 1)
                pieces[place] = normalized[start:end]
            start += len(pieces[place])
        return pieces

    def offset_mapping(self, text: Any) -> dict[str, Any]:
        """A text's ids, pieces and spans. As in sentencepiece, no two spans overlap."""
        options = self._engine.options(False, False, "error")
        result = self._engine.encode_batch([text], options, 1, aligned=True)
        ids: list[int] = memoryview(result.ids).cast("i").tolist()
        spans = cython.cast(cython.p_longlong, cython.cast(Buffer, result.offsets).data)
        tokens: list[str] = self.tokens
        offsets = []
        start: isize = spans[0] if ids else 0
        place: isize
        for place in range(len(ids)):
            end: isize = spans[2 * place + 1]
            if place + 1 < len(ids):
                # A piece that starts with a space stands for a whole run of them.
                spaced = tokens[cython.cast(isize, ids[place + 1])][0] == "▁"
                end = min(end, spans[2 * place + 2]) if spaced else spans[2 * place + 2]
            offsets.append((start, end))
            start = end
            PyErr_CheckSignals()
        return {"ids": ids, "pieces": self.spell(text, ids, False), "offsets": offsets}

    def decode(self, pieces: Any) -> str:
        """The text of some pieces. One that is not in the vocabulary stands for itself."""
        vocab: dict[str, int] = self._engine.ids
        texts: list[str] = []
        ids: list[int] = []
        for piece in pieces:
            if (id := vocab.get(piece := as_text(piece))) is not None:
                ids.append(id)
            elif piece:
                texts += self._decode_run(ids, not texts), piece
                ids = []
            PyErr_CheckSignals()
        return "".join([*texts, self._decode_run(ids, not texts)])

    def _decode_run(self, ids: list[int], opens: bool) -> str:
        """The text of some ids. Only if they are its first is a leading space dropped."""
        if opens:
            return self._engine.decoder.decode(ids, True)
        surfaces: list[bytes] = self._surfaces
        data = b"".join([surfaces[cython.cast(isize, id)] for id in ids])
        return data.decode("utf-8", REPLACE_EACH_BYTE)

    @cached_property
    def _surfaces(self) -> list[bytes]:
        """What each id adds past the start of a text, where no space is dropped."""
        spec, token_bytes = self._engine.spec, self._engine.decoder.token_bytes
        control = {token.id for token in spec.added}
        return [
            b"" if id in control or token is None else token_bytes(id)
            for id, token in enumerate(spec.model.tokens)
        ]


@cython.ccall
def as_text(text: Any) -> Any:
    """Bytes as the str that they spell in UTF-8. Any other value is given back as it is."""
    try:
        return text.decode() if isinstance(text, bytes) else text
    except UnicodeDecodeError as error:
        raise EncodeError(f"the bytes are not UTF-8 ({error}); decode them first") from None
