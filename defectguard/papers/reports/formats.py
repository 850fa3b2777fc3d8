"""A benchmark as text, Markdown, CSV or JSON."""

from collections.abc import Sequence
from urllib.parse import quote

from msgspec.structs import astuple

from defectguard.papers.reports.sections import details, protocol_sentences, summary
from defectguard.papers.results import MEASURES, BenchmarkResult
from defectguard.report.document import Gap, Heading, Paragraph
from defectguard.report.escaping import markdown_text
from defectguard.report.formats import csv, json, markdown, terminal


def render(result: BenchmarkResult, format: str, *, pairs: bool = True) -> str:
    if format == "table":
        return as_text(result, pairs)
    if format == "markdown":
        return as_markdown(result, pairs)
    return pairs_csv(result) if format == "csv" else json.render(result)


def as_text(result: BenchmarkResult, pairs: bool = True) -> str:
    """The means come last, where they stay on the screen."""
    document = [*(details(result) if pairs else []), *summary(result)]
    return terminal.render([*document, Gap(), Paragraph(protocol_sentences(result))]).plain + "\n"


def as_markdown(result: BenchmarkResult, pairs: bool = True, figures: Sequence[str] = ()) -> str:
    """`figures` are paths, relative to the report."""
    document = [Heading("Benchmark"), Paragraph(protocol_sentences(result)), *summary(result)]
    if pairs:
        document += details(result)
    if figures:
        document.append(Heading("Figures"))
    return markdown.render(document, title_level=1) + "".join(f"\n{_figure(path)}\n" for path in figures)


def _figure(path: str) -> str:
    return f"{'' if path.endswith('.pdf') else '!'}[{markdown_text(path)}]({quote(path)})"


def pairs_csv(result: BenchmarkResult) -> str:
    spread = list(MEASURES) if result.protocol.repeats > 1 else []
    return csv.render(
        ["dataset", "source", "target", "method", *MEASURES, "seconds", *(f"{n}_deviation" for n in spread)],
        (
            [
                *(row.dataset, row.source, row.target, row.method, *map(row.of, MEASURES), row.seconds),
                *(map(row.deviation.of, spread) if row.deviation else []),
            ]
            for row in result.results
        ),
    )


def summary_csv(result: BenchmarkResult) -> str:
    """One row for each data set, method and measure. An empty data set stands for all of them."""
    comparisons = {(each.dataset, each.measure): each for each in result.comparisons}
    rows = []
    for mean in result.means:
        for name in MEASURES:
            row: list[object] = [mean.dataset, mean.method, name, mean.of(name), mean.seconds]
            if test := comparisons.get((mean.dataset, name)):
                row += [test.ranks[mean.method], test.friedman, test.p_value, test.critical_difference]
                row += astuple(test.records[mean.method]) if mean.method in test.records else []
            rows.append(row)
    header = ["dataset", "method", "measure", "mean", "seconds", "rank", "friedman", "p_value"]
    return csv.render([*header, "critical_difference", "first_wins", "ties", "first_losses"], rows)
