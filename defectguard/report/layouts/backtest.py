"""How a past ranking fared against the fixes that followed."""

from defectguard.report import phrases
from defectguard.report.document import Column, Document, Gap, Heading, Paragraph, Span, Table, Words, dim
from defectguard.study.backtest.results import BacktestResult, Estimate, MeasureName

_LEADS = {
    "better": Span("real lead", "green"),
    "worse": Span("real loss", "red"),
    "unclear": dim("within noise"),
}


def lay_out(result: BacktestResult) -> Document:
    yield Heading(phrases.backtest_title(result))
    yield from map(Paragraph, phrases.backtest_summary(result))
    if result.outcome != "too few fixes":
        yield Gap()
        yield _rankings(result)
        yield Gap()
        yield Paragraph(dim(phrases.MEASURES_LEGEND))
        yield Heading("The riskiest files of that day")
        yield Table(
            [Column("Risk", ">"), Column("Fixes since", ">"), Column("File")],
            [[f"{top.risk:.2f}", str(top.later_fixes), Span(top.path, "place")] for top in result.top_files],
            indented=True,
        )
    if result.calibration:
        yield Heading(phrases.calibration(result.calibration))
        yield Table(
            [Column("Files", ">"), Column("Predicted", ">"), Column("Fixed", ">")],
            [
                [f"{each.files:,}", phrases.percent(each.predicted), phrases.percent(each.observed)]
                for each in result.calibration.bins
            ],
            indented=True,
        )
    yield Heading("Verdict")
    yield Paragraph(result.verdict, indented=True)


def _rankings(result: BacktestResult) -> Table:
    ours, *baselines = result.rankings
    rows = _figure_rows(ours.name, ours.measures, "bold")
    for baseline in baselines:
        rows += _figure_rows(baseline.name, baseline.measures)
    rows += _figure_rows(f"lead over {baselines[0].name}", baselines[0].lead, "bold", signed=True)
    rows.append(["", *(_LEADS[baselines[0].lead[kind].outcome] for kind in phrases.MEASURES)])
    return Table(
        [Column(""), *(Column(title, ">") for title in phrases.MEASURES.values())], rows, indented=True
    )


def _figure_rows(
    name: str, estimates: dict[MeasureName, Estimate], style: str = "", *, signed: bool = False
) -> list[list[Words]]:
    cells = [phrases.figure(kind, estimates.get(kind), signed) for kind in phrases.MEASURES]
    return [
        [Span(name, style), *(Span(value, style) for value, _ in cells)],
        ["", *(dim(interval) for _, interval in cells)],
    ]
