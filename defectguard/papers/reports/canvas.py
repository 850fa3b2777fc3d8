"""What the figures share. They use no pyplot, so they need no display and change no global state."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from defectguard.report.escaping import printable

STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # a project may have $ in its name
}
LONGEST_LABEL = 28


def panels(
    title: str, count: int, across: int, size: tuple[float, float], polar: bool = False
) -> tuple[Figure, list[Axes]]:
    """`size` is that of one panel, in inches."""
    across = min(across, count)
    down = math.ceil(count / across)
    figure = Figure(figsize=(max(size[0] * across, 6.5), size[1] * down + 0.8))
    figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.08)
    figure.suptitle(printable(title), fontsize=12, fontweight="bold")
    return figure, [figure.add_subplot(down, across, at + 1, polar=polar) for at in range(count)]


def legend_below(figure: Figure, axes: Axes) -> None:
    handles, names = axes.get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=len(names))


def label(name: str) -> str:
    name = printable(name)
    return name if len(name) <= LONGEST_LABEL else "…" + name[1 - LONGEST_LABEL :]
