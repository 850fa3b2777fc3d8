"""A table for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Sequence

from defectguard.report.escaping import spreadsheet_cell


def render(header: list[str], rows: Iterable[Sequence[object]]) -> str:
    """Short rows are filled out."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for row in [header, *rows]:
        cells = [spreadsheet_cell(cell) if isinstance(cell, str) else cell for cell in row]
        writer.writerow(cells + [None] * (len(header) - len(row)))
    return buffer.getvalue()
