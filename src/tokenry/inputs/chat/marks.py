r"""Learns from trial chats how a template opens and closes the assistant's turns.

The header is what `add_generation_prompt` adds. The closer is the text after the assistant's words
that is the same whether or not another message follows. With ChatML:

    a user's message ends with        <|im_end|>\n
    ... and with the prompt           <|im_end|>\n<|im_start|>assistant\n    so that is the header
    an assistant's message ends with  <|im_end|>\n
    ... and before a user's           <|im_end|>\n<|im_start|>user\n         so <|im_end|> closes it

Texts are compared in units, which are tags, words and other characters, since templates are not
consistent about the white space between those. Each result is a pattern to search a mask for.
"""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from tokenry.inputs.chat.messages import TOOL_ROLES, Message
from tokenry.inputs.chat.origins import UNTRUSTED, mask_of
from tokenry.inputs.chat.passages import passages_of
from tokenry.inputs.chat.trials import calling, reasoned, saying

# What may follow a message, other than a role.
END, PROMPT = "the end", "the prompt"

_TAG = r"<[^<>\s\0]{1,60}>|\[/?[A-Za-z_|]{1,60}\]"


class Unit(NamedTuple):
    """A tag, a word or another character, with the white space after it."""

    text: str
    space: str
    is_tag: bool


class Header(NamedTuple):
    """Unless it `is_own`, the template has no prompt, and this is the end of the turn before."""

    pattern: re.Pattern[str]
    is_own: bool


class Marks:
    """`render` gives the text of a trial chat, with the prompt or without, or "" if it fails."""

    def __init__(
        self, render: Callable[[list[Message], bool], str], added_tokens: re.Pattern[str]
    ) -> None:
        self.render = render
        self._unit = re.compile(rf"(({added_tokens.pattern}|{_TAG})|\w+|\0+|\S)(\s*)")
        self.header, self.closer = cache(self._header), cache(self._closer)
        self.opener, self.ends_at_header = cache(self._opener), cache(self._ends_at_header)

    def units(self, text: str) -> list[Unit]:
        """The units of a text, without any white space before the first."""
        return [Unit(unit, space, bool(tag)) for unit, tag, space in self._unit.findall(text)]

    def boundaries(self, text: str, start: int, end: int) -> list[int]:
        """The places in a part of a text, other than its start, that are not inside a unit."""
        inside = {
            at for unit in self._unit.finditer(text, start, end) for at in range(*unit.span(1))[1:]
        }
        return [at for at in range(start + 1, end + 1) if at not in inside]

    def _after(self, chat: list[Message], following: list[Message] | str) -> str | None:
        """The mask from a chat's last passage up to the next, or to the end. None if unknown."""
        more = [] if isinstance(following, str) else following
        text = self.render(chat + more, following == PROMPT)
        start = None
        for passage in passages_of(text):
            if passage.message == len(chat) - 1:
                start = passage.end
            elif start is not None:
                return mask_of(text)[start : passage.start]
        return None if more or start is None else mask_of(text)[start:]

    def _prompt(self, chat: list[Message]) -> tuple[str, bool] | None:
        """What the prompt adds to a chat and True; or, if it adds nothing, the end and False."""
        prompted, bare = self._after(chat, PROMPT), self._after(chat, END)
        if prompted is None:
            return None
        units = self.units(prompted)
        added = units[_common(units, self.units(bare or "")) :]
        return (_text(added), True) if added else (prompted, False)

    def _header(self, previous: str) -> Header | None:
        """What comes just before the text that the assistant generates, after another role.

        That is the whole prompt where the chat has it. A prompt may also start the reasoning,
        which earlier turns lack, so the part of it that every turn has will do too.
        """
        user = saying("user")
        chat = [user, calling(), saying(previous)] if previous in TOOL_ROLES else [user]
        if (found := self._prompt(chat)) is None:
            return None if previous == "user" else self.header("user")
        prompt, is_own = found
        if not (units := self.units(prompt)):
            return Header(re.compile(_as_much_as(prompt)), is_own)
        answer = saying("assistant")
        turns = [answer, user], [reasoned(answer)], [calling()]
        befores = [self.units(before) for turn in turns if (before := self._after(chat, turn))]
        shared = [part for before in befores if (part := _longest_shared(units, before))]
        bare = min(shared, key=len, default=units)
        whole = _pattern(units) + re.escape(units[-1].space)
        return Header(re.compile(f"{whole}|{_pattern(bare)}{_as_much_as(bare[-1].space)}"), is_own)

    def _ending(self, has_calls: bool, following: str) -> tuple[list[Unit], list[Unit]] | None:
        """The units after an assistant's passage that are its own, and those up to the next."""
        chat = [saying("user"), calling() if has_calls else saying("assistant")]
        last = self._after(chat, END)
        between = self._after(
            chat, following if following in (END, PROMPT) else [saying(following)]
        )
        if between is None:
            return None
        units = self.units(between)
        own = units[: _common(units, self.units(last or ""))]
        # A template may end with a header, asked or not, and that may start like the next one.
        openings = self._openings()
        own = own[:1] + list(takewhile(lambda unit: unit.text not in openings, own[1:]))
        return own, units[len(own) :]

    def _openings(self) -> set[str]:
        """The tags that start a chat or a prompt."""
        chat = [saying("user")]
        text = self.render(chat, False)
        tags = list(takewhile(lambda unit: unit.is_tag, self.units(mask_of(text))))
        prompt, is_own = self._prompt(chat) or ("", False)
        return {unit.text for unit in tags + self.units(prompt)[:is_own] if unit.is_tag}

    def _ends_at_header(self) -> bool:
        """Tell whether the template puts nothing but white space after the assistant's words."""
        return self._ending(False, END) == ([], [])

    def _closer(self, has_calls: bool, following: str) -> re.Pattern[str] | None:
        """The text that ends the assistant's turn, before a role, the PROMPT or the END."""
        if (ending := self._ending(has_calls, following)) is None:
            if has_calls:
                return self.closer(False, following)
            return None if following == END else self.closer(False, _fallback(following))
        own, rest = ending
        if self.ends_at_header():
            return re.compile(_first_token(rest))
        if has_calls:  # the text before the closer depends on the arguments
            plain = self.closer(False, following if following in (END, PROMPT) else "user")
            if plain and plain.search(_text(own + rest)):
                return plain
            own = own[-1:]
        if not own:  # the last turn has another closer than the others
            own = rest[:1] if not rest or rest[0].is_tag else list(takewhile(_is_plain, rest))
        if not own:
            return None
        return re.compile(_pattern(own) + ("|" + _pattern(own[-1:]) if own[-1].is_tag else ""))

    def _opener(self, role: str) -> re.Pattern[str]:
        """As much of another role's header as there is at the end of a text."""
        has_calls = role in TOOL_ROLES
        own, rest = self._ending(has_calls, role) or ([], [])
        units = rest if own or self.ends_at_header() else rest[1:]
        endings = [_pattern(units[start:]) for start in range(len(units))]
        return re.compile(rf"(?:{'|'.join(endings) or '(?!)'})\s*\Z|\Z")


def _fallback(following: str) -> str:
    return END if following == "user" else "user"


def _is_plain(unit: Unit) -> bool:
    return not unit.is_tag


def _first_token(header: list[Unit]) -> str:
    """A pattern for a header's first tag; else for the white space before it, or its start."""
    if not header:
        return r"\s*\Z"
    if header[0].is_tag:
        return _pattern(header[:1])
    return rf"\s+(?={_pattern(header)})|(?={_pattern(header)})\S"


def _text(units: Sequence[Unit]) -> str:
    return "".join(unit.text + unit.space for unit in units)


def _pattern(units: Sequence[Unit]) -> str:
    """A pattern for some units. Numbers may differ, and a speaker's name may stand for its role."""
    return r"\s*".join(map(_unit_pattern, units))


def _unit_pattern(unit: Unit) -> str:
    if unit.text.isdigit():
        return r"\d+"
    if unit.text.startswith(UNTRUSTED):
        return r"\0++"
    return r"(?:assistant|\0++)" if unit.text == "assistant" else re.escape(unit.text)


def _as_much_as(space: str) -> str:
    """A pattern for the longest start of some white space."""
    return "|".join(re.escape(space[:end]) for end in range(len(space), -1, -1)).join(("(?:", ")"))


def _common(first: Sequence[Unit], second: Sequence[Unit]) -> int:
    """How many units two texts start with alike."""
    pairs = zip(first, second, strict=False)
    return len(list(takewhile(lambda pair: pair[0].text == pair[1].text, pairs)))


def _longest_shared(units: list[Unit], others: list[Unit]) -> list[Unit]:
    texts = [unit.text for unit in units], [unit.text for unit in others]
    match = SequenceMatcher(None, *texts, autojunk=False).find_longest_match()
    return units[match.a : match.a + match.size]
