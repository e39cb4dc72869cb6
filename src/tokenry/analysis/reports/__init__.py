"""Showing a result: it gives its data as sections, which become text, Markdown or HTML."""

from tokenry.analysis.reports.report import Report
from tokenry.analysis.reports.sections import Plot, Prose, Section, Series, Table

__all__ = ["Plot", "Prose", "Report", "Section", "Series", "Table"]
