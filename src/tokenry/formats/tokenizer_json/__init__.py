"""tokenizer.json, the file of Hugging Face's `tokenizers`."""

from tokenry.formats.tokenizer_json.reading import read
from tokenry.formats.tokenizer_json.writing import write

__all__ = ["read", "write"]
