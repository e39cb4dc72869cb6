"""Ways to check a job's output: by the reference, by a stated property, or by a peer's output.

A check takes the `Case` and the output, and returns whether each part of the output is right.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from benchmarks.job import sample

Check = Callable[[Any, Any], list[bool]]


def each(holds: Callable[[Any, Any, Any], bool]) -> Check:
    """Check a sample of outputs by `holds(case, item, output)`.

    The items are those of the job's input if that is a list, and otherwise the texts.
    """

    def check(case, outputs):
        items = sample(case.input if isinstance(case.input, list) else case.texts)
        if len(items) != len(outputs):
            return [False]
        return [holds(case, item, output) for item, output in zip(items, outputs, strict=True)]

    return check


def whole(holds: Callable[[Any, Any], bool]) -> Check:
    """Check one output by `holds(case, output)`."""
    return lambda case, output: [holds(case, output)]


def same_as(library: str) -> Check:
    """Check a list of outputs against those that another library gives in the same job."""

    def check(case, outputs):
        expected = case.output_of(library)
        if len(expected) != len(outputs):
            return [False]
        return [ours == theirs for ours, theirs in zip(outputs, expected, strict=True)]

    return check


def near(expected: Callable[[Any], float], tolerance: float = 0) -> Check:
    """Check that a number differs from `expected(case)` by at most a share of it."""
    return whole(lambda case, number: abs(number - expected(case)) <= tolerance * expected(case))


def letters(text: str) -> str:
    """Return the letters and digits, without the case and marks that tokenizers may drop."""
    return re.sub(r"<unk>|\[UNK\]|[\W_]", "", unicodedata.normalize("NFKD", text)).casefold()


def spells_special(case: Any, text: str) -> bool:
    """Say whether a text spells a special token, which libraries treat as they see fit."""
    return any(token in text for token in case.reference.special)


def spell_the_same(case: Any, text: str, ids: list[int]) -> bool:
    """Say whether some ids stand for the same letters as the reference's ids of a text."""
    decode = case.reference.decode
    return letters(decode(ids)) == letters(decode(case.ids(text)))


def are_right_ids(case: Any, text: str, ids: list[int]) -> bool:
    return ids == case.ids(text) or (spells_special(case, text) and spell_the_same(case, text, ids))


def is_right_count(case: Any, texts: list[str], count: int) -> bool:
    """Say whether `count` is the reference's. A special token that is spelled may take more."""
    expected = sum(len(case.ids(text)) for text in texts)
    joined = "\n".join(texts)
    spelled = sum(len(token) * joined.count(token) for token in case.reference.special)
    return expected <= count <= expected + spelled


right_ids = each(are_right_ids)
right_counts = each(lambda case, text, count: is_right_count(case, [text], count))
right_total = whole(lambda case, count: is_right_count(case, case.texts, count))
right_text = each(lambda case, ids, text: text == case.reference.decode(ids))
# Of a text, or of its parts: no letter is lost, added or moved.
same_letters = each(lambda case, text, parts: letters("".join(parts)) == letters(text))
all_letters = whole(lambda case, parts: letters("".join(parts)) == letters("".join(case.texts)))
all_characters = near(lambda case: sum(map(len, case.texts)))


def spoiled(output: Any) -> Any:
    """Return an output of the same shape with every value changed, which a check must refuse."""
    match output:
        case list():
            return [spoiled(item) for item in output]
        case dict():
            return {key: spoiled(value) for key, value in output.items()}
        case str():
            return "x" + output
        case bytes():
            return b"x" + output
        case int() | float():
            return 2 * output + 1
    return output
