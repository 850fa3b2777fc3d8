"""How the methods work: CORAL's covariance ellipses, and DSL's ablations and sweeps."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from defectguard.papers.reports.canvas import label, legend_below, panels
from defectguard.papers.reports.sections import pair_name
from defectguard.papers.results import MEASURES, Alignment, Sweep
from defectguard.transfer.base import symmetric_power

MOST_ELLIPSES = 30
TERMS = {"dsl1": "dsl1: MMD", "dsl2": "dsl2: and triplets", "dsl": "dsl: and graph labels"}
WEIGHTS = {"alpha": "\N{GREEK SMALL LETTER ALPHA}", "beta": "\N{GREEK SMALL LETTER BETA}"}


def ellipses(dataset: str, alignments: Sequence[Alignment]) -> Figure:
    shown = alignments[:MOST_ELLIPSES]
    title = f"Covariances of {dataset}, where they differ most"
    across = 5 if len(shown) > 9 else 3
    figure, grid = panels(title, len(shown), across, (2.4, 2.5))
    angles = np.linspace(0, 2 * np.pi, 120)
    circle = np.array([np.cos(angles), np.sin(angles)])
    for axes, each in zip(grid, shown, strict=True):
        before, after, wanted = (
            2 * symmetric_power(np.array(matrix), 0.5) @ circle
            for matrix in (each.before, each.after, each.wanted)
        )
        axes.fill(*wanted, color="tab:blue", alpha=0.3, label="target (2 standard deviations)")
        axes.plot(*before, "--", color="dimgray", linewidth=1.2, label="source before CORAL")
        axes.plot(*after, color="tab:red", linewidth=1.5, label="source after CORAL")
        axes.set_aspect("equal", adjustable="datalim")
        axes.tick_params(labelsize=7)
        name = label(pair_name(each.source, each.target, "→"))
        axes.set_title(f"{name}\n{each.gap_left:.0%} of the whole gap left", fontsize=8.5)
    legend_below(figure, grid[0])
    return figure


def ablation(sweeps: Sequence[Sweep]) -> Figure:
    datasets = list(dict.fromkeys(sweep.dataset for sweep in sweeps))
    figure, grid = panels("What each term adds to DSL", len(MEASURES), 2, (2.5 + len(datasets), 2.8))
    places = np.arange(len(datasets))
    for axes, (measure, title) in zip(grid, MEASURES.items(), strict=True):
        for at, (method, name) in enumerate(TERMS.items()):
            values = [sweep.of(measure) for sweep in sweeps if sweep.value == method]
            bars = axes.bar(places + 0.28 * (at - 1), values, 0.26, label=name)
            axes.bar_label(bars, fmt="%.3f", fontsize=7)
        axes.set_xticks(places, [label(dataset) for dataset in datasets])
        axes.set_ylim(0, 1.05)
        axes.set_title(title, loc="left", fontweight="bold")
    legend_below(figure, grid[0])
    return figure


def weight_sweeps(sweeps: Sequence[Sweep]) -> Figure:
    views = [(setting, measure) for setting in WEIGHTS for measure in MEASURES]
    figure, grid = panels("DSL with one weight changed", len(views), len(MEASURES), (3, 2.6))
    for axes, (setting, measure) in zip(grid, views, strict=True):
        for dataset in dict.fromkeys(sweep.dataset for sweep in sweeps):
            line = [sweep for sweep in sweeps if (sweep.dataset, sweep.setting) == (dataset, setting)]
            weights, values = [float(s.value) for s in line], [s.of(measure) for s in line]
            axes.semilogx(weights, values, marker="o", markersize=3.5, label=label(dataset))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set_xlabel(WEIGHTS[setting])
        axes.grid(alpha=0.3)
        axes.set_title(MEASURES[measure], loc="left", fontweight="bold")
    for upper, lower in zip(grid, grid[len(MEASURES) :], strict=False):
        lower.sharey(upper)
        upper.autoscale(axis="y")
    legend_below(figure, grid[0])
    return figure
