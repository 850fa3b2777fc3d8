"""A scan as a table for spreadsheets: one row a file, with all its metrics."""

import csv
import io
from collections.abc import Iterable, Sequence

from msgspec.structs import astuple

from defectguard.api.results import Activity, ScanResult
from defectguard.report.escaping import spreadsheet_cell


def render(result: ScanResult) -> str:
    metrics = list(dict.fromkeys(name for file in result.files for name in file.metrics))
    activity = [f"history_{name}" for name in Activity.__struct_fields__]
    return csv_table(
        ["path", "language", "risk", "level", "fix_probability", *metrics, *activity, "reasons"],
        (
            [
                *(file.path, file.language, file.risk, file.level, file.fix_probability),
                *map(file.metrics.get, metrics),
                *(astuple(file.history) if file.history else [None] * len(activity)),
                "; ".join(file.reasons),
            ]
            for file in result.files
        ),
    )


def csv_table(header: list[str], rows: Iterable[Sequence[object]]) -> str:
    """Short rows are filled out."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for row in [header, *rows]:
        cells = [spreadsheet_cell(cell) if isinstance(cell, str) else cell for cell in row]
        writer.writerow(cells + [None] * (len(header) - len(row)))
    return buffer.getvalue()
