"""A check or a scan as GitHub Actions annotations."""

from collections import Counter
from collections.abc import Iterable

from defectguard.api.change_results import CheckResult
from defectguard.api.results import ScanResult
from defectguard.report.escaping import printable, workflow_message, workflow_property
from defectguard.report.notes import Note, notes_of, unjudged_notes

MOST_PER_LEVEL = 10  # in one step; GitHub drops the rest
LONGEST_MESSAGE = 4096


def render(result: CheckResult | ScanResult, *, warnings_spent: int = 0) -> str:
    """`warnings_spent` counts the warnings that the same step gives besides these."""
    notes = notes_of(result) + unjudged_notes(result)
    return "".join(f"{line}\n" for line in _lines(notes, Counter(warning=warnings_spent)))


def command(name: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{key}={workflow_property(str(value))}" for key, value in properties.items())
    return f"::{f'{name} {listed}'.rstrip()}::{workflow_message(message[:LONGEST_MESSAGE])}"


def _lines(notes: list[Note], spent: Counter[str]) -> Iterable[str]:
    left_over = []
    for note in notes:
        # Never `error`: that is for a step that fails, and only the gate decides that.
        level = "warning" if note.level == "high" else "notice"
        spent[level] += 1
        if spent[level] > MOST_PER_LEVEL:
            left_over.append(note)
        else:
            title = f"defectguard: {note.rule.title}"
            yield command(level, note.message, file=note.path, line=note.line, title=title)
    if left_over:
        yield f"{len(left_over):,} more, beyond GitHub's limit on annotations:"
        yield from (printable(f"- {note.path}:{note.line} {note.message}") for note in left_over)
