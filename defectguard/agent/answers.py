"""Results cut down to what an agent can act on, since all of it takes room in a model's context."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from defectguard.api.change_results import CheckResult, FunctionToRead
from defectguard.api.results import Explanation, FileRisk, FixCommit, FunctionRisk, Level, ScanResult
from defectguard.api.trees.riskiest_functions import RankedFunction
from defectguard.report import phrases
from defectguard.report.layouts.check import check_title, finding_label
from defectguard.report.notes import unjudged_notes

MOST_FINDINGS = 10
MOST_LISTED = 5


@dataclass(frozen=True)
class Finding:
    place: str
    function: str
    level: str
    problem: str
    evidence: str
    next_step: str


@dataclass(frozen=True)
class Passage:
    place: str
    function: str | None
    why: str


@dataclass(frozen=True)
class Function:
    place: str
    function: str
    level: Level
    evidence: str


@dataclass(frozen=True)
class File:
    path: str
    level: Level
    evidence: str


@dataclass(frozen=True)
class ChangeAnswer:
    summary: str
    findings: list[Finding]
    read_first: list[Passage]
    tests_to_run: list[str]
    usually_changed_too: list[str]
    notices: list[str]


@dataclass(frozen=True)
class BeforeEditingAnswer:
    file: File
    functions: list[Function]
    latest_fixes: list[str]
    usually_changes_with: list[str]
    notices: list[str]


@dataclass(frozen=True)
class RiskiestAnswer:
    summary: str
    files: list[File]
    functions: list[Function]
    notices: list[str]


def change(result: CheckResult, root: Path) -> ChangeAnswer:
    findings = [
        Finding(
            place=f"{each.path}:{each.line}",
            function=each.function,
            level=finding_label(each),
            problem=each.headline,
            evidence="; ".join(each.evidence),
            next_step=each.next_step,
        )
        for each in result.findings[:MOST_FINDINGS]
    ]
    notices = list(result.notices)
    if len(findings) < len(result.findings):
        notices.append(f"Only the {MOST_FINDINGS} riskiest findings are listed.")
    notices += [note.message for note in unjudged_notes(result)[:MOST_FINDINGS]]
    return ChangeAnswer(
        summary=f"{check_title(result)} of {root}.",
        findings=findings,
        read_first=list(map(_passage, result.read_first)),
        tests_to_run=[f"{each.path} ({each.reason})" for each in result.tests[:MOST_LISTED]],
        usually_changed_too=[f"{each.path} ({each.reason})" for each in result.partners[:MOST_LISTED]],
        notices=notices,
    )


def before_editing(result: Explanation) -> BeforeEditingAnswer:
    file, story = result.file, result.story
    functions = [story.function] if story else [each for each in file.functions if each.level != "low"]
    fixes: Sequence[FixCommit] = story.fixes if story else result.fixes
    companions = [each.path for each in result.changes_with[:MOST_LISTED]]
    return BeforeEditingAnswer(
        file=_file(file),
        functions=[_function(file.path, each) for each in functions[:MOST_LISTED]],
        latest_fixes=[f"{fix.commit[:7]} {fix.date} {fix.subject}" for fix in fixes[:MOST_LISTED]],
        usually_changes_with=[*story.tests, *companions] if story else companions,
        notices=result.notices,
    )


def riskiest(result: ScanResult, functions: Sequence[RankedFunction]) -> RiskiestAnswer:
    return RiskiestAnswer(
        summary=" ".join(phrases.scan_summary(result)),
        files=list(map(_file, result.files)),
        functions=[_function(*each) for each in functions],
        notices=result.notices,
    )


def _passage(entry: FunctionToRead) -> Passage:
    place = f"{entry.path}:{entry.hot_lines[0][0]}-{entry.hot_lines[-1][1]}"
    return Passage(place, entry.function, "; ".join(entry.reasons))


def _file(file: FileRisk) -> File:
    return File(file.path, file.level, "; ".join(file.reasons))


def _function(path: str, function: FunctionRisk) -> Function:
    place = f"{path}:{function.start_line}-{function.end_line}"
    return Function(place, function.name, function.level, phrases.function_facts(function))
