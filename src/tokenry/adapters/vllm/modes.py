"""Loads the tokenizer and the renderer of a mode, by way of the mode of vLLM's that it builds on.

vLLM does the loading, so that its corrections to each model's tokenizer still apply.
"""

import dataclasses
import warnings
from typing import Any

from vllm.config import ModelConfig
from vllm.renderers.registry import RENDERER_REGISTRY
from vllm.tokenizers.registry import TokenizerRegistry, get_tokenizer, tokenizer_args_from_config

from tokenry.adapters.errors import UnsupportedError
from tokenry.adapters.vllm import MODE
from tokenry.adapters.vllm.tokenizer import served
from tokenry.errors import FormatError, TokenryWarning

# The options of a `ModelConfig` with which vLLM finds a model, and so its default mode.
_FINDING_OPTIONS = (
    *("model", "revision", "code_revision", "trust_remote_code", "hf_token", "model_impl"),
    *("hf_config_path", "hf_overrides", "config_format", "runner", "convert", "dtype"),
    *("tokenizer", "tokenizer_revision"),
)


@dataclasses.dataclass(frozen=True)
class Mode:
    """Stands in vLLM's registries, for both a class of tokenizer and a class of renderer."""

    name: str

    @property
    def base(self) -> str:
        """The mode of vLLM's that this one builds on."""
        return self.name.partition("-")[2] or "hf"

    def from_pretrained(self, *arguments: Any, **options: Any) -> Any:
        """The base mode's tokenizer, with Tokenry encoding and decoding for it."""
        return self._served(get_tokenizer(*arguments, tokenizer_mode=self.base, **options))

    def __call__(self, config: Any, tokenizer: Any) -> Any:
        """The base mode's renderer, around a tokenizer of ours or, if vLLM has none, None."""
        if tokenizer is not None:
            if self.name == MODE:
                _check_that_hf_is_the_default(config.model_config)
            tokenizer = self._served(tokenizer)  # vLLM loads a few models' without asking a mode
        is_ocr = getattr(config.model_config.hf_text_config, "unlimited_ocr2", False)
        renderer = "unlimited_ocr2" if is_ocr and self.base == "hf" else self.base
        return RENDERER_REGISTRY.load_renderer(renderer, config, tokenizer)

    def _served(self, tokenizer: Any) -> Any:
        try:
            return served(tokenizer)
        except (UnsupportedError, FormatError) as error:
            raise UnsupportedError(
                f"Tokenry cannot run the tokenizer of {tokenizer.name_or_path} ({error}); "
                f"leave out --tokenizer-mode {self.name}"
            ) from error


def _check_that_hf_is_the_default(model: Any) -> None:
    """Refuse a model that has a mode of its own, since its chats would be rendered otherwise.

    vLLM looks for that mode only when it is given none, so its configuration is made again.
    """
    try:
        unflagged = ModelConfig(**{name: getattr(model, name) for name in _FINDING_OPTIONS})
        default = tokenizer_args_from_config(unflagged)[0]
    except (AttributeError, TypeError, ValueError) as error:
        message = f"could not check that {model.model} has no tokenizer mode of its own: {error}"
        warnings.warn(message, TokenryWarning, 2)
        return
    if default == "hf":
        return
    problem = f"vLLM serves {model.model} in its tokenizer mode {default!r}"
    if f"{MODE}-{default}" in TokenizerRegistry.tokenizers:
        raise UnsupportedError(f"{problem}; pass --tokenizer-mode {MODE}-{default}")
    raise UnsupportedError(
        f"{problem}, which Tokenry cannot take over; leave out --tokenizer-mode, or pass "
        f"--tokenizer-mode {MODE}-hf for the model's transformers tokenizer and chat template"
    )


def __getattr__(name: str) -> Mode:
    """Gives each mode under its own name, since the registries hold the names of attributes."""
    if name.partition("-")[0] != MODE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return Mode(name)
