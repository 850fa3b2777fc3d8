"""Finds a table's label column and reads it."""

import numpy as np
from numpy.typing import NDArray

from defectguard.datasets.columns import is_label, is_label_proper, plain, preview
from defectguard.datasets.sheets import Sheet
from defectguard.errors import DefectGuardError

_WORDS = {
    **dict.fromkeys(("true", "t", "yes", "y", "buggy", "bug", "defective", "defect", "faulty"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "clean", "nonbuggy", "notbuggy", "bugfree"), 0.0),
    **dict.fromkeys(("nondefective", "notdefective", "nonfaulty", "notfaulty"), 0.0),
}


def choose_label(sheet: Sheet, wanted: str | None) -> str:
    if wanted is not None:
        found = [header for header in sheet.headers if header == wanted]
        found = found or [header for header in sheet.headers if plain(header) == plain(wanted)]
        if not found:
            raise DefectGuardError(f"no column is named {wanted!r}; it has {preview(sheet.headers)}")
    else:
        found = [header for header in sheet.headers if is_label(header)]
        # A column named "class" often holds class names.
        found = [header for header in found if _holds_labels(sheet, header)] or found
        found = [header for header in found if is_label_proper(header)] or found
        if not found:
            raise DefectGuardError(
                "no column is named like a label (bug, defects, class): name it with --label"
            )
    if len(found) > 1:
        raise DefectGuardError(f"several columns could be the label ({preview(found)}): pick with --label")
    return found[0]


def parse_labels(sheet: Sheet, header: str) -> tuple[NDArray[np.float64], str]:
    """1 for defective, 0 for clean and NaN for missing, and a remark on the rule for counts."""
    words = sheet.column(header).map(lambda cell: _WORDS.get(plain(cell))).to_numpy(np.float64)
    expected = "a label (a count, yes/no, true/false or buggy/clean)"
    counts = sheet.numbers(header, skip=~np.isnan(words), expected=expected)
    if (counts < 0).any() and not np.isin(counts[~np.isnan(counts)], (-1, 1)).all():
        raise DefectGuardError(f"the label column {header!r} has negative counts")
    rule = "" if np.isnan(counts).all() else " (above 0)"
    return np.where(np.isnan(words), np.sign(counts).clip(0), words), rule


def _holds_labels(sheet: Sheet, header: str) -> bool:
    return sheet.is_numeric(header) or any(plain(cell) in _WORDS for cell in sheet.column(header).unique())
