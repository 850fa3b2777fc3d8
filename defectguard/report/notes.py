"""A check or a scan as notes on single lines, which is what code hosts display."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass

from defectguard.api.change_results import CheckResult
from defectguard.api.results import FileRisk, Level, ScanResult
from defectguard.report.escaping import printable
from defectguard.report.phrases import function_facts, score
from defectguard.risk.changes.kinds import KINDS, Rule

CHANGE_RULES = {name: kind.rule for name, kind in KINDS.items()}
FILE_RULE = Rule(
    "risky-file",
    "Risky file",
    "The file is among those in the repository that are likeliest to need a bug fix.",
    "Run `defectguard explain FILE` for the evidence and a next step.",
)
UNJUDGED_RULE = Rule(
    "file-not-judged",
    "File not judged",
    "The change touches a product file that could not be judged.",
    "Review the file without defectguard's help, or leave it out with `exclude` in the settings.",
)


@dataclass(frozen=True)
class Note:
    rule: Rule
    path: str
    line: int
    level: Level  # advice is always low
    risk: float
    message: str  # printable
    fingerprint: str  # unique in a report, and the same after lines move or figures change


def notes_of(result: CheckResult | ScanResult) -> list[Note]:
    """Riskiest first. A scan has one for each file above low risk."""
    seen: Counter[tuple[str, ...]] = Counter()

    def fingerprint(*subject: str) -> str:
        seen[subject] += 1  # overloads and anonymous functions share a name
        return _digest(*subject, seen[subject])

    if isinstance(result, ScanResult):
        risky = (file for file in result.files if file.level != "low")
        return [_file_note(file, fingerprint(FILE_RULE.id, file.path)) for file in risky]
    # Namesakes are numbered in the file's order, which outlasts their order of risk.
    prints = {
        id(finding): fingerprint(CHANGE_RULES[finding.kind].id, finding.path, finding.function)
        for finding in sorted(result.findings, key=lambda finding: finding.line)
    }
    return [
        Note(
            rule=CHANGE_RULES[finding.kind],
            path=finding.path,
            line=finding.line,
            level="low" if finding.advice_only else finding.level,
            risk=finding.edit_risk,
            message=printable(finding.message),
            fingerprint=prints[id(finding)],
        )
        for finding in result.findings
    ]


def unjudged_notes(result: CheckResult | ScanResult) -> list[Note]:
    if isinstance(result, ScanResult):
        return []
    return [
        Note(
            rule=UNJUDGED_RULE,
            path=each.path,
            line=1,
            level="low",
            risk=0.0,
            message=printable(f"Not judged: {each.path} ({each.reason})."),
            fingerprint=_digest(UNJUDGED_RULE.id, each.path),
        )
        for each in result.unjudged
    ]


def _digest(*subject: str | int) -> str:
    return hashlib.sha256(json.dumps(subject).encode()).hexdigest()[:32]


def _file_note(file: FileRisk, fingerprint: str) -> Note:
    reasons = f": {'; '.join(file.reasons)}" if file.reasons else ""
    message = f"This file is at {file.level} risk of bugs ({score(file.risk)}){reasons}."
    line = 1
    if file.functions:
        worst = file.functions[0]
        line = worst.start_line
        message += f" Start with {worst.name}, its riskiest function ({function_facts(worst)})."
    return Note(FILE_RULE, file.path, line, file.level, file.risk, printable(message), fingerprint)
