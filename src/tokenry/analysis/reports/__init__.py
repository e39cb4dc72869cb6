"""A result's data -> sections -> tables in a terminal, Markdown, or one page of HTML."""

from tokenry.analysis.reports.report import Report
from tokenry.analysis.reports.sections import Plot, Prose, Section, Series, Table

__all__ = ["Plot", "Prose", "Report", "Section", "Series", "Table"]
