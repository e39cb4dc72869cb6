"""The Unicode data that comes from other packages: names, normal forms and each letter's script.

Importing `unicodedata2` turns the GIL on in a Python that runs without it. There the interpreter's
own `unicodedata` takes its place, and fontTools is kept from importing it.
"""

import sys
from collections import Counter
from collections.abc import Mapping

if getattr(sys, "_is_gil_enabled", lambda: True)() or "unicodedata2" in sys.modules:
    from fontTools import unicodedata as _data
else:
    sys.modules["unicodedata2"] = None  # type: ignore[assignment]  # which makes its import fail
    try:
        from fontTools import unicodedata as _data
    finally:
        del sys.modules["unicodedata2"]

# fontTools passes on the first three from `unicodedata2`, or else from `unicodedata`.
category, name, normalize = _data.category, _data.name, _data.normalize
script, script_code, script_name = _data.script, _data.script_code, _data.script_name
script_extension = _data.script_extension

UNASSIGNED = "Zzzz"
SHARED = frozenset({"Zyyy", "Zinh", UNASSIGNED})  # digits, punctuation, emoji and accents


def count_by_script(characters: Mapping[str, int]) -> Counter[str]:
    """Add up counts of characters under the codes of their scripts.

    >>> count_by_script({"a": 2, "b": 1, "த": 4})
    Counter({'Taml': 4, 'Latn': 3})
    """
    counts = Counter[str]()
    for character, count in characters.items():
        counts[script(character)] += count
    return counts
