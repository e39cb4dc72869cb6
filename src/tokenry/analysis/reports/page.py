"""A report's sections as HTML that needs no other file."""

import warnings
from collections.abc import Iterable
from functools import cache

import jinja2

from tokenry.analysis.reports.sections import Plot, Section
from tokenry.display import readable
from tokenry.errors import MissingPackageError, TokenryWarning
from tokenry.extras import needs


def page(title: str, sections: Iterable[Section], *, whole: bool) -> str:
    """Return the sections as a `whole` page of HTML, or else as a fragment for a notebook."""
    kinds = [(type(section).__name__, section) for section in sections]
    return _template().render(title=title, sections=kinds, whole=whole)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"readable": readable, "image": _image}
    return environment.get_template("page.html")


def _image(plot: Plot) -> str | None:
    """Return a plot as a data URL. Without Matplotlib, warn and return None."""
    try:
        with needs("report", "plotting"):
            from tokenry.analysis.reports.plots import data_url
    except MissingPackageError as error:
        warnings.warn(TokenryWarning(*error.parts), stacklevel=1)
        return None
    return data_url(plot)
