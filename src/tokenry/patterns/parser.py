"""Reads a pattern in any dialect into a tree."""

import re
from collections.abc import Callable

from tokenry.patterns import cases, classes
from tokenry.patterns.cursor import Cursor
from tokenry.patterns.tree import (
    Atomic,
    Backreference,
    Capture,
    Chars,
    Look,
    Node,
    Pattern,
    Repeat,
    Sequence,
    choice,
    literal,
    sequence,
)
from tokenry.unicode.sets import EVERYTHING, complement, ranges_of

MAX_LENGTH = 20_000
MAX_REPEAT = 100_000

_ANY = Chars(EVERYTHING)
_LINE_FEED = literal("\n")
_IN_LINE = Chars(complement(ranges_of("\n")))
_LINE_BREAK = Atomic(choice(literal("\r\n"), Chars(ranges_of("\n\v\f\r\x85\u2028\u2029"))))
_TEXT_START = Look(_ANY, behind=True, negated=True)
_TEXT_END = Look(_ANY, negated=True)
_LINE_START = Look(_IN_LINE, behind=True, negated=True)
_LINE_END = Look(_IN_LINE, negated=True)
_SHORT_QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def parse(pattern: Pattern, edition: str, named: Callable[[str], Node] | None = None) -> Node:
    """With `named`, the pattern may hold `{name}`, which stands for the tree that it gives."""
    parser = _Parser(pattern, edition, named)
    if len(pattern.source) > MAX_LENGTH:
        parser.fail(f"it is longer than {MAX_LENGTH:,} characters")
    if pattern.dialect == "literal":
        return literal(pattern.source)
    tree = parser.alternatives()
    if not parser.at_end():
        parser.fail("a ')' closes no group")
    if parser.last_reference > len(parser.captures):
        parser.fail(f"there is no group {parser.last_reference} to refer to")
    if parser.last_reference and parser.oniguruma and any(parser.captures) > all(parser.captures):
        parser.fail("references among both named and unnamed groups are not supported")
    return tree


class _Parser(Cursor):
    """Recursive descent, with a method for each construct."""

    def __init__(self, pattern: Pattern, edition: str, named: Callable[[str], Node] | None) -> None:
        super().__init__(pattern, edition)
        self.named = named
        self.captures: list[str | None] = []  # the name of each group so far
        self.last_reference = 0
        self.looks_behind = 0  # how many look-behinds are open

    def alternatives(self, runs_on: bool = False) -> Node:
        """If `runs_on`, the letters of a single branch form runs with those around it."""
        options = [self.branch()]
        while self.take("|"):
            options.append(self.branch())
        if runs_on and len(options) == 1:
            return options[0]
        return choice(*map(cases.with_ligatures, options))

    def branch(self) -> Node:
        items: list[Node] = []
        self.skip_comments()
        start = self.position
        while not (self.at_end() or self.sees("|", ")")):
            if len(items) == 1 and isinstance(items[0], Sequence) and not self.is_string(start):
                items[0] = cases.with_ligatures(items[0])  # Oniguruma leaves a first group whole.
            if found := self.take_match(r"\(\?(?!\))([a-zA-Z]*)(?:-([a-zA-Z]+))?\)"):
                self.set_options(found)
                if self.oniguruma:  # It reads `a(?i)b|c` as `a(?i:b|c)`.
                    with self.nested():
                        items.append(self.alternatives())
            else:
                items.append(self.quantified(self.atom()))
            self.skip_comments()
        return sequence(*items)

    def is_string(self, start: int) -> bool:
        """Whether the group from `start` to here holds only plain characters."""
        text = re.sub(r"\\\W|\(\?#[^)]*\)", "", self.source[start : self.position])
        return bool(re.fullmatch(r"(\(\?:)++[^\\()\[{|?*+.^$]*+\)[){1,}?]*", text))

    def skip_comments(self) -> None:
        if "x" in self.options:
            self.take_match(r"(?:\(\?#[^)]*\)|[ \t\n\r\f]|#.*)*+")
        elif self.sees("(?#"):
            self.take_match(r"(?:\(\?#[^)]*\))*+")

    def set_options(self, found: re.Match[str]) -> None:
        on, off = found.groups("")
        if set(on + off) - set("imx" if self.oniguruma else "imsx"):
            self.fail(f"an option in {found[0][:20]!r} is unknown or not supported")
        if self.oniguruma:
            on, off = on.replace("m", "s"), off.replace("m", "s")
        self.options = self.options.union(on).difference(off)

    def quantified(self, item: Node) -> Node:
        """Oniguruma lets a quantifier follow another, as in `a{1,3}+`."""
        for _ in range(3 if self.oniguruma_dialect else 2):
            self.skip_comments()
            repeat = self.quantifier(item)
            if repeat is None:
                return item
            item = repeat
        self.fail("too many quantifiers follow each other")

    def quantifier(self, item: Node) -> Node | None:
        if found := self.take_match("[?*+]"):
            least, most = _SHORT_QUANTIFIERS[found[0]]
            may_be_lazy = may_be_possessive = True
        elif found := self.take_match(r"\{(?=,?[0-9])([0-9]*)(,?)([0-9]*)\}"):
            least = self.count(found[1] or "0")
            most = self.count(found[3]) if found[3] else None if found[2] else least
            # Oniguruma reads the `?` of `a{2}?` and the `+` of `a{1,2}+` as quantifiers.
            may_be_lazy = bool(found[2]) or not self.oniguruma
            may_be_possessive = not self.oniguruma_dialect
        else:
            return None
        if most is not None and most < least:
            self.fail(f"the counts in {found[0]} run backwards")
        lazy = may_be_lazy and self.take("?")
        if least == most == 1 and self.oniguruma:
            if isinstance(item, Sequence) and self.sees(*"?*+{"):  # which would take only its end
                self.fail("a quantifier after a group and {1} is not supported")
            return item
        repeat = Repeat(cases.with_ligatures(item), least, most, lazy)
        if may_be_possessive and not (lazy and self.oniguruma) and self.take("+"):
            return Atomic(repeat)
        return repeat

    def count(self, digits: str) -> int:
        if len(digits) > 10 or int(digits) > MAX_REPEAT:
            self.fail(f"a repeat count is above {MAX_REPEAT:,}")
        return int(digits)

    def atom(self) -> Node:
        if self.named and (found := self.take_match(r"\{([A-Za-z_]\w*)\}")):
            return self.named(found[1])
        if self.take("("):
            with self.nested():
                return self.group()
        if self.take("["):
            members, negated = classes.brackets(self)
            members = cases.fold(self, members)
            if self.has_long_folds() and not negated:
                return cases.with_long_folds(Chars(members))
            return Chars(complement(members) if negated else members)
        if self.take("."):
            return _ANY if "s" in self.options else _IN_LINE
        if found := self.take_match(r"[$^]|\\[ABNRzZ]|\\b(?!\{)"):
            return self.special(found[0])
        if found := self.take_match(r"\\([1-9][0-9]?)(?![0-9])|\\k<(\w+)>"):
            return self.reference(found[1] or found[2])
        if (escaped := classes.escaped_set(self)) is not None:
            return Chars(escaped)
        if self.quantifier(_ANY):
            self.fail("a quantifier has nothing to repeat")
        if self.sees("{,}") and not self.oniguruma:
            self.fail("the quantifier {,} is not supported")
        if self.sees(r"\b{") or (self.sees(r"\<", r"\>") and not self.oniguruma_dialect):
            self.fail("anchors at the start or end of a word are not supported")
        members = cases.fold(self, ranges_of(classes.character(self)))
        is_letter = self.has_long_folds() and not self.looks_behind
        return cases.Letter(members) if is_letter else Chars(members)

    def has_long_folds(self) -> bool:
        return self.oniguruma and "i" in self.options

    def group(self) -> Node:
        outer_options = self.options
        node: Node
        if scoped := self.take_match(r"\?([a-zA-Z]*)(?:-([a-zA-Z]+))?:"):
            self.set_options(scoped)
            node = self.alternatives(runs_on=scoped[0] == "?:")
        elif found := self.take_match(r"\?(<?)([=!])"):
            self.looks_behind += len(found[1])
            node = Look(self.alternatives(), behind=bool(found[1]), negated=found[2] == "!")
            self.looks_behind -= len(found[1])
        elif self.take("?>"):
            node = Atomic(self.alternatives())
        elif found := self.take_match(r"\?P?<(\w+)>|\?'(\w+)'|(?![?*])"):
            self.captures.append(found[1] or found[2])
            node = Capture(self.alternatives())
        else:
            self.fail("this kind of group is unknown or not supported")
        if not self.take(")"):
            self.fail("a closing ')' is missing")
        if scoped or self.oniguruma:  # fancy-regex lets options out of the other groups.
            self.options = outer_options
        return node

    def reference(self, name: str) -> Node:
        if "i" in self.options:
            self.fail("a back-reference that ignores case is not supported")
        if re.fullmatch("[1-9][0-9]?", name):
            number = int(name)
        elif self.captures.count(name) == 1:
            number = self.captures.index(name) + 1
        else:
            self.fail(f"there is not exactly one group named {name[:40]!r}")
        self.last_reference = max(self.last_reference, number)
        return Backreference(number)

    def special(self, spelling: str) -> Node:
        """An anchor, or an escape that has no meaning in brackets."""
        match spelling:
            case "^" if "m" in self.options and self.oniguruma_dialect:
                # No line starts after a final line feed.
                return choice(_TEXT_START, sequence(_LINE_START, Look(_ANY)))
            case "^" if "m" in self.options:
                return _LINE_START
            case "$" if "m" in self.options:
                return _LINE_END
            case "^" | r"\A":
                return _TEXT_START
            case "$" | r"\z":
                return _TEXT_END
            case r"\Z":
                return Look(
                    sequence(Repeat(_LINE_FEED, 0, 1 if self.oniguruma else None), _TEXT_END)
                )
            case r"\N":
                return _IN_LINE
            case r"\R":
                return _LINE_BREAK
        word, boundary = Chars(classes.word_characters(self)), spelling == r"\b"
        return choice(
            sequence(Look(word, behind=True), Look(word, negated=boundary)),
            sequence(Look(word, behind=True, negated=True), Look(word, negated=not boundary)),
        )
