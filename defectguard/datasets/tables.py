"""Labelled defect tables, from ARFF or CSV. Reading one needs the research extra."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from defectguard.datasets.columns import is_identifier, is_label, match_columns, preview
from defectguard.datasets.features import FEATURES
from defectguard.errors import DefectGuardError
from defectguard.extras import needs_extra

if TYPE_CHECKING:
    from defectguard.datasets.sheets import Sheet

SUFFIXES = (".arff", ".csv", ".tsv")
PUBLIC_SETS = ("aeeem", "relink", "softlab")
FEWEST_OF_A_CLASS = 2


class Table(Struct, frozen=True, eq=False):
    name: str
    columns: dict[str, str]  # feature -> its header in the file, in the order of `values`
    values: NDArray[np.float64]
    defective: NDArray[np.bool_]
    notices: list[str]  # every choice that was made in reading it


def tables_in(folder: Path) -> list[Path]:
    return [entry for entry in list_folder(folder) if entry.suffix.casefold() in SUFFIXES]


def list_folder(folder: Path) -> list[Path]:
    """By name, without hidden entries."""
    try:
        return sorted((entry for entry in folder.iterdir() if entry.name[0] != "."), key=lambda e: e.name)
    except OSError as error:
        raise DefectGuardError(f"cannot read {folder}: {error.strerror}") from error


def public_sets_in(folder: Path) -> list[Path]:
    """The subfolders that are named after the papers' data sets."""
    return [e for e in list_folder(folder) if e.name.casefold() in PUBLIC_SETS and e.is_dir()]


def folder_name(folder: Path) -> str:
    return folder.name if folder.name not in ("", "..") else folder.resolve().name


def read_table(path: Path, label: str | None = None) -> Table:
    """The columns that we can also measure on source code, under our metrics' names."""
    return _read(path, label, _measurable_columns)


def read_whole_table(path: Path, label: str | None = None) -> Table:
    """Every numeric column but identifiers and labels, to compare projects of one data set."""
    return _read(path, label, _numeric_columns)


def _measurable_columns(sheet: "Sheet", headers: list[str]) -> dict[str, str]:
    columns = match_columns(headers)
    if not columns:
        raise DefectGuardError(
            f"none of its columns ({preview(headers)}) is a metric that defectguard measures; use the "
            "names of AEEEM, RELINK, SOFTLAB, Jureczko, NASA or `defectguard scan --format csv`"
        )
    return columns


def _numeric_columns(sheet: "Sheet", headers: list[str]) -> dict[str, str]:
    return {header: header for header in headers if not is_identifier(header) and sheet.is_numeric(header)}


def _read(path: Path, label: str | None, choose: Callable[["Sheet", list[str]], dict[str, str]]) -> Table:
    with needs_extra("research", "reading a labelled table"):
        from defectguard.datasets.labels import choose_label, parse_labels
        from defectguard.datasets.sheets import read_sheet

    try:
        sheet = read_sheet(path, label)
        notices = list(sheet.notices)
        chosen = choose_label(sheet, label)
        labels, rule = parse_labels(sheet, chosen)
        if others := [header for header in sheet.headers if header != chosen and is_label(header)]:
            notices.append(f"ignored other columns named like labels ({preview(others)}); --label picks one")
        headers = [header for header in sheet.headers if header != chosen and header not in others]
        columns, values = _filled_columns(sheet, choose(sheet, headers), notices)
        complete = ~np.isnan(values).any(axis=1) & ~np.isnan(labels)
        if not complete.all():
            notices.append(f"dropped {(~complete).sum()} of {len(labels)} rows for a missing metric or label")
        values, defective = values[complete], labels[complete] > 0
        _check_learnable(values, defective, chosen)
    except DefectGuardError as error:
        raise DefectGuardError(f"{path}: {error}") from error
    notices.append(
        f"{defective.sum()} of {len(values)} rows are defective by the label {chosen!r}{rule}; "
        f"using {len(columns)} of {len(headers)} columns ({preview(list(columns.values()))})"
    )
    return Table(path.stem, columns, values, defective, [f"{path.name}: {notice}" for notice in notices])


def _filled_columns(
    sheet: "Sheet", columns: dict[str, str], notices: list[str]
) -> tuple[dict[str, str], NDArray[np.float64]]:
    """Gives up a mostly empty column, which would otherwise cost most of the rows."""
    kept, numbers = {}, []
    for feature, header in columns.items():
        column = sheet.numbers(header)
        if feature in FEATURES and (column < 0).any():
            notices.append(f"read the negative values of {header!r} as missing")
            column = np.where(column < 0, np.nan, column)
        if np.isnan(column).mean() > 0.5:
            notices.append(f"left out the mostly empty column {header!r}")
        else:
            kept[feature] = header
            numbers.append(column)
    if not kept:
        raise DefectGuardError("no metric column holds numbers in most rows")
    return kept, np.column_stack(numbers)


def _check_learnable(values: NDArray[np.float64], defective: NDArray[np.bool_], label: str) -> None:
    if min(defective.sum(), (~defective).sum()) < FEWEST_OF_A_CLASS:
        raise DefectGuardError(
            f"by {label!r}, {defective.sum()} complete rows are defective and {(~defective).sum()} are "
            f"clean; learning needs at least {FEWEST_OF_A_CLASS} of each class"
        )
    if (values == values[0]).all():
        raise DefectGuardError("every metric column is constant, so nothing tells the classes apart")
