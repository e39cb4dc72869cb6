"""Tokenry beside fastokens, each plugged into vLLM and into transformers as its users do."""

import os
import shutil
from functools import cache, partial
from pathlib import Path

from benchmarks.checks import right_ids, same_as
from benchmarks.job import Job
from benchmarks.jobs.adapters import PADDED, batches, hub_id
from tests.fixtures import environments

CONTEXT = 1 << 18  # the tokens that vLLM's model is said to take
SAMPLE_CHARACTERS = 200_000  # from which the length of a token is estimated


def folder_with(tokenizer_json):
    """Return a new folder that holds only this tokenizer."""
    folder = Path("model").resolve()
    folder.mkdir()
    shutil.copyfile(tokenizer_json, folder / "tokenizer.json")
    return str(folder)


@cache
def renderer_of(library, tokenizer_json):
    """Return what tokenizes prompts in a server. It needs a model's settings, but no weights."""
    os.environ["VLLM_USE_FASTOKENS"] = str(int(library == "fastokens"))
    from vllm.config import DeviceConfig, VllmConfig
    from vllm.engine.arg_utils import EngineArgs
    from vllm.renderers.registry import renderer_from_config

    model = EngineArgs(
        hub_id("smollm"),
        tokenizer=folder_with(tokenizer_json),
        tokenizer_mode="tokenry" if library == "tokenry" else "auto",
        hf_overrides={"max_position_embeddings": CONTEXT},
    ).create_model_config()
    return renderer_from_config(VllmConfig(model_config=model, device_config=DeviceConfig("cpu")))


def prompts(tokens, case):
    """Return the input, cut into prompts of about so many tokens."""
    text = "\n\n".join(case.texts)
    start = text[:SAMPLE_CHARACTERS]
    size = min(tokens * len(start) // len(case.ids(start)), len(text))
    return [text[at : at + size] for at in range(0, len(text) - size + 1, size)]


def tokenize_prompts(run):
    """Take each prompt through the renderer's step from text to ids, with its checks of length."""
    renderer = renderer_of(run.library, run.files.json)
    options = renderer.default_chat_tok_params

    def ids(text):
        return renderer.tokenize_prompt({"prompt": text}, options)["prompt_token_ids"]

    return run.each(ids, run.input)


@cache
def patched_tokenizer(library, tokenizer_json):
    from transformers import AutoTokenizer

    if library == "tokenry":
        from tokenry.adapters.transformers import patch_transformers

        patch_transformers()
    elif library == "fastokens":
        from fastokens import patch_transformers

        patch_transformers()
    tokenizer = AutoTokenizer.from_pretrained(folder_with(tokenizer_json))
    tokenizer.pad_token_id = 0
    return tokenizer


def batch_job(name, cells, **options):
    def function(run):
        tokenizer = patched_tokenizer(run.library, run.files.json)
        return run.each(partial(tokenizer, **options), batches(tokenizer, run.input))

    return Job(name, function, same_as("transformers"), cells, ["fastokens"], 4)


def vllm_job(tokens, cells):
    name, prepare = f"vllm {tokens}-tokens", partial(prompts, tokens)
    peers = ["fastokens"]
    return Job(name, tokenize_prompts, right_ids, cells, peers, 8, prepare, environments.vllm)


JOBS = [
    vllm_job(100, ["o200k", "deepseek code"]),
    vllm_job(4000, ["o200k", "deepseek code"]),
    vllm_job(100_000, ["o200k", "deepseek code", "o200k 2-cores"]),
    batch_job("patched batches", ["o200k", "o200k lines", "o200k 2-cores", "deepseek code"]),
    batch_job("patched padded", ["o200k lines"], **PADDED),
]
