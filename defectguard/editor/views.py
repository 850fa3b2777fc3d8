"""Results as an editor shows them."""

from lsprotocol import types
from pygls.workspace import PositionCodec

from defectguard.api.change_results import Finding
from defectguard.api.results import FunctionRisk
from defectguard.editor.buffers import Buffer
from defectguard.editor.silencing import WORDS, Insertion
from defectguard.report import phrases
from defectguard.report.escaping import printable
from defectguard.report.layouts.check import finding_label
from defectguard.report.notes import CHANGE_RULES
from defectguard.risk.wording import times

NAME = "defectguard"


def line_range(buffer: Buffer, line: int, codec: PositionCodec) -> types.Range:
    """A line without the white space around it, in the units that the editor counts."""
    end = codec.client_num_units(buffer.lines[line].rstrip())
    start = min(len(buffer.indentation(line)), end)
    return types.Range(types.Position(line, start), types.Position(line, end))


def diagnostic(finding: Finding, buffer: Buffer, codec: PositionCodec) -> types.Diagnostic:
    severity = types.DiagnosticSeverity
    return types.Diagnostic(
        range=line_range(buffer, finding.line - 1, codec),
        message=printable(f"{finding_label(finding)}: {finding.message}"),
        severity=severity.Information if finding.advice_only else severity.Warning,
        code=CHANGE_RULES[finding.kind].id,
        source=NAME,
    )


def ignore_action(uri: str, finding: Finding, shown: types.Diagnostic, edit: Insertion) -> types.CodeAction:
    start = types.Position(edit.line, 0)
    return types.CodeAction(
        title=printable(f"Add `{WORDS}` to {finding.function}"),
        kind=types.CodeActionKind.QuickFix,
        diagnostics=[shown],
        edit=types.WorkspaceEdit(changes={uri: [types.TextEdit(types.Range(start, start), edit.text)]}),
    )


def lens(function: FunctionRisk, where: types.Range) -> types.CodeLens:
    """A command without a name is a mere label."""
    return types.CodeLens(where, types.Command(standing(function), ""))


def standing(function: FunctionRisk) -> str:
    return f"{function.level} risk{chance(function)}: {evidence(function)}"


def chance(function: FunctionRisk) -> str:
    """Without history, a risk only ranks."""
    return f" ({phrases.chance(function.risk)} chance of a fix)" if function.history else ""


def evidence(function: FunctionRisk) -> str:
    facts = [f"complexity {function.cyclomatic}"]
    if (activity := function.history) and activity.changes:
        facts.append(f"changed {times(activity.changes)}")
        if activity.fixes and activity.last_fix:
            when = "last in" if activity.fixes > 1 else "in"
            facts.append(f"fixed {times(activity.fixes)}, {when} {activity.last_fix[:7]}")
    return "; ".join(facts)
