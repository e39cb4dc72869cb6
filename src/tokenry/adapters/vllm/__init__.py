"""The plugin with which `vllm serve MODEL --tokenizer-mode tokenry` has Tokenry tokenize.

vLLM calls `register` in each of its processes, whatever its flags are. So this module only gives it
names, and the others are imported when a mode of ours is asked for.
"""

MODE = "tokenry"
# vLLM's modes whose tokenizer has no `tokenizers` backend, or whose name it tests for elsewhere.
_LEFT_ALONE = {"alpamayo2_super", "cohere", "ergo", "kimi_audio", "mistral"}


def register() -> None:
    """Add the mode "tokenry", and one such as "tokenry-deepseek_v4" for each of vLLM's own."""
    try:
        from vllm.renderers.registry import RENDERER_REGISTRY
        from vllm.tokenizers.registry import TokenizerRegistry

        tokenizers, renderers = TokenizerRegistry.tokenizers, RENDERER_REGISTRY.renderers
    except (ImportError, AttributeError):
        return  # an error here would stop a vLLM without these registries, even with no flag
    if MODE in tokenizers:
        return
    bases = sorted(tokenizers.keys() & renderers.keys() - _LEFT_ALONE)
    for mode in [MODE, *(f"{MODE}-{base}" for base in bases)]:
        TokenizerRegistry.register(mode, f"{__name__}.modes", mode)
        RENDERER_REGISTRY.register(mode, f"{__name__}.modes", mode)
