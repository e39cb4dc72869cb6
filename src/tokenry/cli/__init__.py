"""The `tokenry` command: a table of commands, each imported only when it runs.

The commands are in `commands/`. The modules beside it are what they share: `options` and `choices`
declare flags, `checks` refuses a harmful command line, `inputs` reads, `output` and `terminal`
write, and `failures` and `flags` report what went wrong.
"""

from importlib import import_module
from typing import Any

import click

from tokenry.cli.checks import check_command_line
from tokenry.cli.failures import reporting

# Each command's summary for `tokenry --help`. The command is in the module `commands.<name>`.
COMMANDS = {
    "encode": "Turn text into ids.",
    "decode": "Turn ids into text.",
    "count": "Count the tokens of each file.",
    "show": "Show a text's tokens, or each stage of making them.",
    "chunk": "Divide documents into chunks that fit a budget of tokens.",
    "shard": "Tokenize a corpus into files for a training loop.",
    "train": "Learn a tokenizer from files.",
    "words": "Split text into words.",
    "sentences": "Split text into sentences.",
    "morphemes": "Split words into roots and affixes.",
    "ngrams": "List, count or rank the n-grams of words or characters.",
    "stats": "Count types and instances, and fit Zipf's and Heaps' laws.",
    "compare": "Measure tokenizers on texts, and each language's cost.",
    "choose": "Find the tokenizer that makes a text shortest.",
    "datasheet": "Describe a corpus in Markdown.",
    "inspect": "Take a text's Unicode apart, or audit a vocabulary.",
    "serve": "Serve a page that shows tokens as you type.",
    "convert": "Save a tokenizer as a .json, .tiktoken or .model file.",
}


class Commands(click.Group):
    """The group of all commands, which imports each one lazily and reports every failure."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the names of the commands, in the order of the table."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import and return the command of this name, if there is one."""
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.commands.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Find the command that the arguments name, and check the rest of them for it."""
        name, command, arguments = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            check_command_line(click.Context(command, ctx, name), arguments)
        return name, command, arguments

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands for `--help` from the table, which imports none of them."""
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse the group's own options, and report a mistake in one line."""
        with reporting(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, and report any failure in one line."""
        with reporting(ctx):
            return super().invoke(ctx)


def _version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from importlib.metadata import distributions

        versions = [each.version for each in distributions(name="tokenry")]
        click.echo(f"tokenry {versions[0] if versions else '(a checkout that is not installed)'}")
        ctx.exit()


@click.group(
    "tokenry",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "--version", is_flag=True, expose_value=False, callback=_version, help="Show the version."
)
def main() -> None:
    """Turn text into tokens and back.

    Arguments are files, and none means standard input. `tokenry COMMAND --help` tells more.
    """
