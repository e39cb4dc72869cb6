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

from tokenry.inputs.chat.limits import spend
from tokenry.inputs.chat.messages import ASSISTANT_ROLES, ROLES, TOOL_ROLES, Message
from tokenry.inputs.chat.origins import UNTRUSTED, mask_of
from tokenry.inputs.chat.passages import passages_of
from tokenry.inputs.chat.searches import first_match
from tokenry.inputs.chat.trials import KEY, THINKING, WORD, calling, reasoned, saying

# What may follow a message, other than a role.
END, PROMPT = "the end", "the prompt"

# Patterns are made from a template's own text, which may be a stranger's.
_LONGEST_STRETCH = 1 << 13  # characters of the template's, between two messages of a trial chat
_MOST_UNITS = 100  # of a header, to be compared with others or matched in part
_LONGEST_SPACE = 64
_WORK_PER_CHARACTER = 64  # of a text that is divided into units, and may become a pattern

_TAG = r"<[^<>\s\0]{1,60}>|\[/?[A-Za-z_|]{1,60}\]"


class Unit(NamedTuple):
    """A tag, a word or another character, with the white space after it."""

    text: str
    space: str
    is_tag: bool


class Header(NamedTuple):
    """Unless it `is_own`, the template has no prompt, and this is the end of the turn before.

    A message may itself go on with the rest of the `prompt`, such as `<think>`.
    """

    pattern: re.Pattern[str]
    is_own: bool
    prompt: re.Pattern[str] | None = None


class Marks:
    """`render` gives the text of a trial chat, with the prompt or without, or "" if it fails."""

    def __init__(
        self, render: Callable[[list[Message], bool], str], added_tokens: re.Pattern[str]
    ) -> None:
        self.render = render
        self._unit = re.compile(rf"(({added_tokens.pattern}|{_TAG})|\w+|\0+|\S)(\s*)")
        self.header, self.closers = cache(self._header), cache(self._closers)
        self.opener, self.ends_at_header = cache(self._opener), cache(self._ends_at_header)
        self.calls = cache(self._calls)

    def _calls(self) -> list[Message]:
        """A call with empty content and one with none, as far as the template shows them."""
        forms = [calling({KEY: WORD}) | {"content": ""}, calling({KEY: WORD})]
        shown = [form for form in forms if WORD in self.render([saying("user"), form], False)]
        return shown or forms[:1]

    def units(self, text: str) -> list[Unit]:
        """The units of a text, without any white space before the first."""
        spend(_WORK_PER_CHARACTER * len(text))
        return [Unit(unit, space, bool(tag)) for unit, tag, space in self._unit.findall(text)]

    def boundaries(self, text: str, start: int, end: int) -> list[int]:
        """The places in a part of a text, other than its start, that are not inside a unit.

        It gives only those near the start, since no closer is longer than that.
        """
        end = min(end, start + _LONGEST_STRETCH)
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
                return _if_short(mask_of(text)[start : passage.start])
        return None if more or start is None else _if_short(mask_of(text)[start:])

    def _prompt(self, chat: list[Message]) -> tuple[str, bool] | None:
        """What the prompt adds to a chat and True; or, if it adds nothing, the end and False."""
        prompted, bare = self._after(chat, PROMPT), self._after(chat, END)
        if prompted is None:
            return None
        units = self.units(prompted)
        added = units[_common(units, self.units(bare or "")) :]
        if not added:  # a template with no prompt may have a header all the same
            between = self.units(self._after(chat, [saying("assistant")]) or "")
            added = between[_common(between, units) :]
            added *= any(unit.text.strip("<|>").lower() == "assistant" for unit in added)
        return (_text(added), True) if added else (prompted, False)

    def _header(self, previous: str) -> Header | None:
        """What comes just before the text that the assistant generates, after another role.

        That is the whole prompt where the chat has it. A prompt may also start the reasoning,
        which earlier turns lack, so the part of it that every turn has will do too.
        """
        user, answer, call = saying("user"), saying("assistant"), self.calls()[0]
        chat = [user, call, saying(previous)] if previous in TOOL_ROLES else [user]
        if (found := self._prompt(chat)) is None:
            return None if previous == "user" else self.header("user")
        prompt, is_own = found
        if not (units := self.units(prompt)):
            return Header(re.compile(_as_much_as(prompt)), is_own)
        whole = _pattern(units) + re.escape(units[-1].space)
        # The template may go on with a turn, with no new header, after a tool or the assistant.
        if previous in ASSISTANT_ROLES + TOOL_ROLES:
            is_tool = previous in TOOL_ROLES
            between = self._after(chat if is_tool else [user, answer], [answer])
            if between is not None and not _longest_shared(units, self.units(between)):
                rest = _pattern(self.units(between)) if is_tool else ""
                return Header(re.compile(rf"\s*{whole}|{rest}"), False)
        turns = [answer], [reasoned(answer)], [saying("assistant", THINKING)], [call]
        befores = [self.units(self._after(chat, turn) or "") for turn in (*turns, [answer, user])]
        shared = [part for before in befores if (part := _longest_shared(units, before))]
        bare = min(shared, key=len, default=units)
        pattern = f"{whole}|{_pattern(bare)}{_as_much_as(bare[-1].space)}"
        if not is_own and previous in TOOL_ROLES and (usual := self.header("user")):
            pattern = f"(?:{pattern})(?:{usual.pattern.pattern})?"
        return Header(re.compile(pattern), is_own, re.compile(whole))

    def _ending(self, call: Message | None, following: str) -> tuple[list[Unit], list[Unit]] | None:
        """The units after an assistant's passage that are its own, and those up to the next."""
        chat = [saying("user"), call or saying("assistant")]
        last = self._after(chat, END)
        between = self._after(
            chat, following if following in (END, PROMPT) else [saying(following)]
        )
        if between is None:
            return None
        units = self.units(between)
        # A template may end with a header, asked or not, and that may start like the next one.
        own = self._in_one_turn(units[: _common(units, self.units(last or ""))])
        return own, units[len(own) :]

    def _in_one_turn(self, units: list[Unit]) -> list[Unit]:
        """Some units, up to any later tag that also starts a chat or a prompt."""
        chat = [saying("user")]
        first = list(takewhile(lambda u: u.is_tag, self.units(mask_of(self.render(chat, False)))))
        prompt, is_own = self._prompt(chat) or ("", False)
        openings = {unit.text for unit in first + self.units(prompt)[:is_own] if unit.is_tag}
        return units[:1] + list(takewhile(lambda unit: unit.text not in openings, units[1:]))

    def _ends_at_header(self) -> bool:
        """Tell whether the template puts nothing but white space after the assistant's words."""
        return self._ending(None, END) == ([], [])

    def _closers(self, has_calls: bool, following: str) -> list[re.Pattern[str]]:
        """The texts that may end the assistant's turn, before a role, the PROMPT or the END.

        Some templates close a turn only if it has several calls. The plain closer comes last, as
        a template may leave the calls out or put them in another turn.
        """
        calls = self.calls() if has_calls else []
        doubled = [call | {"tool_calls": 2 * call["tool_calls"]} for call in calls[:1]]
        found = [self._closer(call, following) for call in (*doubled, *calls, None)]
        return list(dict.fromkeys(filter(None, found)))

    def _closer(self, call: Message | None, following: str) -> re.Pattern[str] | None:
        if (ending := self._ending(call, following)) is None:
            return None if call or following == END else self._closer(None, _fallback(following))
        own, rest = ending
        if call:
            plain = self._closer(None, following if following in (END, PROMPT) else "user")
            turn_end = _text(self._in_one_turn(own + rest)) if plain else ""
            if plain and first_match(plain, turn_end, 0, len(turn_end)):
                return plain
        is_closed = own and rest and own[-1].is_tag and not rest[0].is_tag
        if self.ends_at_header() and not is_closed:
            return re.compile(_first_token(rest))
        if call and own and not own[-1].is_tag:  # such text may be in the arguments too
            return re.compile(rf"(?=\s*{_pattern(rest[:1])})" if rest else r"(?=\s*\Z)")
        if call:
            own = own[-1:]
        if not own:  # the last turn has another closer than the others
            own = rest[:1] if not rest or rest[0].is_tag else list(takewhile(_is_plain, rest))
        if not own:  # two of the assistant's messages may make one turn
            return re.compile("") if following in ASSISTANT_ROLES else None
        return re.compile(_pattern(own) + ("|" + _pattern(own[-1:]) if own[-1].is_tag else ""))

    def _opener(self, role: str) -> re.Pattern[str]:
        """As much of another role's header as there is at the end of a text."""
        own, rest = self._ending(self.calls()[0] if role in TOOL_ROLES else None, role) or ([], [])
        units = rest if own or self.ends_at_header() else rest[1:]
        endings = [_pattern(units[start:]) for start in range(len(units))[-_MOST_UNITS:]]
        return re.compile(rf"(?:{'|'.join(endings) or '(?!)'})\s*\Z|\Z")


def _if_short(mask: str) -> str | None:
    return mask if len(mask) - mask.count(UNTRUSTED) <= _LONGEST_STRETCH else None


def _fallback(following: str) -> str:
    return END if following == "user" else "user"


def _is_plain(unit: Unit) -> bool:
    return not unit.is_tag and unit.text.lower() not in ROLES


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
        return r"\d++"
    if unit.text.startswith(UNTRUSTED):
        return r"\0++"
    return r"(?:assistant|\0++)" if unit.text == "assistant" else re.escape(unit.text)


def _as_much_as(space: str) -> str:
    """A pattern for the longest start of some white space."""
    space = space[:_LONGEST_SPACE]
    return "|".join(re.escape(space[:end]) for end in range(len(space), -1, -1)).join(("(?:", ")"))


def _common(first: Sequence[Unit], second: Sequence[Unit]) -> int:
    """How many units two texts start with alike."""
    pairs = zip(first, second, strict=False)
    return len(list(takewhile(lambda pair: pair[0].text == pair[1].text, pairs)))


def _longest_shared(units: list[Unit], others: list[Unit]) -> list[Unit]:
    units = units[-_MOST_UNITS:]
    texts = [unit.text for unit in units], [unit.text for unit in others]
    match = SequenceMatcher(None, *texts, autojunk=False).find_longest_match()
    return units[match.a : match.a + match.size]
