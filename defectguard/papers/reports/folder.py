"""Everything that goes into an output folder: each format, and the figures."""

import io
import warnings
from collections.abc import Iterator

from matplotlib import style
from matplotlib.figure import Figure

from defectguard.papers.reports import comparison_figures, formats, method_figures
from defectguard.papers.reports.canvas import STYLE
from defectguard.papers.results import RESULTS_CSV, RESULTS_JSON, SUMMARY_CSV, BenchmarkResult

FEWEST_SPOKES = 3
DOTS_PER_INCH = 130


def render(result: BenchmarkResult, figure_format: str = "png") -> Iterator[tuple[str, bytes]]:
    """Each file's path in the folder and its content. The slow figures come after the data."""
    yield RESULTS_JSON, formats.render(result, "json").encode()
    yield RESULTS_CSV, formats.pairs_csv(result).encode()
    yield SUMMARY_CSV, formats.summary_csv(result).encode()
    yield "report.txt", formats.as_text(result).encode()
    paths = []
    # A name in a script that the font lacks is drawn as boxes, which needs no warning for each letter.
    with style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for name, figure in _figures(result):
            buffer = io.BytesIO()
            figure.savefig(buffer, format=figure_format, dpi=DOTS_PER_INCH)
            paths.append(f"figures/{name}.{figure_format}")
            yield paths[-1], buffer.getvalue()
    yield "report.md", formats.as_markdown(result, figures=paths).encode()


def _figures(result: BenchmarkResult) -> Iterator[tuple[str, Figure]]:
    for scope in dict.fromkeys(each.dataset for each in result.comparisons):
        comparisons = [each for each in result.comparisons if each.dataset == scope]
        name = "critical-difference" + ("" if scope is None else f"-{scope}")
        yield name, comparison_figures.critical_differences(comparisons)
    for dataset in result.protocol.datasets:
        by_method = {
            method: [row for row in result.results if (row.dataset, row.method) == (dataset, method)]
            for method in result.protocol.methods
        }
        yield f"box-{dataset}", comparison_figures.boxes(dataset, by_method)
        if len(by_method[result.protocol.methods[0]]) >= FEWEST_SPOKES:
            yield f"radar-{dataset}", comparison_figures.radar(dataset, by_method)
        if alignments := [each for each in result.alignments if each.dataset == dataset]:
            yield f"ellipses-{dataset}", method_figures.ellipses(dataset, alignments)
    if result.sweeps:
        yield "dsl-ablation", method_figures.ablation(result.sweeps)
        yield "dsl-sweeps", method_figures.weight_sweeps(result.sweeps)
