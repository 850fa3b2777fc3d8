"""The riskiest files, and why."""

from msgspec.structs import astuple

from defectguard.api.results import Activity, FileRisk, ScanResult
from defectguard.report import phrases
from defectguard.report.document import (
    Bar,
    Column,
    Detail,
    Document,
    Gap,
    Heading,
    Paragraph,
    Span,
    Table,
    Words,
    dim,
    place,
)
from defectguard.report.layouts import Sheet

HINT = "Next: `defectguard explain FILE`, or `defectguard review` for the lines to read."


def lay_out(result: ScanResult) -> Document:
    chances = phrases.has_chances(result.files)
    columns = [Column("#", ">"), Column("Level", width=6), Column("Risk"), Column("File")]
    if chances:
        columns.insert(-1, Column("Fix*", ">"))
    rows = [_row(rank, file, chances) for rank, file in enumerate(result.files, 1)]
    yield Heading(phrases.scan_title(result))
    yield Gap()
    yield Table(columns, rows, [Detail("Why", 2, "why"), Detail("Worst function", 2, "worst")], spaced=True)
    if chances:
        yield Paragraph(dim("* Chance of a bug fix in the next 12 months."))
    yield Paragraph(dim(phrases.level_legend(result.level_bounds)))
    yield from map(Paragraph, phrases.scan_summary(result))
    yield Paragraph(dim(HINT), only="terminal")


def _row(rank: int, file: FileRisk, chances: bool) -> list[Words]:
    row: list[Words] = [
        dim(str(rank)),
        Span(file.level, file.level),
        [Bar(file.risk, file.level), phrases.score(file.risk)],
    ]
    if chances:
        row.append("" if file.fix_probability is None else phrases.chance(file.fix_probability))
    reasons = file.reasons if file.coverage is None else [*file.reasons, phrases.coverage(file.coverage)]
    return [*row, Span(file.path, "file"), "; ".join(reasons), _worst_function(file)]


def _worst_function(file: FileRisk) -> Words:
    if not file.functions:
        return ""
    worst = file.functions[0]
    facts = dim(f", {phrases.function_facts(worst)}")
    return [place(file.path, worst.start_line), " ", Span(worst.name, "code"), facts]


def sheet(result: ScanResult) -> Sheet:
    """One row a file, with all its metrics."""
    metrics = list(dict.fromkeys(name for file in result.files for name in file.metrics))
    activity = [f"history_{name}" for name in Activity.__struct_fields__]
    return (
        ["path", "language", "risk", "level", "fix_probability", *metrics, *activity, "reasons", "coverage"],
        (
            [
                *(file.path, file.language, file.risk, file.level, file.fix_probability),
                *map(file.metrics.get, metrics),
                *(astuple(file.history) if file.history else [None] * len(activity)),
                "; ".join(file.reasons),
                file.coverage,
            ]
            for file in result.files
        ),
    )
