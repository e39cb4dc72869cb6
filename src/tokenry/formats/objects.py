"""Reads the spec of another library's tokenizer object. None of those libraries is imported."""

from typing import Any

import msgspec
from msgspec.structs import replace

from tokenry.errors import ArgumentTypeError
from tokenry.formats import tokenizer_json
from tokenry.formats.ranks.reading import assemble
from tokenry.formats.settings.config import configure
from tokenry.formats.settings.reading import STANDARD_ROLES, ModelSettings
from tokenry.spec import Spec
from tokenry.spec.models import Unigram


def spec_of_object(source: Any) -> Spec:
    """The spec of a tokenizer of transformers, `tokenizers` or tiktoken, as it is now."""
    if isinstance(source, type):
        raise ArgumentTypeError(
            f"{source.__name__} is a class; pass a tokenizer that it has loaded"
        )
    if hasattr(source, "backend_tokenizer"):
        return configure(spec_of_backend(source.backend_tokenizer), _settings_of(source))
    if hasattr(source, "to_str"):
        return configure(spec_of_backend(source), ModelSettings())
    if hasattr(source, "_mergeable_ranks"):
        return configure(spec_of_encoding(source), ModelSettings())
    kind = type(source).__name__
    if hasattr(source, "save_pretrained"):
        raise ArgumentTypeError(f"this {kind} has no `tokenizers` backend; load its folder instead")
    raise ArgumentTypeError(
        f"expected a name, a path, or an object of transformers, tokenizers or tiktoken, not {kind}"
    )


def spec_of_backend(backend: Any) -> Spec:
    """The spec of a `tokenizers.Tokenizer`."""
    return spec_of_state(state_of_backend(backend))


def state_of_backend(backend: Any) -> bytes:
    """All that defines a `tokenizers.Tokenizer`, as JSON."""
    try:
        return str.encode(backend.to_str())
    except Exception as error:  # which is all that `tokenizers` raises
        raise ArgumentTypeError(f"a stage in Python is not supported ({error})") from None


def spec_of_state(data: bytes) -> Spec:
    """The spec of the `tokenizers.Tokenizer` that has this state."""
    spec = tokenizer_json.read(data)
    if not isinstance(spec.model, Unigram):
        return spec
    # Ties follow the scores in memory, whose last bit changes if read as from a file.
    scores = tuple(score for _, score in msgspec.json.decode(data)["model"]["vocab"])
    unk_score = spec.model.unk_score - min(spec.model.scores) + min(scores)
    return replace(spec, model=replace(spec.model, scores=scores, unk_score=unk_score))


def spec_of_encoding(encoding: Any) -> Spec:
    """The spec of a `tiktoken.Encoding`, from the attributes that its README shows."""
    ranks = encoding._mergeable_ranks
    # An id decodes to its ordinary token, or else to the first of its special ones.
    names = {id: token for token, id in reversed(encoding._special_tokens.items())}
    for id in names.keys() & ranks.values():
        del names[id]
    special = {token: id for id, token in names.items()}
    return assemble(list(ranks), list(ranks.values()), encoding._pat_str, special)


def _settings_of(tokenizer: Any) -> ModelSettings:
    roles = {role: t for role, t in tokenizer.special_tokens_map.items() if isinstance(t, str)}
    return ModelSettings(
        roles=dict.fromkeys(STANDARD_ROLES) | roles,
        model_max_length=tokenizer.model_max_length,
        padding_side=tokenizer.padding_side,
        truncation_side=tokenizer.truncation_side,
        model_input_names=tuple(tokenizer.model_input_names),
        chat_template=tokenizer.chat_template,
    )
