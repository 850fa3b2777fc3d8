"""The lists of an editor's side bar, which are our one addition to the protocol.

The editor sends FOLLOW with the `lists` that it shows and the `places` (URIs) that the user may be working
on, likeliest first. The server then sends a Listing as LIST whenever one of those lists may have changed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lsprotocol import types

from defectguard.api.change_results import ChangeReview, CheckResult
from defectguard.api.trees.riskiest_functions import RankedFunction
from defectguard.editor.views import standing
from defectguard.report.escaping import printable
from defectguard.risk.wording import counted

FOLLOW, LIST = "defectguard/follow", "defectguard/list"
NAMES = CHANGE, RELATED, RISKIEST = "change", "related", "riskiest"
MOST_FUNCTIONS = 30
MOST_PASSAGES = 200

NO_REPOSITORY = "Open a folder or a file that is in a git repository."
NOT_SCORED = "No file could be scored; `defectguard scan` says why."
WORKING = "Working…"


@dataclass(frozen=True)
class Row:
    label: str
    description: str
    tooltip: str
    location: types.Location


@dataclass(frozen=True)
class Listing:
    name: str
    message: str
    rows: list[Row] = field(default_factory=list)


def riskiest_listing(root: Path, functions: Sequence[RankedFunction]) -> Listing:
    rows = [
        _row(root, path, function.start_line, function.start_line, function.name, [standing(function)])
        for path, function in functions
    ]
    return Listing(RISKIEST, "" if rows else "No function is above low risk.", rows)


def change_listing(root: Path, review: ChangeReview) -> Listing:
    rows = [
        _row(root, entry.path, first, last, entry.function, entry.reasons)
        for entry in review.entries
        for first, last in entry.hot_lines
    ]
    message = f"{counted(review.total_lines, 'source line')} added in the {review.compared}."
    if len(rows) > MOST_PASSAGES:
        message += f" These are the first {MOST_PASSAGES} of {len(rows):,} passages."
    return Listing(CHANGE, printable(message), rows[:MOST_PASSAGES])


def related_listing(root: Path, checked: CheckResult) -> Listing:
    start = types.Position(0, 0)
    rows = [
        Row(
            label=printable(PurePosixPath(file.path).name),
            description=role,
            tooltip=f"{printable(file.path)}\n{printable(file.reason)}",
            location=types.Location((root / file.path).as_uri(), types.Range(start, start)),
        )
        for role, files in (("usually changes too", checked.partners), ("test to run", checked.tests))
        for file in files
    ]
    return Listing(RELATED, "" if rows else printable(f"None for the {checked.compared}."), rows)


def _row(root: Path, path: str, first: int, last: int, function: str | None, reasons: Sequence[str]) -> Row:
    """A passage is selected when it is opened, a single line only shown."""
    lines = f"{first}-{last}" if first < last else str(first)
    short_place = f"{PurePosixPath(path).name}:{lines}"
    start = types.Position(first - 1, 0)
    end = types.Position(last, 0) if first < last else start
    return Row(
        label=printable(function or short_place),
        description=printable(short_place) if function else "",
        tooltip="\n".join(map(printable, [f"{path}:{lines} {function or ''}".rstrip(), *reasons])),
        location=types.Location((root / path).as_uri(), types.Range(start, end)),
    )
