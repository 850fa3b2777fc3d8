"""What a finding says, and where: evidence that the reader can check, and one next step."""

from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

from defectguard.repo.history.commits import iso_date
from defectguard.repo.history.records import Record
from defectguard.repo.history.rules import Change
from defectguard.risk import next_step
from defectguard.risk.changes.blocks import block_to_extract, copies, densest_written_run
from defectguard.risk.changes.findings import EarlierFix
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.changes.guards import Guard
from defectguard.risk.changes.undoing import Undoing
from defectguard.risk.runs import spans
from defectguard.risk.wording import counted, line_ranges, listed, times

_DEEP = 4
_MOST_RANGES, _WIDEST_GAP = 3, 5
_LONGEST_SUBJECT, _LONGEST_TEST_NAME = 90, 70


class Context(NamedTuple):
    """What a finding can speak of."""

    edit: FunctionEdit
    record: Record
    earlier: EarlierFix | None
    guard: Guard | None  # of that fix


class Wording(NamedTuple):
    headline: str  # follows the function's name
    evidence: list[str]
    next_step: str


def telling_line(context: Context) -> int:
    """From 1: the first written line with new text, and in an old function one that branches."""
    edit, place = context.edit, context.earlier and context.earlier.place
    if place and (there := [line for line in edit.written if line in place]):
        return there[0] + 1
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
    assert context.earlier
    fix, lines, guard = context.earlier.fix, context.earlier.lines, context.guard
    if not lines:
        evidence = [f"an earlier change to it was taken back in {_named(fix)}"]
        return Wording("has had a change reverted", evidence, next_step.learn_from_revert(fix.id))
    evidence = [f"old {_span(lines)} came from {_named(fix)}", *_fate_of_test(guard)]
    if len(context.record.recent_fixes) > 1:
        evidence.append(f"fixed {times(len(context.record.recent_fixes))} within a year")
    step = next_step.recheck_fix(fix.id, _test(guard) if guard and not guard.is_removed else None)
    return Wording("changes what a fix wrote", evidence, step)


def undoes_fix(fix: Change, undoing: Undoing, also_in: Sequence[str], guard: Guard | None) -> Wording:
    deeds = []
    if undoing.removed:
        deeds.append(f"removes what it added (old {_span(undoing.removed)})")
    if undoing.restored:
        deeds.append(f"restores what it removed ({_span(undoing.restored)})")
    evidence = [_named(fix), f"this {listed(deeds)}"]
    if also_in:
        evidence.append(f"likewise in {listed(also_in)}")
    step = next_step.keep_fix(fix.id, _test(guard) if guard and not guard.is_removed else None)
    headline = "undoes a fix" if undoing.whole else "undoes part of a fix"
    return Wording(headline, evidence + _fate_of_test(guard), step)


def _named(fix: Change) -> str:
    return f'{fix.id[:7]} "{_shortened(fix.subject, _LONGEST_SUBJECT)}" ({iso_date(fix.time)})'


def _span(lines: Sequence[int]) -> str:
    ranges = spans((line + 1 for line in lines), _WIDEST_GAP)
    more = " and more" if len(ranges) > _MOST_RANGES else ""
    return line_ranges(ranges[:_MOST_RANGES]) + more


def _test(guard: Guard) -> str:
    if not guard.name:
        return guard.path
    name = guard.name.strip("'\"`")
    shown = _shortened(name, _LONGEST_TEST_NAME)
    return f"{shown} in {guard.path}" if name == guard.name else f'"{shown}" in {guard.path}'


def _fate_of_test(guard: Guard | None) -> list[str]:
    return [f"its test, {_test(guard)}, is removed too"] if guard and guard.is_removed else []


def _shortened(text: str, most: int) -> str:
    """Between words, if there are any."""
    short = shorten(text, most, placeholder="...")
    return text[: most - 3] + short if short == "..." else short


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
    subject = _shortened(fixes[0].change.subject, _LONGEST_SUBJECT)
    where = "last in" if len(fixes) > 1 else "in"
    return f'fixed {times(len(fixes))} within a year, {where} {fixes[0].change.id[:7]} "{subject}"'


def _how_to_split(edit: FunctionEdit) -> str:
    block, alike = block_to_extract(edit), copies(edit)
    if block and (block.is_sizeable or not alike):
        return next_step.extract_block((block.first + 1, block.last + 1), block.branches)
    if alike:
        return next_step.fold_copies((alike.first + 1, alike.last + 1), alike.branches)
    run = densest_written_run(edit)
    return next_step.split((run.first + 1, run.last + 1))
