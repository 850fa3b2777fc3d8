"""What a finding says, and where: evidence that the reader can check, and one next step."""

from textwrap import shorten

from defectguard.risk.changes.blocks import block_to_extract, densest_written_run
from defectguard.risk.changes.findings import RISKY, FindingKind, Record
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.wording import counted, times

NO_TEST = "no test changed"
_DEEP = 4
_LONGEST_SUBJECT = 60
_FIXES_TO_SHOW = 3


def telling_line(edit: FunctionEdit) -> int:
    """From 1: the first written line with new text, and in an old function one that branches."""
    text, old = edit.new.text, edit.old
    known = {old.text.lines[line].strip() for line in old.text.own_lines(old.index)} if old else set()

    def dullness(line: int) -> tuple[bool, bool]:
        return text.lines[line].strip() in known, bool(old) and not text.outline.line_decisions[line]

    return min(edit.written, key=dullness) + 1


def evidence(edit: FunctionEdit, kind: FindingKind, record: Record, last_fix_subject: str) -> list[str]:
    now = edit.new.metrics.counts
    was = edit.old.metrics.counts.cyclomatic if edit.old else now.cyclomatic
    complexity = f"complexity {f'{was} -> ' * (was != now.cyclomatic)}{now.cyclomatic}"
    fixed = []
    if fixes := record.fixes:
        subject = shorten(last_fix_subject, _LONGEST_SUBJECT, placeholder="...")
        latest = f'{"last " * (len(fixes) > 1)}in {fixes[0].commit[:7]} "{subject}"'
        fixed = [f"fixed {times(len(fixes))} within a year, {latest}"]
    if kind == "fix-prone":
        return fixed + [complexity] * (now.cyclomatic >= RISKY)
    nesting = [f"nested {now.nesting} deep"] * (now.nesting >= _DEEP)
    return [complexity, *nesting, counted(now.lines, "line"), *fixed]


def next_step(edit: FunctionEdit, kind: FindingKind, record: Record, tests_changed: bool) -> str:
    if kind == "fix-prone":
        earlier = " ".join(fix.commit[:7] for fix in record.fixes[:_FIXES_TO_SHOW])
        action = "Check" if tests_changed else "Add a test, and check"
        holds = "fixes still hold" if len(record.fixes) > 1 else "fix still holds"
        return f"{action} that the earlier {holds}: git show {earlier}"
    if block := block_to_extract(edit):
        branches = counted(block.branches, "branch", "branches")
        return f"Move {_lines(block.first, block.last)} ({branches}) into a new function."
    run = densest_written_run(edit)
    if not edit.old:
        return f"Split the branches in {_lines(run.first, run.last)} into named steps, or use a lookup table."
    if run.branches == 1:
        return f"Split off the part that you changed, starting at line {run.first + 1}, as a new function."
    return f"Move the changed code in {_lines(run.first, run.last)} ({run.branches} branches) into a helper."


def headline(kind: FindingKind, record: Record) -> str:
    if kind == "fix-prone":
        return "keeps needing fixes" if len(record.fixes) > 1 else "recently needed a fix"
    return "is new and complex" if kind == "added" else "grew more complex"


def _lines(first: int, last: int) -> str:
    return f"lines {first + 1}-{last + 1}" if first < last else f"line {first + 1}"
