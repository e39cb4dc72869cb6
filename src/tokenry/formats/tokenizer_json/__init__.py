"""tokenizer.json, the file of Hugging Face's `tokenizers`. A load does not import `writing`."""

from tokenry.formats.tokenizer_json.reading import read

__all__ = ["read"]
