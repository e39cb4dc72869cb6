"""Keeps an engine equal to a `tokenizers.Tokenizer` that its owner may change at any time."""

from copy import copy
from typing import Any

import msgspec
from msgspec.structs import replace

from tokenry.adapters.errors import UnsupportedError
from tokenry.engine.core import Engine
from tokenry.formats import tokenizer_json
from tokenry.formats.tokenizer_json.nodes import Node
from tokenry.formats.tokenizer_json.processors import read_template
from tokenry.spec import Template
from tokenry.spec.models import Unigram

STAGES = "normalizer", "pre_tokenizer", "model", "post_processor", "decoder"

# All of a model that can be changed in place. Its whole state would take long to write out.
_MODEL_OPTIONS = (
    *("dropout", "unk_token", "continuing_subword_prefix", "end_of_word_suffix"),
    *("fuse_unk", "byte_fallback", "ignore_merges", "max_input_chars_per_word"),
)


class Engines:
    """`suspects` names the stages that may have changed since the last call."""

    def __init__(self, definition: Any) -> None:
        self.suspects: set[str] = set()
        self._definition = definition
        self._states = {stage: self._state(stage) for stage in STAGES}
        self._engines: dict[bool, Engine] = {}

    def get(self, splits_special: bool = False) -> Engine:
        if self.suspects:
            self._check()
        engines = self._engines
        if splits_special not in engines:
            engines[splits_special] = self._for_splitting() if splits_special else self._compile()
        return engines[splits_special]

    def forget(self) -> None:
        self._engines = {}

    def share_with(self, other: "Engines") -> None:
        """Spare a copy of the definition from being compiled."""
        self._check()
        other._engines = self._engines.copy()

    def _compile(self) -> Engine:
        if getattr(self._definition.model, "dropout", None):
            raise UnsupportedError("BPE dropout is not supported by this adapter; set it to None")
        data = self._definition.to_str().encode()
        spec = tokenizer_json.read(data)
        if isinstance(spec.model, Unigram):
            # Ties follow the scores in memory, whose last bit changes if read as from a file.
            scores = tuple(score for _, score in msgspec.json.decode(data)["model"]["vocab"])
            unk_score = spec.model.unk_score - min(spec.model.scores) + min(scores)
            spec = replace(spec, model=replace(spec.model, scores=scores, unk_score=unk_score))
        return Engine(spec)

    def _for_splitting(self) -> Engine:
        """Where `tokenizers` splits special tokens, a Unigram model still matches its own."""
        engine = self.get()
        model = engine.spec.model
        if not isinstance(model, Unigram):
            return engine
        added = [t for t in engine.spec.added if not (t.special and model.has(t.id))]
        return Engine(replace(engine.spec, added=tuple(added)))

    def _check(self) -> None:
        for stage in STAGES:
            if stage in self.suspects and (state := self._state(stage)) != self._states[stage]:
                if stage == "post_processor" and state:
                    self._retemplate(read_template(msgspec.json.decode(state, type=Node)))
                else:
                    self.forget()
                self._states[stage] = state
        self.suspects = set()

    def _retemplate(self, template: Template) -> None:
        """Translation models change their template in every call, so that must compile nothing.

        Rows take the template from the spec; of the compiled parts they need only the trims.
        """
        engines = {}
        for key, engine in self._engines.items():
            if template.trims == engine.spec.template.trims:
                engines[key] = copy(engine)
                engines[key].spec = replace(engine.spec, template=template)
        self._engines = engines

    def _state(self, stage: str) -> Any:
        part = getattr(self._definition, stage)
        if stage == "model":
            return [getattr(part, option, None) for option in _MODEL_OPTIONS]
        return None if part is None else part.__getstate__()
