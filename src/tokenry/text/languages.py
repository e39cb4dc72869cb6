"""The codes by which callers name languages."""

import re

from tokenry.errors import ArgumentError

_TAG = re.compile(r"([A-Za-z]{2,3})([-_][-\w]+)?")


def language_code(language: str | None) -> str | None:
    """The first part of a tag such as `en-GB`, in lower case."""
    if language is None:
        return None
    found = isinstance(language, str) and _TAG.fullmatch(language)
    if not found:
        raise ArgumentError(
            f"language must be a code such as 'en', 'de' or 'pt-BR', not {language!r:.60}"
        )
    return found[1].lower()
