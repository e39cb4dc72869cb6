"""Which encoding each of OpenAI's models uses."""

import re


def _by_model(**models: str) -> dict[str, str]:
    return {name: encoding for encoding, names in models.items() for name in names.split()}


MODEL_TO_ENCODING = _by_model(
    o200k_base="o1 o3 o4-mini gpt-5 gpt-4.1 gpt-4o",
    cl100k_base="""gpt-4 gpt-3.5-turbo gpt-3.5 gpt-35-turbo davinci-002 babbage-002
        text-embedding-ada-002 text-embedding-3-small text-embedding-3-large""",
    p50k_base="""text-davinci-003 text-davinci-002 code-davinci-002 code-davinci-001
        code-cushman-002 code-cushman-001 davinci-codex cushman-codex""",
    p50k_edit="text-davinci-edit-001 code-davinci-edit-001",
    r50k_base="code-search-babbage-code-001 code-search-ada-code-001 "
    + " ".join(
        f"{size} text-{size}-001 text-similarity-{size}-001 text-search-{size}-doc-001"
        for size in ("davinci", "curie", "babbage", "ada")
    ),
    gpt2="gpt2 gpt-2",
)

# The first prefix that fits decides, so `ft:gpt-4o` comes before `ft:gpt-4`.
MODEL_PREFIX_TO_ENCODING = _by_model(
    o200k_base="o1- o3- o4-mini- gpt-5 gpt-4.5- gpt-4.1- chatgpt-4o- gpt-4o- ft:gpt-4o",
    o200k_harmony="gpt-oss-",
    cl100k_base="""gpt-4- gpt-3.5-turbo- gpt-35-turbo-
        ft:gpt-4 ft:gpt-3.5-turbo ft:davinci-002 ft:babbage-002""",
)

# What OpenAI puts after a model's name: a size, a purpose or a date.
_VARIANT = (
    r"(?:-(?:mini|nano|pro|max|turbo|preview|latest|chat|codex|instruct|audio|realtime|search|"
    r"vision|deep-research|transcribe|tts|\d+[kb]|\d{4}(?:-\d\d-\d\d)?))*"
)
_PUBLISHED = re.compile(rf"ft:.*|(?:o\d|(?:chat)?gpt-(?:oss|[\d.]+o?)){_VARIANT}")


def encoding_of(model: str) -> str | None:
    """The name of a model's encoding, as tiktoken finds it, or None."""
    by_prefix = (
        name for start, name in MODEL_PREFIX_TO_ENCODING.items() if model.startswith(start)
    )
    return MODEL_TO_ENCODING.get(model) or next(by_prefix, None)


def is_published(model: str) -> bool:
    """Whether a name is built like OpenAI's own: "gpt-4o-mini" is, and "gpt-4o-tuned" is not."""
    return model in MODEL_TO_ENCODING or bool(_PUBLISHED.fullmatch(model))
