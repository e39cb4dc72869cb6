"""Showing the options in a library's message as the flags of the command that is running.

A message holds each option as an `Option` with its Python keyword. The flag for it is the Click
parameter of that name, or one that is declared to stand for it:

    Option("on_unknown", "skip")    --on-unknown skip
    Option("force", True)           --force
    Option("lossless", False)       --allow-lossy, from "--lossless/--allow-lossy"
    Option("eos", False)            --no-eos, which is an `Alias`
"""

import shlex
from functools import partial
from typing import Any

import click

from tokenry.errors import Option, TokenryError, TokenryWarning


class Alias(click.Option):
    """A Click option whose name is not the library's keyword that it sets.

    `stands_for` is that keyword, with the value that the option gives it if it is a switch.
    """

    def __init__(self, *arguments: Any, stands_for: Option, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.stands_for = stands_for


def with_flags(problem: object, command: click.Command | None) -> str:
    """Return the message of an error or a warning, with its options as the command's flags."""
    if isinstance(problem, TokenryError | TokenryWarning):
        return problem.describe(partial(as_flag, command=command))
    return str(problem)


def as_flag(option: Option, command: click.Command | None) -> str:
    """Return an option as it is typed on the command line."""
    name, value = option
    parameter = _parameter_for(option, command.params if command else [])
    flag = max(parameter.opts, key=len) if parameter else "--" + name.replace("_", "-")
    if parameter and parameter.secondary_opts and value is not True:
        opposite = parameter.secondary_opts[0]
        if value is False:
            return opposite
        return flag if opposite.startswith("--no-") else f"{flag} or {opposite}"
    if value in (None, "...") or isinstance(value, bool):
        return flag
    values = value if isinstance(value, list | tuple) else [value]  # a list repeats the flag
    return " ".join(f"{flag} {shlex.quote(str(each))}" for each in values)


def _parameter_for(option: Option, parameters: list[click.Parameter]) -> click.Option | None:
    """Return the parameter that sets an option. An alias that fits its value comes first."""
    switch = option.value if isinstance(option.value, bool) else None
    options = [each for each in parameters if isinstance(each, click.Option)]
    for each in options:
        if isinstance(each, Alias) and each.stands_for == (option.name, switch):
            return each
    return next((each for each in options if each.name == option.name), None)
