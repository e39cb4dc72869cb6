"""The automata of the steps that split text without a pattern of the user's."""

from functools import cache, lru_cache

from tokenry.patterns.dfa import Automaton, build_automaton
from tokenry.patterns.tree import Chars, Node, Repeat, choice, literal, sequence
from tokenry.unicode import tables
from tokenry.unicode.sets import EVERYTHING, Ranges, complement, ranges_of, union


@lru_cache(maxsize=16)
def one_of(ranges: Ranges) -> Automaton:
    return build_automaton(Chars(ranges))


@lru_cache(maxsize=16)
def run_of(ranges: Ranges) -> Automaton:
    return build_automaton(Repeat(Chars(ranges), 1))


@cache
def words(edition: str = "1.0") -> Automaton:
    r"""The pieces of the Whitespace pre-tokenizer: `\w+|[^\w\s]+`."""
    word = tables.ranges("word", edition)
    other = complement(union(word, tables.ranges("whitespace", edition)))
    return build_automaton(choice(Repeat(Chars(word), 1), Repeat(Chars(other), 1)))


@cache
def script_runs(edition: str = "1.0") -> Automaton:
    """The pieces of the UnicodeScripts pre-tokenizer, which both editions share.

    A space or a character of no script joins the piece before it, and with none is dropped.
    """
    scripts = [Chars(ranges) for ranges in tables.scripts().values()]
    neutral = Chars(complement(union(*(script.ranges for script in scripts))))
    runs = [sequence(script, Repeat(choice(script, neutral))) for script in scripts]
    return build_automaton(choice(*runs))


@cache
def graphemes(edition: str = "1.0") -> Automaton:
    """Extended grapheme clusters (UAX #29, table 1b) of Unicode 17, which both editions share."""
    properties = tables.grapheme_properties()

    def one(*names: str) -> Chars:
        return Chars(union(*(properties[name] for name in names)))

    def many(*names: str, least: int = 0) -> Node:
        return Repeat(one(*names), least)

    vowels = choice(many("V", least=1), sequence(one("LV"), many("V")), one("LVT"))
    hangul = choice(sequence(many("L"), vowels, many("T")), many("L", least=1), many("T", least=1))
    flag = Repeat(one("Regional_Indicator"), 2, 2)
    picture = one("Extended_Pictographic")
    emoji = sequence(picture, Repeat(sequence(many("Extend"), one("ZWJ"), picture)))
    link = sequence(many("InCB=Extend"), one("InCB=Linker"), many("InCB=Extend", "InCB=Linker"))
    conjunct = sequence(one("InCB=Consonant"), Repeat(sequence(link, one("InCB=Consonant"))))
    other = Chars(complement(union(properties["Control"], ranges_of("\r\n"))))
    core = choice(hangul, flag, emoji, conjunct, other)
    cluster = sequence(many("Prepend"), core, many("Extend", "ZWJ", "SpacingMark"))
    return build_automaton(choice(literal("\r\n"), cluster, Chars(EVERYTHING)))
