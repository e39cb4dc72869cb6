"""Reads tokenizers from files into specs, and writes specs back.

`table` lists the formats, each of which is a folder. `loading` and `saving` choose among them. The
other folders are shared: `finding` locates files, `settings` applies the files that lie beside a
tokenizer, and `vocabulary` handles long lists of tokens and merges.
"""

from tokenry.formats.loading import load_spec
from tokenry.formats.saving import save_spec

__all__ = ["load_spec", "save_spec"]
