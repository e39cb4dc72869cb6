"""Print Markdown tables a row at a time."""

from collections.abc import Sequence


def print_row(columns: Sequence[object]) -> None:
    print("|", " | ".join(map(str, columns)), "|", flush=True)


def print_heading(columns: Sequence[str]) -> None:
    print()
    print_row(columns)
    print_row(["---"] * len(columns))
