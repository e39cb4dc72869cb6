"""tokenizer.json, the file of Hugging Face's `tokenizers`."""

from tokenry.formats.tokenizer_json.reading import read

__all__ = ["read"]
