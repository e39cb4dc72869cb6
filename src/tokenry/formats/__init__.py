"""Files to specs and back: finding a tokenizer, reading each format, and saving."""

from tokenry.formats.loading import load_spec
from tokenry.formats.saving import save_spec

__all__ = ["load_spec", "save_spec"]
