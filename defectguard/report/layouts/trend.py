"""Whether it is getting better, and where."""

from collections.abc import Sequence

from msgspec.structs import astuple

from defectguard.api.trend_results import FolderTrend, FunctionShift, Period, Stretch, TrendResult
from defectguard.report.document import (
    Column,
    Detail,
    Document,
    Gap,
    Heading,
    Paragraph,
    Span,
    Sparkline,
    Table,
    Words,
    dim,
    place,
)
from defectguard.report.layouts import Sheet
from defectguard.report.phrases import percent
from defectguard.risk.changes.thresholds import RISKY
from defectguard.risk.wording import counted

MOST_FOLDERS, MOST_FUNCTIONS = 10, 5
COMPLEX = f"Complex: the lines in functions with a complexity of {RISKY} or more, but for flat switches."
_NEARLY_ALL = 0.9
_OUTCOMES = {
    "better": Span("better", "green"),
    "worse": Span("worse", "red"),
    "unclear": dim("unclear"),
    "too few": dim("too few"),
}


def lay_out(result: TrendResult) -> Document:
    yield Heading(trend_title(result))
    yield Paragraph(result.verdict)
    yield Gap()
    yield from _sparklines(result.periods)
    yield _quarters(result.periods)
    yield Gap()
    if result.periods[-1].unfinished:
        yield Paragraph(dim(f"* Unfinished: the last commit is of {result.history.until}. Not compared."))
    yield Paragraph(dim(COMPLEX))
    yield from _folders(result)
    since = result.functions_since
    yield from _shifts(f"Functions that grew most complex since {since}", result.worse_functions)
    yield from _shifts(f"Functions that were simplified most since {since}", result.better_functions)
    if result.reworks:
        yield Heading("Functions with no fix since a rework")
        yield Table(
            [Column("Fixes before", ">"), Column("Function")],
            [
                [
                    str(each.fixes_before),
                    [place(each.path, each.line), " ", Span(each.function, "code")],
                    [f"{each.date} ", Span(each.commit[:7], "code"), " ", dim(each.subject)],
                ]
                for each in result.reworks[:MOST_FUNCTIONS]
            ],
            [Detail("Rework", 1)],
            indented=True,
        )


def trend_title(result: TrendResult) -> str:
    return f"Trend, {result.periods[0].start} to {result.history.until}"


def _quarters(periods: Sequence[Period]) -> Table:
    rows: list[list[Words]] = [
        [
            f"{each.name}*" if each.unfinished else each.name,
            f"{each.changes:,}",
            f"{each.fixes:,}",
            _share(each),
            f"{each.lines:,}",
            f"{each.complex_lines:,}",
            _percent(each.complex_lines, each.lines),
        ]
        for each in periods
    ]
    titles = ("Changes", "Fixes", "Fix share", "Lines", "Complex", "Of lines")
    return Table([Column("Quarter"), *(Column(title, ">") for title in titles)], rows, indented=True)


def _sparklines(periods: Sequence[Period]) -> Document:
    """An unfinished quarter would look like a drop."""
    finished = [each for each in periods if not each.unfinished]
    if len(finished) < 2:
        return
    series: dict[str, list[float | None]] = {
        "Changes": [each.changes for each in finished],
        "Fixes": [each.fixes for each in finished],
        "Fix share": [each.fix_share for each in finished],
        "Lines": [each.lines for each in finished],
        "Complex": [each.complex_lines for each in finished],
    }
    for title, values in series.items():
        yield Paragraph([f"{title:<11}", Sparkline(values)], indented=True, only="terminal")
    yield Gap()


def _folders(result: TrendResult) -> Document:
    folders = [each for each in result.folders if tells_more(each, result)][:MOST_FOLDERS]
    if not (folders and result.comparison):
        return
    before, recent = result.comparison.before, result.comparison.recent
    yield Heading(
        f"Where: {before.start[:7]} to {before.end[:7]}, then {recent.start[:7]} to {recent.end[:7]}"
    )
    yield Table(
        [Column("Fix share", ">"), Column("Verdict"), Column("Fixes by quarter"), Column("Folder")],
        list(map(_folder, folders)),
        [Detail("Fixes, and complex lines", 2)],
        indented=True,
    )
    if len(result.folders) > len(folders):
        yield Paragraph(dim(f"JSON and CSV have all {len(result.folders):,} folders, by quarter."))


def tells_more(folder: FolderTrend, result: TrendResult) -> bool:
    """It still exists, and does not just repeat the row of what holds it."""
    above = [each for each in result.folders if folder.path.startswith(f"{each.path}/")]
    holder = max(above, key=lambda each: len(each.path)) if above else result
    own, held = (sum(period.changes for period in each.periods) for each in (folder, holder))
    is_news = folder.outcome in ("better", "worse") and folder.outcome != holder.outcome
    return bool(folder.periods[-1].lines) and (is_news or own < _NEARLY_ALL * held)


def _folder(folder: FolderTrend) -> list[Words]:
    assert folder.comparison
    before, recent = folder.comparison.before, folder.comparison.recent
    then, now = (next(each for each in folder.periods if each.end == side.end) for side in (before, recent))
    shares = "" if folder.outcome == "too few" else f"{_share(before)} to {_share(recent)}"
    return [
        shares,
        _OUTCOMES[folder.outcome],
        Sparkline([each.fixes for each in folder.periods if not each.unfinished]),
        Span(folder.path, "file"),
        dim(
            f"{before.fixes:,} to {counted(recent.fixes, 'fix', 'fixes')}; "
            f"{then.complex_lines:,} to {counted(now.complex_lines, 'complex line')}"
        ),
    ]


def _shifts(title: str, shifts: Sequence[FunctionShift]) -> Document:
    if shifts:
        yield Heading(title)
        yield Table(
            [Column("Complexity", ">"), Column("Function")],
            [
                [
                    f"{each.cyclomatic_before} to {each.cyclomatic}",
                    [place(each.path, each.line), " ", Span(each.function, "code")],
                ]
                for each in shifts[:MOST_FUNCTIONS]
            ],
            indented=True,
        )


def _share(some: Period | Stretch) -> str:
    return _percent(some.fixes, some.changes)


def _percent(part: int, whole: int) -> str:
    return percent(part / whole) if whole else "-"


def sheet(result: TrendResult) -> Sheet:
    """A row for each folder and quarter. "." stands for all that was asked for."""
    folders = {".": result.periods} | {each.path: each.periods for each in result.folders}
    return (
        ["path", *Period.__struct_fields__],
        ([path, *astuple(period)] for path, periods in folders.items() for period in periods),
    )
