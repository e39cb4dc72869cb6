"""Write the Unicode tables that Tokenry ships, by probing the reference tokenizers.

    python tools/unicode_tables.py PYTHON_WITH_TOKENIZERS_1

Run it with tokenizers 0.23.3 and regex 2025.11.3. That `regex` holds Unicode 17, the version of
the reference's grapheme clusters; it also supplies the names of properties and combining classes.
"""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import regex
from regex._regex_core import PROPERTIES
from tokenizers import Regex, decoders, pre_tokenizers
from unicode_probe import CHARACTERS

from tokenry.unicode.sets import Ranges, ranges_of, union

TOOLS = Path(__file__).parent
DATA = TOOLS.parent / "src/tokenry/unicode/data"
TEXT = "".join(CHARACTERS)
SURROGATES = ((0xD800, 0xDFFF),)
WITH_SURROGATES = {"c", "other", "cs", "surrogate", "any", "assigned", "unknown", "zzzz"}
GRAPHEME_BREAKS = "Control Extend ZWJ Regional_Indicator Prepend SpacingMark L V T LV LVT"


def write(stem: str, tables: dict[str, Any]) -> None:
    """One table a line, so that a diff shows which changed."""
    lines = [json.dumps({name: table}, separators=",:")[1:-1] for name, table in tables.items()]
    (DATA / f"{stem}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", newline="\n")


def edition(python: str) -> dict[str, Any]:
    probed = json.loads(subprocess.check_output([python, TOOLS / "unicode_probe.py"]))
    # A probe shows only that a class is not zero. Unicode never changes the number.
    marks = "".join(map(chr, probed["non_starters"]))
    numbers = [name for name in PROPERTIES["CCC"][1] if name.isdigit() and name != "0"]
    classes = {ord(c): int(n) for n in numbers for c in regex.findall(rf"\p{{ccc={n}}}", marks)}
    sets = {name: ranges_of(map(chr, points)) for name, points in probed["sets"].items()}
    return {**sets, **probed["tables"], "combining_classes": dict(sorted(classes.items()))}


def without(pattern: Regex, text: str) -> str:
    return decoders.Replace(pattern, "").decode([text])


def properties() -> dict[str, Any]:
    """Every category, script and binary property that Oniguruma knows."""
    binary = [name for name, (_, values) in PROPERTIES.items() if "TRUE" in values]
    names = {*PROPERTIES["GC"][1], *PROPERTIES["SC"][1], *binary, "ASCII", "CNTRL", "DIGIT"}
    patterns = {}
    for name in sorted(map(str.lower, names), key=lambda name: (-len(name), name)):
        with suppress(Exception):  # tokenizers raises nothing narrower for an unknown name
            patterns[name] = Regex(rf"\P{{{name}}}+")
    first_names: dict[Ranges, str] = {}
    aliases = {}
    for name, pattern in patterns.items():
        members = ranges_of(without(pattern, TEXT))
        members = union(members, SURROGATES if name in WITH_SURROGATES else ())
        aliases[name] = first_names.setdefault(members, name)
    tables = {name: members for members, name in first_names.items()}
    return {"aliases": dict(sorted(aliases.items())), **dict(sorted(tables.items()))}


def cases() -> dict[str, Any]:
    cased = without(Regex(r"[^\p{Cased}\p{CWCM}]+"), TEXT)
    spaced = " ".join(cased)
    groups = {"".join(sorted(set(cased) - set(without(Regex(f"(?i){c}"), spaced)))) for c in cased}
    return {
        "groups": sorted(group for group in groups if len(group) > 1),
        "long_folds": {c: c.casefold() for c in cased if len(c.casefold()) > 1},
    }


def scripts() -> dict[str, Ranges]:
    def pieces(text: str) -> list[str]:
        return [piece for piece, _ in pre_tokenizers.UnicodeScripts().pre_tokenize_str(text)]

    # A character that has a script starts a piece after a letter or after a digit.
    known = {piece[0] for other in "a1" for piece in pieces(other + other.join(TEXT))}
    runs: dict[str, str] = {}
    for run in pieces("".join(sorted(known))):
        first = next((first for first in runs if len(pieces(first + run[0])) == 1), run[0])
        runs[first] = runs.get(first, "") + run
    return {first: ranges_of(members) for first, members in runs.items()}


def graphemes() -> dict[str, Ranges]:
    queries = {name: f"GCB={name}" for name in GRAPHEME_BREAKS.split()}
    queries |= {f"InCB={name}": f"InCB={name}" for name in ("Consonant", "Extend", "Linker")}
    queries["Extended_Pictographic"] = "Extended_Pictographic"
    return {name: ranges_of(regex.findall(rf"\p{{{q}}}", TEXT)) for name, q in queries.items()}


def main(python_with_tokenizers_1: str) -> None:
    if regex.__version__ != "2025.11.3":
        sys.exit("Install regex==2025.11.3: another release may hold another version of Unicode.")
    old, new = edition(sys.executable), edition(python_with_tokenizers_1)
    write("1.0", old)
    write("2.0", {name: table for name, table in new.items() if table != old[name]})
    write("properties", properties())
    write("cases", cases())
    write("scripts", scripts())
    write("graphemes", graphemes())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
