"""The options that commands share. Each decorator gives the command one argument of its name.

A command that reads files and writes a result is declared like this:

    @click.command()
    @options.tokenizer
    @options.inputs
    @options.output
    def example(tokenizer: Tokenizer, inputs: Inputs, output: Output) -> None: ...

So that `--help` is quick, a command's module imports the library only once the command runs.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

import click

import tokenry
from tokenry.cli import choices
from tokenry.cli.flags import Alias
from tokenry.cli.output import checked_output
from tokenry.errors import Option

if TYPE_CHECKING:
    from tokenry.cli.inputs import Inputs
    from tokenry.tokenizer import AllowSpecial, OnUnknown

NO_TOKENIZER = "give -t with a tokenizer, such as -t o200k_base"

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Keywords(TypedDict):
    """The keywords that every call which encodes takes: `tokenizer.encode(text, **keywords)`."""

    add_special_tokens: bool
    allow_special: AllowSpecial
    on_unknown: OnUnknown


def option_group(name: str, build: Callable[..., object], *parameters: Decorator) -> Decorator:
    """Return a decorator that adds several of Click's `parameters` to a command.

    Their values go to `build` as keywords, and the command gets its result as the argument `name`.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def call(**values: Any) -> Any:
            built = build(**{key: values.pop(key) for key in keys})
            return command(**values, **{name: built})

        decorated: Any = call
        for parameter in reversed(parameters):
            decorated = parameter(decorated)
        # Each of Click's decorators has appended its parameter to this list.
        keys = [added.name for added in decorated.__click_params__[-len(parameters) :]]
        return call

    return decorate


def _token_and_id(value: str) -> tuple[str, int]:
    token, _, id = value.rpartition("=")
    if not (token and id.isdecimal()):
        raise ValueError(f"{value!r} is not a token and its id, such as '<|end|>=50000'")
    return token, int(id)


def _load(
    source: str | tuple[str, ...] | None,
    revision: str | None,
    subfolder: str | None,
    pattern: str | None,
    special_tokens: tuple[tuple[str, int], ...],
    lowercase: bool | None,
) -> object:
    """Load the tokenizer that `-t` names. If `-t` may be repeated, return a dict of them."""
    if len(dict(special_tokens)) < len(set(special_tokens)):
        raise click.UsageError("--special-token gives one token two ids; give it one")
    load = functools.partial(
        tokenry.load,
        revision=revision,
        subfolder=subfolder,
        pattern=pattern,
        special_tokens=dict(special_tokens) or None,
        lowercase=lowercase,
    )
    if isinstance(source, tuple):
        return {name: load(name) for name in source}
    return None if source is None else load(source)


def _required(context: click.Context, option: click.Parameter, source: object) -> object:
    if not (source or context.resilient_parsing):
        context.fail(NO_TOKENIZER + ", or set TOKENRY_TOKENIZER" * (not option.multiple))
    return source


def _loading(name: str, *, required: bool = True, multiple: bool = False) -> Decorator:
    """Return the decorator for `-t`, and for the options that some formats need to load."""
    return option_group(
        name,
        _load,
        click.option(
            "-t",
            "--tokenizer",
            "source",
            metavar="NAME",
            callback=_required if required else None,
            multiple=multiple,
            envvar=None if multiple else "TOKENRY_TOKENIZER",
            show_envvar=True,
            help="A file, a folder, a hub id or an OpenAI name." + multiple * " Repeat for each.",
        ),
        click.option("--revision", help="The branch, tag or commit of a hub id."),
        click.option("--subfolder", help="Where the tokenizer lies in a folder or hub id."),
        click.option("--pattern", metavar="REGEX", help="The split pattern of a rank file."),
        click.option(
            "--special-token",
            "special_tokens",
            type=_token_and_id,
            multiple=True,
            metavar="TOKEN=ID",
            help="A special token of a rank file. Repeat for each.",
        ),
        click.option(
            "--lowercase/--no-lowercase", default=None, help="Whether a vocab.txt is uncased."
        ),
    )


tokenizer = _loading("tokenizer")
optional_tokenizer = _loading("tokenizer", required=False)  # None without -t
tokenizers = _loading("tokenizers", multiple=True)  # a dict, by the names that the user gave
optional_tokenizers = _loading("tokenizers", required=False, multiple=True)


def at_most_one(**flags: bool) -> None:
    """Refuse a command line that gives more than one of these flags."""
    if sum(flags.values()) > 1:
        *names, last = (f"--{name}" for name in flags)
        raise click.UsageError(f"choose one of {', '.join(names)} and {last}")


def named_output(name: str) -> str:
    """Check the value of an `-o` whose result cannot go to standard output."""
    if name == "-":
        raise ValueError("this command cannot write to standard output; give a name")
    return name


as_json = click.option("--json", "as_json", is_flag=True, help="Write JSON.")
force = click.option("--force", is_flag=True, help="Replace the output if it exists.")
threads = click.option(
    "--threads",
    cls=Alias,
    stands_for=Option("workers"),
    type=click.IntRange(1),
    metavar="N",
    help="How many cores to use.  [default: all]",
)
language = click.option(
    "-l", "--language", metavar="CODE", default="en", show_default=True, help="The text's language."
)
allow_special = click.option(
    "--allow-special", is_flag=True, help="Let the text hold any special token."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")

output = option_group(
    "output",
    checked_output,
    click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
    force,
)


def _keywords(
    no_template: bool, allow_special: bool, allow_token: tuple[str, ...], on_unknown: OnUnknown
) -> Keywords:
    allowed = allow_special or frozenset(allow_token) or False
    return Keywords(
        add_special_tokens=not no_template, allow_special=allowed, on_unknown=on_unknown
    )


on_unknown = click.option(
    "--on-unknown",
    type=click.Choice(["error", "skip"]),
    default="error",
    show_default=True,
    help="What to do with text that the vocabulary cannot spell.",
)

keywords = option_group(
    "keywords",
    _keywords,
    click.option(
        "--no-template",
        cls=Alias,
        stands_for=Option("add_special_tokens", False),
        is_flag=True,
        help="Add no tokens such as [CLS] or <s>.",
    ),
    allow_special,
    click.option(
        "--allow-token",
        cls=Alias,
        stands_for=Option("allow_special"),
        metavar="TOKEN",
        multiple=True,
        help="Let the text hold this special token. Repeat for each.",
    ),
    on_unknown,
)


def _chat(chat: bool, chat_template: str | None, learn: str | None) -> dict[str, Any] | None:
    """Return the keywords for chats, or None without --chat."""
    if not chat:
        if chat_template is not None or learn:
            raise click.UsageError(f"{'--learn' if learn else '--chat-template'} needs --chat")
        return None
    template: str | Path | None = chat_template
    # A template's name is a word. What is neither that nor Jinja source was meant for a file.
    if chat_template and "{" not in chat_template:
        is_file = os.path.isfile(chat_template) or "." in chat_template or "/" in chat_template
        template = Path(chat_template) if is_file else chat_template
    return {"chat_template": template, "learn": learn or "all"}


chat = option_group(
    "chat",
    _chat,
    click.option("--chat", is_flag=True, help="Each record is a chat, for the chat template."),
    click.option(
        "--chat-template",
        metavar="FILE",
        help="A Jinja file, or the name of one of the model's templates.",
    ),
    click.option(
        "--learn",
        type=click.Choice(["all", "last"]),
        help="Which of the assistant's turns to learn.  [default: all]",
    ),
)


def _inputs(**values: Any) -> Inputs:
    from tokenry.cli.inputs import Inputs

    return Inputs(**values)


encoding = click.option(
    "--encoding", metavar="NAME", default="utf-8-sig", help="The files' encoding.  [default: UTF-8]"
)

# After the files and --text, there is one flag for each of the library's `ReadingOptions`.
_INPUT_PARAMETERS = (
    click.argument("files", nargs=-1),
    click.option("--text", multiple=True, help="Use this text, and no file. Repeat for more."),
    click.option(
        "--input-format",
        type=click.Choice(choices.FORMATS, case_sensitive=False),
        help="The files' format.  [default: by their extensions, or else text]",
    ),
    click.option(
        "--field",
        metavar="NAME",
        default="text",
        show_default=True,
        help="The field or column that holds a record's text, such as meta.text.",
    ),
    click.option("--lines", is_flag=True, help="Each line of plain text is a document."),
    click.option(
        "--separator",
        metavar="LINE",
        help="The line between documents in plain text; '' is a blank line.",
    ),
    encoding,
    click.option("--skip-bad", is_flag=True, help="Report a broken record, and go on."),
)
inputs = option_group("inputs", _inputs, *_INPUT_PARAMETERS)


def _find_inputs(**values: Any) -> Callable[..., Inputs]:
    return functools.partial(_inputs, **values)


# For a command whose arguments are not always texts: it gets a function that finds them, and which
# takes the keyword `chat`.
find_inputs = option_group("find_inputs", _find_inputs, *_INPUT_PARAMETERS)
