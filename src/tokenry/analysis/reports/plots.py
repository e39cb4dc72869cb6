"""Draws a plot as SVG, in colours that suit a light page and a dark one."""

import textwrap
import warnings
from base64 import b64encode
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator

from tokenry.analysis.reports.sections import Plot
from tokenry.display import readable

# A phone shows a plot at about this size, so its labels stay as large as a page's small print.
WIDTH, HEIGHT = 4, 3  # inches, without the legend
LEGEND_LINE = 0.21  # inches
LEGEND_WIDTH = 36  # characters

_NOT_XML = {0xFFFE: r"\ufffe", 0xFFFF: r"\uffff"}  # which would make the whole image invalid
_INKED = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
STYLE: Any = dict.fromkeys(_INKED, "#7d8590") | {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.usetex": False,  # which a user's settings may ask for, and would run names as TeX
    "svg.fonttype": "none",  # the browser has fonts for every script
    "svg.hashsalt": "tokenry",  # the same data gives the same file
}


def data_url(plot: Plot) -> str:
    """Draw a plot, and return it as a URL that holds the SVG itself."""
    svg = BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        _figure(plot).savefig(svg, format="svg", transparent=True, metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()


def _figure(plot: Plot) -> Figure:
    texts = [readable(series.name).translate(_NOT_XML) for series in plot.series]
    names = [textwrap.wrap(text, LEGEND_WIDTH) for text in texts]
    height = HEIGHT + LEGEND_LINE * sum(map(len, names))
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    axes = figure.add_subplot(xlabel=plot.x, ylabel=plot.y, xscale="log")
    axes.set_yscale("log" if plot.log_y else "linear")
    axes.grid(alpha=0.2)
    # Powers of ten as mathematics, and minor ticks, would take most of the time.
    axes.minorticks_off()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(EngFormatter(sep=""))
    xs = [x for series in plot.series for x, _ in series.points]
    if not plot.log_y and max(xs) < 250 * min(xs):  # on a longer axis, these would touch
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    lines = []
    for series in plot.series:
        lines += axes.plot(*zip(*series.points, strict=True), "." if series.fit else "o-")
        if series.fit:
            axes.plot(*zip(*series.fit, strict=True), "--", color=lines[-1].get_color(), lw=1)
    if plot.star:
        axes.plot(*plot.star, "*", markersize=20, color="#e3a008", zorder=1)
    labels = ["\n".join(name) for name in names]
    legend = figure.legend(lines, labels, loc="outside lower left", frameon=False)
    for name in legend.get_texts():
        name.set_parse_math(False)
    return figure
