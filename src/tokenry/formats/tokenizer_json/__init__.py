"""tokenizer.json, the file of Hugging Face's `tokenizers`.

Versions 1.0 and 2.0 are read, and version 1.0 is written. A load does not import `writing`.
"""

from tokenry.formats.tokenizer_json.reading import read

__all__ = ["read"]
