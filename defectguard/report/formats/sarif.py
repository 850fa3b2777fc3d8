"""A check or a scan as SARIF 2.1.0, within the rules of GitHub's code scanning."""

import json
from urllib.parse import quote

from defectguard import __version__
from defectguard.api.change_results import CheckResult
from defectguard.api.results import ScanResult
from defectguard.report.escaping import inert_json, sarif_message
from defectguard.report.notes import CHANGE_RULES, FILE_RULE, Note, notes_of, unjudged_notes
from defectguard.risk.changes.kinds import Rule

MOST_RESULTS = 5000  # all that GitHub keeps; it refuses a file with over 25,000


def render(result: CheckResult | ScanResult) -> str:
    rules = [FILE_RULE] if isinstance(result, ScanResult) else list(CHANGE_RULES.values())
    driver = {"name": "defectguard", "semanticVersion": __version__, "rules": list(map(_rule, rules))}
    results = [_result(note, rules.index(note.rule)) for note in notes_of(result)[:MOST_RESULTS]]
    run = {"tool": {"driver": driver}, "columnKind": "utf16CodeUnits", "results": results}
    if unjudged := unjudged_notes(result):  # no results, since each result becomes an alert to dismiss
        notifications = list(map(_notification, unjudged))
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notifications}]
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }
    return inert_json(json.dumps(log, indent=2)) + "\n"


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.help},
        "properties": {"tags": ["maintainability"]},
    }


def _result(note: Note, rule_index: int) -> dict[str, object]:
    # One line only: a pull request shows an alert only if all of its lines are in the diff.
    region = {"startLine": note.line, "startColumn": 1, "endLine": note.line, "endColumn": 2}
    return {
        "ruleId": note.rule.id,
        "ruleIndex": rule_index,
        # By default an `error` fails GitHub's code scanning check, which would be a second gate.
        "level": "warning" if note.level == "high" else "note",
        "message": {"text": sarif_message(note.message)},
        "locations": [{"physicalLocation": {"artifactLocation": _file(note), "region": region}}],
        # upload-sarif adds primaryLocationLineHash, and warns about any that it did not compute.
        "partialFingerprints": {"defectguard/v1": note.fingerprint},
        "properties": {"risk" if note.rule is FILE_RULE else "edit_risk": note.risk},
    }


def _notification(note: Note) -> dict[str, object]:
    return {
        "level": "warning",
        "message": {"text": sarif_message(note.message)},
        "locations": [{"physicalLocation": {"artifactLocation": _file(note)}}],
    }


def _file(note: Note) -> dict[str, str]:
    return {"uri": quote(note.path, errors="surrogateescape")}
