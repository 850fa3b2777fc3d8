"""The kinds of finding: when each applies, what it tells the reader, and whether it can block."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from defectguard.repo.history.records import Record
from defectguard.risk.changes import finding_words as words
from defectguard.risk.changes import findings
from defectguard.risk.changes.finding_words import Wording
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.levels import Level
from defectguard.risk.rule import Rule


@dataclass(frozen=True)
class Kind:
    level: Callable[[findings.Case], Level | None]  # None where the kind does not apply
    wording: Callable[[words.Context], Wording]
    rule: Rule
    advice_only: bool = False  # never trips the gate


_SILENCE = "To silence a function, put a `defectguard: ignore` comment in it."

FindingKind = Literal["added", "worsened", "fix-prone"]
# A function gets the first kind that applies.
KINDS: dict[FindingKind, Kind] = {
    "added": Kind(
        findings.added_level,
        words.added,
        Rule(
            "risky-function-added",
            "Risky function added",
            "The change adds a function that is likelier than most to need a bug fix.",
            f"Split the function, or cover its branches with tests. {_SILENCE}",
        ),
    ),
    "worsened": Kind(
        findings.worsened_level,
        words.worsened,
        Rule(
            "risky-function-worsened",
            "Risky function made worse",
            "The change makes a risky function more complex.",
            f"Move the new logic into a function of its own, and test it. {_SILENCE}",
        ),
    ),
    "fix-prone": Kind(
        findings.fix_prone_level,
        words.fix_prone,
        Rule(
            "fix-prone-function-edited",
            "Often-fixed function edited",
            "The change edits the logic of a function with a record of bug fixes. This is advice only.",
            f"Read the earlier fixes, and check that tests still cover their cases. {_SILENCE}",
        ),
        advice_only=True,
    ),
}


class Verdict(NamedTuple):
    kind: FindingKind
    level: Level


def verdict_on(edit: FunctionEdit, record: Record, fixes_needed: int) -> Verdict | None:
    case = findings.Case(edit, record, fixes_needed)
    for name, kind in KINDS.items():
        if level := kind.level(case):
            return Verdict(name, level)
    return None
