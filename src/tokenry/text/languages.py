"""The codes by which callers name languages."""

from functools import lru_cache

from tokenry.errors import ArgumentError, Option

# These codes, which have rules here, are standard already. So they need no import of `langcodes`.
_STANDARD = ("en", "de", "es", "fr", "hi", "ja", "ta", "th", "zh")


def language_code(language: str | None) -> str | None:
    """The shortest code for the language of a tag, or None if the tag names no language.

    >>> [language_code(tag) for tag in ("en-GB", "eng_Latn", "ger", "cmn", "und")]
    ['en', 'en', 'de', 'zh', None]
    """
    if language is None or language in _STANDARD:
        return language
    try:
        return _looked_up(str.replace(language, "_", "-"))
    except (TypeError, ValueError):
        raise ArgumentError(
            Option("language"),
            f" must be a code such as 'en', 'deu' or 'pt-BR', not {language!r:.60}",
        ) from None


@lru_cache(maxsize=256)
def _looked_up(tag: str) -> str | None:
    from langcodes import Language

    # No rule depends on the script, region or variant, so those parts may be anything.
    return Language.get(tag.partition("-")[0]).prefer_macrolanguage().language
