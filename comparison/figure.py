"""One figure of all the ratios."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from .ratios import grouped, ratio, regret_at
from .report import LABELS, Comparison

BLUE, GREY = "#0b5cad", "#8a8f98"


def draw(comparisons: list[Comparison], path: Path) -> None:
    """A row per suite and peer: our final regret over the peer's, overall and on each problem."""
    rows = [
        (c, name, overall)
        for c in comparisons
        for name, theirs in c.rivals.items()
        if name != LABELS["random"] and (overall := ratio(c.ours, theirs, regret_at(-1)))
    ]
    if not rows:
        raise ValueError("the figure needs runs of a peer on the same problems and seeds")
    # With a fixed salt and no date, the same runs give the same file.
    with mpl.rc_context({"font.size": 9.5, "svg.hashsalt": "fixed"}):
        figure = Figure(figsize=(8, 1.4 + 0.33 * len(rows)), layout="constrained")
        axes = figure.subplots()
        beside = axes.get_yaxis_transform()
        for y, (c, name, overall) in enumerate(rows):
            problems = grouped(c.ours, lambda run: run.problem).values()
            singles = [r.value for ours in problems if (r := ratio(ours, c.rivals[name], regret_at(-1)))]
            axes.plot(singles, [y] * len(singles), "|", color=GREY, markersize=9, label="one problem")
            axes.plot([overall.low, overall.high], [y, y], color=BLUE, linewidth=2.5, label="95% interval")
            axes.plot(overall.value, y, "o", color=BLUE, markersize=6.5, label="geometric mean")
            axes.text(1.02, y, f"{overall.value:#.3g}", transform=beside, va="center_baseline", color=BLUE)
            if y == 0 or rows[y - 1][0] is not c:
                axes.text(-0.3, y, c.suite, transform=beside, va="center_baseline", weight="bold")
                axes.axhline(y - 0.5, xmin=-0.3, xmax=1.07, color="#d9dce1", linewidth=0.8, clip_on=False)
        axes.axvline(1, color="black", linewidth=0.9)
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_locator(NullLocator())
        axes.grid(axis="x", color="#eceef1")
        axes.set_xlabel("Our regret divided by the peer's, at the full budget (below 1, ours is lower)")
        axes.set_yticks(range(len(rows)), [name for _, name, _ in rows])
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
        axes.spines[["left", "top", "right"]].set_visible(False)
        figure.legend(handles=axes.lines[2::-1], loc="outside upper right", ncols=3, frameon=False)
        figure.savefig(path, metadata={"Date": None}, bbox_inches="tight", pad_inches=0.15)
