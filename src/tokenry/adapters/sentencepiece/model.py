"""A loaded `.model`: its engine, the scores and kinds in its file, and its ways to sample."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, NoReturn, cast

from msgspec.structs import replace

from tokenry.adapters.errors import ModelError
from tokenry.adapters.sentencepiece.pieces import Pieces
from tokenry.engine.engine import Engine
from tokenry.errors import Option
from tokenry.forking import cached_property
from tokenry.formats.sentencepiece import reading as sentencepiece
from tokenry.formats.sentencepiece.proto import parse
from tokenry.formats.settings.reading import ModelSettings
from tokenry.formats.vocabulary.kinds import Kind
from tokenry.loading import kept_engine
from tokenry.spec import Spec
from tokenry.spec.models import Unigram
from tokenry.tokenizer import Tokenizer

if TYPE_CHECKING:
    from tokenry.engine.engine import Sampler

_seeded: Random | None = None  # gives the seeds of every model's samples, once it is set


def set_random_generator_seed(seed: int) -> None:
    """Make the samples that follow repeatable. They are not those that sentencepiece would draw."""
    global _seeded
    _seeded = Random(seed)


class PieceFacts:
    """The score and the kind of each piece, as the file states them, in lists by id."""

    def __init__(self, data: bytes) -> None:
        pieces = parse(data).pieces
        kinds = [piece.kind for piece in pieces]
        self.scores = [piece.score for piece in pieces]
        self.unknown, self.control, self.unused, self.byte = (
            [kind == wanted for kind in kinds]
            for wanted in (Kind.UNKNOWN, Kind.CONTROL, Kind.UNUSED, Kind.BYTE)
        )


class LoadedModel:
    """What a processor holds once it has loaded the bytes of a `.model`.

    With `keep`, the cache folder gives the engine, or else gets it.
    """

    def __init__(self, data: bytes, keep: bool = False) -> None:
        self.data = data
        self.engine = kept_engine(data, _spec_of) if keep else Engine(_spec_of(data))
        self.tokenizer = Tokenizer(self.engine)

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.engine)

    @cached_property
    def _sampler(self) -> Sampler:
        return self.engine.sampler(retries=False)

    @property
    def _is_unigram(self) -> bool:
        return isinstance(self.engine.spec.model, Unigram)

    @cached_property
    def facts(self) -> PieceFacts:
        """The scores and kinds, which are read only if a program asks for one."""
        return PieceFacts(self.data)

    def sample(self, text: str | bytes, nbest_size: int, alpha: float) -> list[int]:
        """The ids of a random spelling. For BPE, `alpha` is the chance of dropping a merge."""
        seed, options = _seeded.getrandbits(64) if _seeded else None, (False, False, "error")
        if not self._is_unigram:
            return self._sampler.sample(text, seed, min(alpha, 1), None, None, *options)
        nbest = nbest_size if nbest_size > 0 else None
        return self._sampler.sample(text, seed, None, alpha, nbest, *options)

    def nbest(self, text: str | bytes, nbest_size: int) -> list[list[int]]:
        """The ids of the best spellings, the best first."""
        if not self._is_unigram:
            raise ModelError("n-best encoding needs a unigram model")
        found = self._sampler.nbest(text, max(nbest_size, 1), False, False, "error")
        return [spelling.ids for spelling in found]


def _spec_of(data: bytes) -> Spec:
    spec = sentencepiece.read(data, ModelSettings())
    # Decoding skips special tokens, and sentencepiece does not skip the unknown piece.
    control = tuple(token for token in spec.added if token.id != spec.model.unk_id)
    return replace(spec, added=control)


class _NoModel:
    """Takes the place of the model until one is loaded, and makes each use of it an error."""

    def __bool__(self) -> bool:
        return False

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # tools probe every object for such names
            raise AttributeError(name)
        raise ModelError("no model is loaded; pass ", Option("model_file"), ", or call load")


NO_MODEL = cast("LoadedModel", _NoModel())
