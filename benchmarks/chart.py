"""Draw Tokenry's rate beside the fastest peer's, a pair of bars for each cell."""

from pathlib import Path

from benchmarks.measure import Contest

HEIGHT = 0.4


def draw(contests: list[Contest], path: Path) -> None:
    """Save the chart. Each pair of bars is scaled to the peer's."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((8, 0.9 + 0.36 * len(contests)), layout="constrained")
    axes = figure.subplots(subplot_kw={"frame_on": False})
    for row, contest in enumerate(contests):
        peer = contest.fastest_peer
        ours, theirs = (contest.megabytes / result.median for result in (contest.ours, peer))
        bars = [
            (min(ours / theirs, 8), "#1f6fb2", f"Tokenry {ours:.0f}, {ours / theirs:.1f}×"),
            (1, "#b5b5b5", f"{peer.name} {theirs:.0f}"),
        ]
        for place, (length, colour, label) in enumerate(bars):
            bar = axes.barh(row + (place - 0.5) * HEIGHT, length, HEIGHT, color=colour)
            axes.bar_label(bar, [label], padding=3, fontsize=8)
    axes.set_yticks(range(len(contests)), [contest.label for contest in contests], fontsize=9)
    axes.set(xticks=[], xlim=(0, 10.2), ylim=(len(contests) - 0.4, -0.6))
    axes.tick_params(length=0)
    axes.set_title("MB/s beside the fastest peer (bars end at 8×)", loc="left", fontsize=10)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None})
