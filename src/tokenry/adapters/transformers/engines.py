"""Keeps an engine equal to a `tokenizers.Tokenizer` that its owner may change at any time."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cache
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from tokenry.adapters.errors import UnsupportedError
from tokenry.engine.engine import Encoder, Engine
from tokenry.formats.objects import spec_of_state, state_of_backend
from tokenry.formats.tokenizer_json.nodes import Node
from tokenry.formats.tokenizer_json.processors import read_template
from tokenry.inputs.samples import Samples
from tokenry.loading import kept_engine
from tokenry.spec import Template
from tokenry.spec.models import Unigram

# The attributes of a model that can be changed in place. Comparing its whole state would be slow.
_MODEL_OPTIONS = (
    *("dropout", "unk_token", "continuing_subword_prefix", "end_of_word_suffix"),
    *("fuse_unk", "byte_fallback", "ignore_merges", "max_input_chars_per_word"),
)


class Engines:
    """The engines for one backend: one that matches special tokens, and one that splits them.

    Any stage of the backend can be changed in place, so each call compares the stages with those of
    the call before, and compiles again if they differ.
    """

    def __init__(self, backend: Any) -> None:
        self._backend = backend
        self._states = {
            name: state_of(getattr(backend, name)) for name, state_of in _STAGES.items()
        }
        self._whole_normalizer = _whole_state(backend.normalizer)
        self._engines: dict[bool, Engine] = {}
        self.settled: Encoder | None = None

    def start(self, keep: bool) -> None:
        """Make the first engine. With `keep`, the cache folder gives it or else gets it."""
        self._engines[False] = self._compile(keep)

    def get(self, splits_special: bool = False, decoding: bool = False) -> Engine:
        """An engine that equals the backend. For `decoding`, only its decoder is checked."""
        # If an engine has yet to be compiled, the state of every stage must be noted with it.
        self._check(("decoder",) if decoding and self._engines else _STAGES)
        engines = self._engines
        if splits_special not in engines:
            engines[splits_special] = self._for_splitting() if splits_special else self._compile()
        return engines[splits_special]

    def samples(
        self, texts: list[Any], pairs: list[Any] | None, split: bool, splits_special: bool
    ) -> Samples:
        """Texts, encoded as the backend would. If they are `split`, each is a list of words."""
        engine = self.get(splits_special)
        options = engine.options(False, not splits_special, "skip")
        return Samples(engine, texts, pairs, options, split=split)

    def settle(self) -> Encoder:
        """An encoder that adds the template itself. It stays in `settled` until a change is noted.

        Reading that costs nothing, but overlooks a stage that is changed in place.
        """
        engine = self.get()
        if engine.tables.template != engine.spec.template.around():
            self.forget()
            engine = self.get()
        self.settled = engine.encoder
        return engine.encoder

    def forget(self) -> None:
        """Drop the engines, so that the next call compiles the backend again."""
        self._engines, self.settled = {}, None

    def note_assignment(self, attribute: str) -> None:
        """Notice what the comparison of each call leaves out: a new vocabulary or character map."""
        if attribute in _STAGES:
            self.settled = None
        if attribute == "model":
            self.forget()
        elif attribute == "normalizer":
            # CodeLlama assigns an equal normalizer in every call, which must compile nothing.
            before = self._whole_normalizer
            self._whole_normalizer = _whole_state(self._backend.normalizer)
            if self._whole_normalizer != before:
                self.forget()

    def share_with(self, other: "Engines") -> None:
        """Give these engines to a copy of the backend, which then need not be compiled."""
        self._check(_STAGES)
        other._engines = self._engines.copy()

    def _compile(self, keep: bool = False) -> Engine:
        if getattr(self._backend.model, "dropout", None):
            raise UnsupportedError("BPE dropout is not supported by this adapter; set it to None")
        state = state_of_backend(self._backend)
        return kept_engine(state, spec_of_state) if keep else Engine(spec_of_state(state))

    def _for_splitting(self) -> Engine:
        """An engine for `split_special_tokens`. There, Unigram still matches its own tokens."""
        engine = self.get()
        model = engine.spec.model
        if not isinstance(model, Unigram):
            return engine
        added = [t for t in engine.spec.added if not (t.special and model.has(t.id))]
        return Engine(replace(engine.spec, added=tuple(added)))

    def _check(self, stages: Iterable[str]) -> None:
        """Compare these stages with their last states, and drop or update outdated engines."""
        for stage in stages:
            state = _STAGES[stage](getattr(self._backend, stage))
            if state != self._states[stage]:
                if stage == "post_processor" and state:
                    self._retemplate(read_template(msgspec.json.decode(state, type=Node)))
                else:
                    self.forget()
                self._states[stage] = state

    def _retemplate(self, template: Template) -> None:
        """Give the engines a new template, without compiling them again.

        Translation models change their template in every call. Rows read it from the spec, and the
        compiled parts depend only on its trims.
        """
        engines = {}
        for key, engine in self._engines.items():
            if template.trims == engine.spec.template.trims:
                engines[key] = copy(engine)
                engines[key].spec = replace(engine.spec, template=template)
        self._engines, self.settled = engines, None


def _model_state(model: Any) -> object:
    return _options_getter(model.__class__)(model)


@cache
def _options_getter(model_class: Any) -> Callable[[Any], object]:
    return attrgetter("__class__", *(name for name in _MODEL_OPTIONS if hasattr(model_class, name)))


def _normalizer_state(normalizer: Any) -> Any:
    """The state without character maps, which are large and cannot be changed in place."""
    match type(normalizer).__name__:
        case "Precompiled":
            return "Precompiled"
        case "Sequence":
            return [_normalizer_state(normalizer[index]) for index in range(len(normalizer))]
    return _whole_state(normalizer)


def _whole_state(stage: Any) -> Any:
    try:
        return None if stage is None else stage.__getstate__()
    except Exception as error:  # which is all that `tokenizers` raises
        raise UnsupportedError(f"a stage in Python is not supported ({error})") from None


# What of each stage is compared in every call.
_STAGES: dict[str, Callable[[Any], Any]] = {
    "normalizer": _normalizer_state,
    "pre_tokenizer": _whole_state,
    "model": _model_state,
    "post_processor": _whole_state,
    "decoder": _whole_state,
}
