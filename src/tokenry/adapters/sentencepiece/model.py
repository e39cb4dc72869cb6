"""A loaded `.model`: its tokenizer, the scores and kinds in its file, and its ways to sample."""

from random import Random
from typing import NoReturn, cast

from msgspec.structs import replace

from tokenry.adapters.errors import ModelError
from tokenry.adapters.sentencepiece.pieces import Pieces
from tokenry.forking import cached_property
from tokenry.formats.sentencepiece import reading as sentencepiece
from tokenry.formats.sentencepiece.proto import Kind, parse
from tokenry.formats.settings.reading import ModelSettings
from tokenry.spec.models import Unigram
from tokenry.tokenizer import Tokenizer

_seeded: Random | None = None  # behind the samples of every model


def set_random_generator_seed(seed: int) -> None:
    """Make the samples that follow repeatable. They are not those that sentencepiece would draw."""
    global _seeded
    _seeded = Random(seed)


class Entries:
    """Lists by id, as the file has them."""

    def __init__(self, data: bytes) -> None:
        pieces = parse(data).pieces
        kinds = [piece.kind for piece in pieces]
        self.scores = [piece.score for piece in pieces]
        self.unknown, self.control, self.unused, self.byte = (
            [kind == wanted for kind in kinds]
            for wanted in (Kind.UNKNOWN, Kind.CONTROL, Kind.UNUSED, Kind.BYTE)
        )


class Model:
    def __init__(self, data: bytes) -> None:
        spec = sentencepiece.read(data, ModelSettings())
        control = tuple(token for token in spec.added if token.id != spec.model.unk_id)
        self.data, self.tokenizer = data, Tokenizer(replace(spec, added=control))
        self.engine = self.tokenizer._engine
        self.pieces = Pieces(self.engine)
        self._is_unigram = isinstance(spec.model, Unigram)
        self._sampler = self.engine.sampler(retries=False)

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.data)

    def sample(self, text: str | bytes, nbest_size: int, alpha: float) -> list[int]:
        """For BPE, `alpha` is the chance of dropping a merge."""
        seed, options = _seeded.getrandbits(64) if _seeded else None, (False, False, "error")
        if not self._is_unigram:
            return self._sampler.sample(text, seed, min(alpha, 1), None, None, *options)
        nbest = nbest_size if nbest_size > 0 else None
        return self._sampler.sample(text, seed, None, alpha, nbest, *options)

    def nbest(self, text: str | bytes, nbest_size: int) -> list[list[int]]:
        if not self._is_unigram:
            raise ModelError("n-best encoding needs a unigram model")
        found = self._sampler.nbest(text, max(nbest_size, 1), False, False, "error")
        return [spelling.ids for spelling in found]


class _NoModel:
    def __bool__(self) -> bool:
        return False

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # tools probe every object for such names
            raise AttributeError(name)
        raise ModelError("no model is loaded; pass model_file, or call load")


NO_MODEL = cast("Model", _NoModel())
