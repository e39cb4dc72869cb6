"""Draw Tokenry's rate beside the fastest peer's, a pair of bars for each cell."""

from benchmarks.measure import OURS, fastest_peer

HEIGHT = 0.4


def draw(measured, path):
    """`measured` has the results of each cell. Bars are scaled to the peer."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((8, 0.9 + 0.36 * len(measured)), layout="constrained")
    axes = figure.subplots(subplot_kw={"frame_on": False})
    for row, results in enumerate(measured.values()):
        peer = fastest_peer(results)
        ours, theirs = results[OURS].rate, results[peer].rate
        bars = [
            (min(ours / theirs, 8), "#1f6fb2", f"Tokenry {ours:.0f}, {ours / theirs:.1f}×"),
            (1, "#b5b5b5", f"{peer} {theirs:.0f}"),
        ]
        for place, (length, colour, label) in enumerate(bars):
            bar = axes.barh(row + (place - 0.5) * HEIGHT, length, HEIGHT, color=colour)
            axes.bar_label(bar, [label], padding=3, fontsize=8)
    axes.set_yticks(range(len(measured)), map(str, measured), fontsize=9)
    axes.set(xticks=[], xlim=(0, 10.2), ylim=(len(measured) - 0.4, -0.6))
    axes.tick_params(length=0)
    axes.set_title("MB/s beside the fastest peer (bars end at 8×)", loc="left", fontsize=10)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None})
