"""Dictionaries in jieba's form, where a word may be followed by its frequency and its class."""

import re

# With no frequency before it, a class must be one of jieba's, so that `华为 mate` stays a name.
_ENTRY = re.compile(
    r"(?P<word>.+?)"
    r"(?:[ \t]+(?P<frequency>[0-9]+)(?:[ \t]+(?P<class>[A-Za-z]+))?"
    r"|[ \t]+(?P<lone_class>[a-z]{1,2}|nrt|nrfg|eng))"
)


def without_annotations(entries: list[str]) -> list[str]:
    """The words of a list in jieba's form. Any other list stays as it is.

    A list is in that form if a Chinese word in it has a class, or half of them have a frequency.

    >>> without_annotations(["云计算 5", "C# 3 nz", "台中"]), without_annotations(["Windows 10"])
    (['云计算', 'C#', '台中'], ['Windows 10'])
    """
    chinese = [_ENTRY.fullmatch(entry) for entry in entries if _has_han(entry)]
    annotated = list(filter(None, chinese))
    has_classes = any(found["class"] or found["lone_class"] for found in annotated)
    if has_classes or (annotated and 2 * len(annotated) >= len(chinese)):
        return list(map(_word, entries))
    return entries


def _word(entry: str) -> str:
    found = _ENTRY.fullmatch(entry)
    return found["word"] if found and (found["frequency"] or _has_han(entry)) else entry


def _has_han(entry: str) -> bool:
    return any("\u3400" <= letter <= "\u9fff" or letter >= "\U00020000" for letter in entry)
