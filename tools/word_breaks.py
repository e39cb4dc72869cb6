"""Write the Word_Break property (UAX #29) that Tokenry ships: `python tools/word_breaks.py`.

Run it with regex 2025.11.3, which holds Unicode 17, the version of our grapheme clusters.
"""

import json
import sys
from pathlib import Path

import regex

from tokenry.unicode.sets import CODE_POINTS, ranges_of

TARGET = Path(__file__).parents[1] / "src/tokenry/text/words/tables/word_breaks.json"
VALUES = """ALetter Hebrew_Letter Numeric Katakana ExtendNumLet MidLetter MidNum MidNumLet
    Single_Quote Double_Quote Regional_Indicator Extend Format ZWJ"""


def main() -> None:
    if regex.__version__ != "2025.11.3":
        sys.exit("Install regex==2025.11.3: another release may hold another version of Unicode.")
    text = "".join(map(chr, range(CODE_POINTS)))
    sets = {name: ranges_of(regex.findall(rf"\p{{WB={name}}}", text)) for name in VALUES.split()}
    lines = [json.dumps({name: sets[name]}, separators=(",", ":"))[1:-1] for name in sets]
    TARGET.write_text("{\n" + ",\n".join(lines) + "\n}\n", newline="\n")


if __name__ == "__main__":
    main()
