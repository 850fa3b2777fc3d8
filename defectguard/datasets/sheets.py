"""ARFF and CSV files as a header and cells of text, and those cells as numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import arff
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from defectguard.datasets.columns import is_label, match_columns, plain
from defectguard.errors import DefectGuardError
from defectguard.text import decode

LARGEST_FILE = 64 * 2**20
MOST_COLUMNS = 2000
MOST_CELLS = 10_000_000
HEADER_WITHIN = 30  # rows
SEPARATORS = ",;\t|"
MISSING = ("", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none")
SUMMARY_ROWS = ("total", "totals", "grandtotal", "sum", "average", "mean")


def _number_pattern(decimal: str, thousands: str) -> str:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} '\u2019\u00a0\u202f]\d{{3}})+|\d+"
    return rf"[+-]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"


_NUMBER = {".": re.compile(_number_pattern(".", ",")), ",": re.compile(_number_pattern(",", "."))}


@dataclass
class Sheet:
    headers: list[str]
    cells: pd.DataFrame  # stripped text; the index is the line (CSV) or the data row (ARFF)
    unit: str  # what the index counts
    usual_decimal: str | None  # the decimal mark that the format implies
    notices: list[str]

    def column(self, header: str) -> "pd.Series[str]":
        wanted = plain(header)
        first, *others = (self.cells[i] for i, name in enumerate(self._plain_headers) if name == wanted)
        if not all(first.equals(other) for other in others):
            raise DefectGuardError(f"several different columns are named {header!r}: rename all but one")
        return first

    @cached_property
    def _plain_headers(self) -> list[str]:
        return [plain(header) for header in self.headers]

    def is_numeric(self, header: str) -> bool:
        filled = [cell for cell in self.column(header) if cell.casefold() not in MISSING]
        return 2 * sum(any(number.fullmatch(c) for number in _NUMBER.values()) for c in filled) > len(filled)

    def numbers(
        self, header: str, skip: NDArray[np.bool_] | None = None, expected: str = "a number"
    ) -> NDArray[np.float64]:
        """NaN where a cell is missing or skipped."""
        cells = self.column(header) if skip is None else self.column(header).mask(skip, "")
        values = {}
        decimal = self._decimal_of(cells)
        for line, cell in cells.drop_duplicates().items():
            readings = _readings(cell)
            if len(set(readings.values())) > 1 and decimal in readings:
                readings = {decimal: readings[decimal]}
            where = f"{self.unit} {line}: {cell[:40]!r} in column {header!r}"
            if len(set(readings.values())) > 1:
                raise DefectGuardError(
                    f"{where} could be a decimal or thousands: save without digit grouping"
                )
            if not readings and cell.casefold() not in MISSING:
                raise DefectGuardError(f"{where} is not {expected}")
            values[cell] = next(iter(readings.values()), np.nan)
        return np.asarray(cells.map(values), dtype=np.float64)

    def _decimal_of(self, cells: Iterable[str]) -> str | None:
        """What settles a cell such as 1,234: its column's other numbers, else the table's, if they agree."""
        marks = _decimal_marks(cells) or self._marks or {self.usual_decimal}
        return next(iter(marks)) if len(marks) == 1 else None

    @cached_property
    def _marks(self) -> Set[str | None]:
        return _decimal_marks(self.cells.to_numpy().ravel())


def _decimal_marks(cells: Iterable[str]) -> Set[str | None]:
    marked = {cell for cell in cells if "." in cell or "," in cell}
    return {next(iter(readings)) for readings in map(_readings, marked) if len(readings) == 1}


def _readings(cell: str) -> dict[str, float]:
    """The cell's finite value under each decimal mark that can read it."""
    cell = cell.replace("\u2212", "-")
    values = {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", cell).replace(mark, "."))
        for mark, number in _NUMBER.items()
        if number.fullmatch(cell)
    }
    return {mark: value for mark, value in values.items() if np.isfinite(value)}


def read_sheet(path: Path, label: str | None = None) -> Sheet:
    """`label` helps to tell the header from a title above it."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise DefectGuardError(f"cannot read it: {error.strerror}") from error
    if len(content) > LARGEST_FILE:
        raise DefectGuardError(f"a table may have at most {LARGEST_FILE >> 20} MiB")
    text = io.StringIO(decode(content), newline=None).read()
    if not text.strip():
        raise DefectGuardError("it is empty")
    if "\0" in text:
        raise DefectGuardError(
            "it has NUL bytes, so it is not a text table: save it as CSV in UTF-8, or as ARFF"
        )
    is_arff = path.suffix.casefold() == ".arff" or re.search(r"(?im)^@relation\s", text)
    sheet = _read_arff(text) if is_arff else _read_csv(text, label)
    if sheet.cells.empty:
        raise DefectGuardError("it has no data rows")
    return sheet


def _check_size(columns: int, text: str) -> None:
    """Short and sparse rows are filled out, so a small file can still hold too many cells."""
    if columns > MOST_COLUMNS or columns * text.count("\n") > MOST_CELLS:
        raise DefectGuardError(f"a table may have at most {MOST_COLUMNS} columns and {MOST_CELLS:,} cells")


def _read_arff(text: str) -> Sheet:
    # liac-arff wants one space after a keyword, where Weka takes any white space.
    text = re.sub(r"(?im)^[ \t]*(@relation|@attribute)[ \t]+", r"\1 ", text)
    _check_size(text.casefold().count("@attribute "), text)
    try:
        content = arff.loads("\n".join(line.strip() for line in text.split("\n")))
        rows = [["" if cell is None else str(cell) for cell in row] for row in content["data"]]
    except (arff.ArffException, ValueError, OverflowError) as error:
        raise DefectGuardError(f"it is not valid ARFF: {_arff_fault(error)}") from error
    cells = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)
    return Sheet([name for name, _ in content["attributes"]], cells, "data row", ".", [])


def _arff_fault(error: Exception) -> str:
    """liac-arff puts the offending text into a format string, so its own `str` can fail."""
    message = getattr(error, "message", None) or str(error)
    line = getattr(error, "line", -1)
    message = message.replace("%d", str(line)) if line > 0 else re.sub(r",? (at|in) line %d", "", message)
    return repr(message[:160])[1:-1]


def _read_csv(text: str, label: str | None) -> Sheet:
    separator, header_line, headers = _find_header(text, label)
    _check_size(len(headers), text)
    rows: dict[int, list[str]] = {}
    notes = []
    for line, row in _csv_rows(text, separator):
        if line <= header_line or not any(row) or row == headers:
            continue
        if any("\n" in cell and cell.count(separator) >= len(headers) - 1 for cell in row):
            raise DefectGuardError(f"a quote on line {line} is not closed, and swallows the rows after it")
        if any(row[len(headers) :]):
            raise DefectGuardError(
                f"line {line} has {len(row)} cells and the header has {len(headers)}: "
                f"quote cells that contain {separator!r}"
            )
        if any(row[1:]) or _readings(row[0]):
            rows[line] = row + [""] * (len(headers) - len(row))
        else:
            notes.append(line)
    # Only at the foot: higher up, "sum" is the name of a function.
    while rows and plain(rows[next(reversed(rows))][0]) in SUMMARY_ROWS:
        notes.append(rows.popitem()[0])
    named = [i for i, header in enumerate(headers) if plain(header)]
    cells = pd.DataFrame([[row[i] for i in named] for row in rows.values()], index=list(rows), dtype=object)
    notices = [f"skipped notes or totals: {len(notes)}, from line {min(notes)}"] if notes else []
    return Sheet([headers[i] for i in named], cells, "line", "." if separator == "," else None, notices)


def _csv_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and cells. pandas would hide line numbers and rename repeated columns."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            yield line, [cell.strip() for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise DefectGuardError(f"line {line} is not valid CSV, perhaps for an open quote: {error}") from error


def _find_header(text: str, label: str | None) -> tuple[str, int, list[str]]:
    """The separator, line and cells of the early row that names the most columns that we know."""
    best: tuple[int, int] = (0, 1)
    header = None
    for separator in SEPARATORS:
        with suppress(DefectGuardError):  # under the wrong separator, a quote can swallow the whole file
            for line, row in islice(_csv_rows(text, separator), HEADER_WITHIN):
                labelled = any(is_label(cell) or plain(cell) == plain(label or "label") for cell in row)
                names = sum(bool(cell) and not _readings(cell) for cell in row)
                known = len(match_columns(row)) + labelled if names > 1 else 0
                merit = known, names
                if merit > best:
                    best, header = merit, (separator, line, row)
    if header is None:
        raise DefectGuardError(f"its first {HEADER_WITHIN} lines have no header that names the columns")
    return header
