"""From what was seen in a change to its findings: worded, ordered, and without the silenced ones."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from defectguard.api.change_results import Finding
from defectguard.api.changes.judged_functions import Judged, Judgement, UndoneIn
from defectguard.api.changes.on_purpose import is_announced, is_no_news, may_be_an_accident
from defectguard.api.changes.scored_changes import ChangeScorer
from defectguard.metrics.owners import NO_FUNCTION
from defectguard.metrics.records import TOP_LEVEL
from defectguard.patterns import path_matcher
from defectguard.repo.history.records import Record
from defectguard.repo.history.reverts import Intent
from defectguard.repo.history.rules import Change
from defectguard.risk.changes import finding_wording
from defectguard.risk.changes.finding_wording import Wording
from defectguard.risk.changes.findings import function_signals
from defectguard.risk.changes.function_edits import Function
from defectguard.risk.changes.guards import Guard
from defectguard.risk.changes.kinds import EDIT_KINDS, KINDS, UNDOING_LEVEL, Verdict
from defectguard.risk.levels import LEVELS


class _Seen(NamedTuple):
    verdict: Verdict
    function: Function
    line: int  # from 1
    wording: Wording
    risk: float
    fix: Change | None
    guard: Guard | None


class Found(NamedTuple):
    findings: list[Finding]  # riskiest first
    over_limit: list[Finding]
    silenced: int


class FindingWriter:
    def __init__(self, ignore: Sequence[str], scorer: ChangeScorer) -> None:
        self._is_ignored, self._scorer = _ignore_rule(ignore), scorer

    def findings(self, judgement: Judgement, undone: Sequence[UndoneIn], intent: Intent) -> Found:
        by_fix: dict[int, list[UndoneIn]] = {}
        silenced = 0
        for each in sorted(undone, key=lambda each: -each.undoing.size):
            if intent.is_declared(each.trace.fix, each.function.path) or is_announced(each, intent):
                continue
            if self._is_silenced(each.function):
                silenced += 1
            else:
                by_fix.setdefault(each.trace.position, []).append(each)
        accidents = (places for places in by_fix.values() if may_be_an_accident(places, judgement, intent))
        seen = [self._undoing(judgement, places) for places in accidents]
        for judged in _still_to_say(judgement, undone, intent):
            if self._is_silenced(judged.edit.new):
                silenced += 1
            else:
                seen.append(self._edit(judgement, judged))
        findings = (_finding(each) for each in seen if each.verdict.is_worth_saying)
        over_limit = (_finding(each) for each in seen if not each.verdict.is_worth_saying)
        return Found(sorted(findings, key=urgency), sorted(over_limit, key=urgency), silenced)

    def _undoing(self, judgement: Judgement, places: Sequence[UndoneIn]) -> _Seen:
        """One finding for a fix, in the file where most of it is undone."""
        first, fix = places[0], places[0].trace.fix
        guard = judgement.guard(first.trace.position)
        also_in = [each.function.path for each in places[1:]]
        wording = finding_wording.undoes_fix(fix, first.undoing, also_in, guard)
        risk = 0.0
        if first.function.index != NO_FUNCTION:
            risk = self._edit_risk(judgement, first.function, first.record)
        verdict = Verdict("undoes-fix", UNDOING_LEVEL)
        return _Seen(verdict, first.function, first.line + 1, wording, risk, fix, guard)

    def _edit(self, judgement: Judgement, judged: Judged) -> _Seen:
        edit, record, verdict, earlier = judged
        assert verdict
        guard = judgement.guard(earlier.position) if earlier else None
        context = finding_wording.Context(edit, record, earlier, guard)
        risk = self._edit_risk(judgement, edit.new, record)
        wording, line = EDIT_KINDS[verdict.kind].wording(context), finding_wording.telling_line(context)
        return _Seen(verdict, edit.new, line, wording, risk, earlier.fix if earlier else None, guard)

    def _edit_risk(self, judgement: Judgement, function: Function, record: Record) -> float:
        signals = function_signals(function, record, self._scorer.fix_rate(judgement.history))
        return self._scorer.model.functions.chance(signals)

    def _is_silenced(self, function: Function) -> bool:
        return function.text.is_silenced(function.index) or self._is_ignored(function.path, _name(function))


def _still_to_say(judgement: Judgement, undone: Sequence[UndoneIn], intent: Intent) -> Iterator[Judged]:
    """An earlier fix is spoken of once, and not at all if the change is known to be about it."""
    spoken = {each.trace.position for each in undone}
    for judged in sorted(judgement.functions, key=_lines_of_fix, reverse=True):
        if earlier := judged.earlier:
            if earlier.position in spoken or is_no_news(earlier, judged.edit.new.path, judgement, intent):
                continue
            spoken.add(earlier.position)
        if judged.verdict:
            yield judged


def _lines_of_fix(judged: Judged) -> int:
    return len(judged.earlier.lines) if judged.earlier else 0


def _finding(seen: _Seen) -> Finding:
    function, (headline, evidence, step) = seen.function, seen.wording
    name, outside = _name(function), function.index == NO_FUNCTION
    return Finding(
        path=function.path,
        line=seen.line,
        function=name,
        start_line=seen.line if outside else function.metrics.start_line,
        end_line=seen.line if outside else function.metrics.end_line,
        kind=seen.verdict.kind,
        level=seen.verdict.level,
        advice_only=KINDS[seen.verdict.kind].advice_only,
        edit_risk=seen.risk,
        message=f"{name} {headline}: {'; '.join(evidence)}. {step}",
        evidence=evidence,
        next_step=step,
        headline=headline,
        fix=seen.fix.id if seen.fix else None,
        test=seen.guard.path if seen.guard else None,
    )


def urgency(finding: Finding) -> tuple[int, bool, float, str, int]:
    """A fix that is undone is a likely bug, where complexity is only a risk of one."""
    rank = -LEVELS.index(finding.level), finding.kind != "undoes-fix", -finding.edit_risk
    return *rank, finding.path, finding.line


def _name(function: Function) -> str:
    return TOP_LEVEL if function.index == NO_FUNCTION else function.text.name(function.index)


def _ignore_rule(patterns: Sequence[str]) -> Callable[[str, str], bool]:
    parts = [pattern.partition("::") for pattern in patterns]
    whole_file = path_matcher("ignore", [path for path, _, name in parts if not name])
    named = [(path_matcher("ignore", [path]), name) for path, _, name in parts if name]

    def is_ignored(path: str, function: str) -> bool:
        names = (function, function.replace("::", ".").rpartition(".")[2])
        return whole_file(path) or any(
            holds(path) and any(fnmatchcase(name, pattern) for name in names) for holds, pattern in named
        )

    return is_ignored
