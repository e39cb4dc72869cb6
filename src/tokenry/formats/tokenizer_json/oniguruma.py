"""Patterns in tiktoken's dialect, rewritten to match the same text under Oniguruma.

Only constructs known to agree pass through; anything else is refused.
"""

import re

from tokenry.errors import ConversionError
from tokenry.formats.tokenizer_json.nodes import MAX_NESTING

_CATEGORY = "L[lmotu]?|M[cen]?|N[dlo]?|P[cdefios]?|S[ckmo]?|Z[lps]?|C[cfo]"
_SCRIPT = "Arabic|Cyrillic|Devanagari|Greek|Hangul|Han|Hebrew|Hiragana|Katakana|Latin|Thai"
_SET = rf"\\[sSdD]|\\[pP]\{{(?:{_CATEGORY}|{_SCRIPT})\}}"
_SHORT_SET = r"(\\[pP])([LMNPSZ])"
_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\x{200C}\x{200D}"
_ESCAPE = r"\\[fnrt]|\\(?![<>])[ -/:-@\[-`{-~]"
_HEX = r"\\(?:x\{([0-9a-fA-F]{1,6})\}|x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4}))"
_REPEAT = r"([*+?]|\{([0-9]{1,4})(,[0-9]{0,4})?\})([+?]?)"
_GROUP = r"\((?:\?[:>=!]|(?!\?))"
# Oniguruma also folds ß and the ligatures, which these pairs of letters would match.
_CASELESS = r"\(\?i:(?![^)]*(?i:s[st]|f[fil]))({0}(?:\|{0})*)\)".format(
    r"(?:[a-zA-Z']|\[[a-zA-Z]+\])+"
)
_ANCHORS = {"^": r"\A", "$": r"\z", r"\A": r"\A", r"\z": r"\z"}
_ANCHOR = "|".join(map(re.escape, _ANCHORS))
_PLAIN = r"[^\\\[\](){}|*+?^$]"
_PLAIN_IN_CLASS = r"(?!&&|~~)[^\\\[\]-]"


def to_oniguruma(source: str) -> str:
    r"""The pattern that means to Oniguruma what `source` means to tiktoken.

    >>> print(to_oniguruma(r"\p{N}{1,3}+|\s++$"))
    (?>\p{N}{1,3})|\s++\z
    """
    rewriter = _Rewriter(source)
    rewritten, may_be_empty = rewriter.alternatives(0)
    if rewriter.at < len(source):
        raise rewriter.refusal()
    if may_be_empty:
        raise rewriter.refusal("it can match empty text, which the two treat differently")
    return rewritten


def branches(source: str) -> list[str]:
    """The top-level alternatives of a pattern in tiktoken's dialect, each rewritten.

    >>> branches("a|(?:b|[|])c")
    ['a', '(?:b|[|])c']
    """
    return ["".join(text for text, _ in branch) for branch in _Rewriter(source).branches(0)]


class _Rewriter:
    """A recursive-descent parser. A rule gives its new spelling and whether it can match ""."""

    def __init__(self, source: str) -> None:
        self.source, self.at = source, 0

    def refusal(self, reason: str = "") -> ConversionError:
        reason = reason or f"{self.source[self.at : self.at + 12]!r} may mean something else there"
        return ConversionError(
            f"the pattern {self.source!r:.200} cannot be carried from tiktoken's dialect to that of"
            f" tokenizer.json: {reason}"
        )

    def take(self, lexeme: str) -> re.Match[str] | None:
        """Move past a match of `lexeme` at the present place, if there is one."""
        found = re.compile(lexeme).match(self.source, self.at)
        self.at = found.end() if found else self.at
        return found

    def branches(self, depth: int) -> list[list[tuple[str, bool]]]:
        branches: list[list[tuple[str, bool]]] = [[]]
        while self.at < len(self.source) and self.source[self.at] != ")":
            if self.take(r"\|"):
                branches.append([])
            else:
                branches[-1].append(self.repeated(*self.atom(depth)))
        return branches

    def alternatives(self, depth: int) -> tuple[str, bool]:
        branches = self.branches(depth)
        spelling = "|".join("".join(text for text, _ in branch) for branch in branches)
        return spelling, any(all(empty for _, empty in branch) for branch in branches)

    def repeated(self, atom: str, may_be_empty: bool) -> tuple[str, bool]:
        found = self.take(_REPEAT)
        if not found:
            return atom, may_be_empty
        if may_be_empty:
            raise self.refusal("it repeats a part that can match empty text")
        repeat, least, most, mode = found.groups()
        if most and most[1:] and int(most[1:]) < int(least):
            raise self.refusal(f"the bounds of {repeat} are reversed")
        optional = repeat in "*?" or (least is not None and int(least) == 0)
        if least and mode == "+":
            return f"(?>{atom}{repeat})", optional
        # To Oniguruma, `{3}?` is an optional three.
        return atom + repeat + ("" if least and not most else mode), optional

    def atom(self, depth: int) -> tuple[str, bool]:
        if found := self.take(_ANCHOR):
            return _ANCHORS[found[0]], True
        if found := self.take(_CASELESS):
            return found[0], False
        if depth < MAX_NESTING and (found := self.take(_GROUP)):
            inner, may_be_empty = self.alternatives(depth + 1)
            if not self.take(r"\)"):
                raise self.refusal("a group is not closed")
            return f"{found[0]}{inner})", may_be_empty or found[0][-1] in "=!"
        return self.character_set(depth) or self.character(_PLAIN), False

    def character_set(self, depth: int) -> str | None:
        if found := self.take(_SET):
            return found[0]
        if found := self.take(_SHORT_SET):
            return f"{found[1]}{{{found[2]}}}"
        if found := self.take(r"\\[wW]"):
            return f"[{_WORD}]" if found[0] == r"\w" else f"[^{_WORD}]"
        if depth < MAX_NESTING and (found := self.take(r"\[(?!:)\^?")):
            return found[0] + self.members(depth + 1)
        return None

    def members(self, depth: int) -> str:
        """The rest of a class. A bare hyphen must be its first or last member."""
        members = [r"\-"] if self.take("-(?!-)") else []
        while not (members and self.take(r"\]")):
            if self.take(r"-(?=\])"):
                members.append(r"\-")
            elif members and self.take(r"&&(?=[\[\\])"):
                members.append("&&")
            elif nested := self.character_set(depth):
                members.append(nested)
            else:
                members.append(self.character(_PLAIN_IN_CLASS))
                if self.take(r"-(?!\])"):
                    members.append("-" + self.character(_PLAIN_IN_CLASS))
        return "".join(members) + "]"

    def character(self, plain: str) -> str:
        if found := self.take(_HEX):  # to Oniguruma, `\xE9` is a byte
            return rf"\x{{{found[1] or found[2] or found[3]}}}"
        if found := self.take(_ESCAPE) or self.take(plain):
            return found[0]
        raise self.refusal()
