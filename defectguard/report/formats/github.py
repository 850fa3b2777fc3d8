"""A check or a scan as GitHub Actions annotations."""

from collections import Counter
from collections.abc import Iterable

from defectguard.api.change_results import CheckResult
from defectguard.api.results import ScanResult
from defectguard.report.escaping import printable, workflow_message, workflow_property
from defectguard.report.layouts.check import how_risky
from defectguard.report.notes import Note, notes_of, unjudged_notes

MOST_PER_LEVEL = 10  # in one step; GitHub drops the rest
LONGEST_MESSAGE = 4096


def render(result: CheckResult | ScanResult, *, warnings_spent: int = 0) -> str:
    """`warnings_spent` counts the warnings that the same step gives besides these."""
    notes = notes_of(result) + unjudged_notes(result)
    spent = Counter(warning=warnings_spent)
    lines = []
    if isinstance(result, CheckResult) and result.risky and not result.findings:
        lines.append(_risky_change(result))
        spent["notice"] += 1
    return "".join(f"{line}\n" for line in [*lines, *_lines(notes, spent)])


def command(name: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{key}={workflow_property(str(value))}" for key, value in properties.items())
    return f"::{f'{name} {listed}'.rstrip()}::{workflow_message(message[:LONGEST_MESSAGE])}"


def _risky_change(result: CheckResult) -> str:
    message, title = how_risky(result), "defectguard: Risky change"
    if not result.read_first:
        return command("notice", message, title=title)
    first = result.read_first[0]
    message = printable(f"{message} Start reading here: {'; '.join(first.reasons)}.")
    return command("notice", message, file=first.path, line=first.hot_lines[0][0], title=title)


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
