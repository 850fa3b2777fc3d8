"""A check or a scan as a GitLab Code Quality report."""

import json

from defectguard.api.change_results import CheckResult
from defectguard.api.results import ScanResult
from defectguard.report.escaping import inert_json
from defectguard.report.notes import notes_of, unjudged_notes

_SEVERITIES = {"high": "major", "medium": "minor", "low": "info"}


def render(result: CheckResult | ScanResult) -> str:
    issues = [
        {
            "description": note.message,
            "check_name": f"defectguard/{note.rule.id}",
            "fingerprint": note.fingerprint,
            "severity": _SEVERITIES[note.level],
            "location": {"path": note.path, "lines": {"begin": note.line}},
        }
        for note in notes_of(result) + unjudged_notes(result)
    ]
    return inert_json(json.dumps(issues, indent=2)) + "\n"
