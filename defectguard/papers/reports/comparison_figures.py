"""Radar plots, box plots and critical-difference diagrams: one panel for each measure."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from defectguard.papers.reports.canvas import label, legend_below, panels
from defectguard.papers.reports.sections import pair_name, scope_name
from defectguard.papers.results import MEASURES, Comparison, PairResult

ByMethod = dict[str, list[PairResult]]  # the first method is the one on trial

MOST_RADAR_LINES = 7
MOST_SPOKE_LABELS = 30
RADAR_MARGIN = 0.1  # keeps the worst pair off the centre
ACCENT = "tab:red"
RIVAL_COLOURS = ("tab:blue", "tab:green", "tab:orange", "tab:purple", "tab:cyan", "tab:gray")


def radar(dataset: str, results: ByMethod) -> Figure:
    first, *rivals = results
    rivals.sort(key=lambda method: -sum(row.auc for row in results[method]))
    shown = [first, *rivals][:MOST_RADAR_LINES]
    chosen = f": {first} and its best rivals by AUC" if len(shown) < len(results) else ""
    figure, grid = panels(f"Every pair of {dataset}{chosen}", len(MEASURES), 2, (5.6, 5), polar=True)
    names = [label(pair_name(row.source, row.target, "→")) for row in results[first]]
    angles = np.linspace(0, 2 * np.pi, len(names) + 1)
    for axes, (measure, title) in zip(grid, MEASURES.items(), strict=True):
        for method, colour in zip(shown, (ACCENT, *RIVAL_COLOURS), strict=False):
            values = [row.of(measure) for row in results[method]]
            width, layer = (2.2, 3) if method == first else (1, 2)
            axes.plot(angles, [*values, values[0]], color=colour, linewidth=width, zorder=layer, label=method)
        step = math.ceil(len(names) / MOST_SPOKE_LABELS)
        axes.set_xticks(angles[:-1:step], names[::step], fontsize=7.5)
        for text, side in zip(axes.get_xticklabels(), np.cos(angles[:-1:step]), strict=True):
            text.set_horizontalalignment("left" if side > 0.1 else "right" if side < -0.1 else "center")
        axes.tick_params(axis="x", pad=0)
        axes.tick_params(axis="y", labelsize=7, labelcolor="dimgray")
        every = [row.of(measure) for method in shown for row in results[method]]
        axes.set_ylim(max(min(every) - RADAR_MARGIN, 0), max(every) + RADAR_MARGIN / 4)
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.grid(alpha=0.4)
        axes.set_title(title, loc="left", fontweight="bold")
    legend_below(figure, grid[0])
    return figure


def boxes(dataset: str, results: ByMethod) -> Figure:
    size = (5, 1 + 0.22 * len(results))
    figure, grid = panels(f"The pairs of {dataset}; a diamond is the mean", len(MEASURES), 2, size)
    for axes, (measure, title) in zip(grid, MEASURES.items(), strict=True):
        drawn = axes.boxplot(
            [[row.of(measure) for row in rows] for rows in results.values()],
            tick_labels=list(results),
            orientation="horizontal",
            widths=0.6,
            patch_artist=True,
            showmeans=True,
            boxprops={"facecolor": "lightsteelblue"},
            medianprops={"color": "black"},
            meanprops={"marker": "D", "markersize": 3.5, "markerfacecolor": "white", "markeredgecolor": "k"},
            flierprops={"markersize": 3},
        )
        drawn["boxes"][0].set_facecolor("lightcoral")
        axes.invert_yaxis()
        axes.grid(axis="x", alpha=0.3)
        axes.set_title(title, loc="left", fontweight="bold")
    return figure


def critical_differences(comparisons: Sequence[Comparison]) -> Figure:
    lead = comparisons[0]
    title = (
        f"Mean ranks on {scope_name(lead.dataset)}; Nemenyi's test cannot tell apart methods joined by a bar"
    )
    figure, grid = panels(title, len(comparisons), 2, (5.6, 1.3 + 0.13 * len(lead.ranks)))
    for axes, comparison in zip(grid, comparisons, strict=True):
        _draw_ranks(axes, comparison)
    return figure


def cliques(ranks: Sequence[float], critical: float) -> list[tuple[float, float]]:
    """The longest runs of sorted ranks that lie within the critical difference."""
    runs: list[tuple[float, float]] = []
    for at, start in enumerate(ranks):
        near = [rank for rank in ranks[at + 1 :] if rank - start <= critical]
        if near and not (runs and near[-1] <= runs[-1][1]):
            runs.append((start, near[-1]))
    return runs


def _draw_ranks(axes: Axes, comparison: Comparison) -> None:
    first, count, critical = (
        next(iter(comparison.ranks)),
        len(comparison.ranks),
        comparison.critical_difference,
    )
    ranked = sorted(comparison.ranks.items(), key=lambda item: item[1])
    bars = cliques([rank for _, rank in ranked], critical)
    unit, half, top = (count - 1) / 100, math.ceil(count / 2), 0.45 * len(bars) + 1
    for at, (method, rank) in enumerate(ranked):
        left = at < half
        edge, depth = (1 - 3 * unit, top + at) if left else (count + 3 * unit, top + count - 1 - at)
        colour = ACCENT if method == first else "dimgray"
        axes.plot([rank, rank, edge], [0, depth, depth], color=colour, linewidth=0.9)
        text = f"{method} {rank:.2f} " if left else f" {rank:.2f} {method}"
        axes.text(edge, depth, text, ha="right" if left else "left", va="center", color=colour)
    for at, (start, end) in enumerate(bars, 1):
        axes.plot([start, end], [0.45 * at] * 2, color="black", linewidth=2.5)
    axes.set(xlim=(1 - 40 * unit, count + 40 * unit), ylim=(top + half, 0), yticks=[])
    axes.set_xticks(range(1, count + 1))
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.spines["top"].set_bounds(1, count)
    axes.set_title(MEASURES[comparison.measure], loc="left", fontweight="bold")
    axes.set_title(f"CD = {critical:.2f}, Friedman p = {comparison.p_value:.2g}", loc="right", fontsize=9)
