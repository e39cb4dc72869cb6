"""The base of every result: plain data that can show itself."""

import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from tokenry.analysis.reports.sections import Section

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult


class Report:
    """A dataclass that prints as tables, and displays itself in Jupyter."""

    title: ClassVar[str]

    def sections(self) -> Iterator[Section]:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """What `--json` writes."""
        fields: dict[str, Any] = _plain(self)
        return fields

    def to_markdown(self) -> str:
        from tokenry.analysis.reports.markdown import markdown

        return markdown(self.title, self.sections())

    def to_html(self) -> str:
        """A whole page, which needs no other file."""
        from tokenry.analysis.reports.page import page

        return page(self.title, self.sections(), whole=True)

    def _repr_html_(self) -> str:
        from tokenry.analysis.reports.page import page

        return page(self.title, self.sections(), whole=False)

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        from tokenry.analysis.reports.tables import renderables

        return renderables(self.sections())

    def __str__(self) -> str:
        from tokenry.analysis.reports.tables import plain_text

        return plain_text(self.sections())


def _plain(value: Any) -> Any:
    """A field that `repr` leaves out is too large, or no data, and is left out here too."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.repr]
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
