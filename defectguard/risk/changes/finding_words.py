"""What a finding says, and where: evidence that the reader can check, and one next step."""

from textwrap import shorten
from typing import NamedTuple

from defectguard.repo.history.records import Record
from defectguard.risk import next_step
from defectguard.risk.changes.blocks import block_to_extract, densest_written_run
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.changes.thresholds import RISKY
from defectguard.risk.wording import counted, times

NO_TEST = "no test changed"
_DEEP = 4
_LONGEST_SUBJECT = 60


class Context(NamedTuple):
    """What a finding can speak of."""

    edit: FunctionEdit
    record: Record
    tests_changed: bool


class Wording(NamedTuple):
    headline: str  # follows the function's name
    evidence: list[str]
    next_step: str


def telling_line(edit: FunctionEdit) -> int:
    """From 1: the first written line with new text, and in an old function one that branches."""
    text, old = edit.new.text, edit.old
    known = {old.text.lines[line].strip() for line in old.text.own_lines(old.index)} if old else set()

    def dullness(line: int) -> tuple[bool, bool]:
        return text.lines[line].strip() in known, bool(old) and not text.outline.line_decisions[line]

    return min(edit.written, key=dullness) + 1


def added(context: Context) -> Wording:
    return Wording("is new and complex", _evidence_of_growth(context), _how_to_split(context.edit))


def worsened(context: Context) -> Wording:
    return Wording("grew more complex", _evidence_of_growth(context), _how_to_split(context.edit))


def fix_prone(context: Context) -> Wording:
    fixes = context.record.recent_fixes
    evidence = [_fixes(context)]
    if context.edit.new.metrics.counts.cyclomatic >= RISKY:
        evidence.append(_complexity(context.edit))
    step = next_step.recheck_fixes([fix.change.id for fix in fixes], tested=context.tests_changed)
    headline = "keeps needing fixes" if len(fixes) > 1 else "recently needed a fix"
    return Wording(headline, evidence, step)


def _evidence_of_growth(context: Context) -> list[str]:
    now = context.edit.new.metrics.counts
    evidence = [_complexity(context.edit)]
    if now.nesting >= _DEEP:
        evidence.append(f"nested {now.nesting} deep")
    evidence.append(counted(now.lines, "line"))
    if context.record.recent_fixes:
        evidence.append(_fixes(context))
    return evidence


def _complexity(edit: FunctionEdit) -> str:
    now = edit.new.metrics.counts.cyclomatic
    was = edit.old.metrics.counts.cyclomatic if edit.old else now
    return f"complexity {now}" if was == now else f"complexity {was} -> {now}"


def _fixes(context: Context) -> str:
    fixes = context.record.recent_fixes
    subject = shorten(fixes[0].change.subject, _LONGEST_SUBJECT, placeholder="...")
    where = "last in" if len(fixes) > 1 else "in"
    return f'fixed {times(len(fixes))} within a year, {where} {fixes[0].change.id[:7]} "{subject}"'


def _how_to_split(edit: FunctionEdit) -> str:
    if block := block_to_extract(edit):
        return next_step.extract_block((block.first + 1, block.last + 1), block.branches)
    run = densest_written_run(edit)
    lines = run.first + 1, run.last + 1
    return next_step.extract_changed(lines, run.branches) if edit.old else next_step.split_branches(lines)
