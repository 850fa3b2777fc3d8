"""The kinds of finding: when each applies, what it tells the reader, and whether it can block."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from defectguard.risk.changes import finding_wording, findings
from defectguard.risk.changes.finding_wording import Wording
from defectguard.risk.levels import Level


@dataclass(frozen=True)
class Rule:
    """How a kind is described to code hosts and editors, in SARIF's word."""

    id: str  # hosts track alerts by it, so it never changes
    title: str
    description: str
    help: str


@dataclass(frozen=True)
class Kind:
    rule: Rule
    advice_only: bool = False  # never trips the gate


@dataclass(frozen=True, kw_only=True)
class EditKind(Kind):
    """A kind that is told from one edited function."""

    level: Callable[[findings.Case], Level | None]  # None where the kind does not apply
    wording: Callable[[finding_wording.Context], Wording]
    is_worth_saying: Callable[[findings.Case], bool] = lambda _: True  # otherwise only a gate tells of it


_SILENCE = "To silence a function, put a `defectguard: ignore` comment in it."

FindingKind = Literal["undoes-fix", "added", "worsened", "fix-prone"]
UNDOING_LEVEL: Level = "medium"
KINDS: dict[FindingKind, Kind] = {
    "undoes-fix": Kind(
        Rule(
            "fix-undone",
            "Earlier fix undone",
            "The change removes what a bug fix added, or restores what it removed.",
            f"Keep the fix, or say in the commit message that you revert it. {_SILENCE}",
        ),
    ),
    "added": EditKind(
        Rule(
            "risky-function-added",
            "Risky function added",
            "The change adds a function that is likelier than most to need a bug fix.",
            f"Split the function, or cover its branches with tests. {_SILENCE}",
        ),
        level=findings.added_level,
        wording=finding_wording.added,
        is_worth_saying=findings.is_worth_advice,
    ),
    "worsened": EditKind(
        Rule(
            "risky-function-worsened",
            "Risky function made worse",
            "The change makes a risky function more complex.",
            f"Move the new logic into a function of its own, and test it. {_SILENCE}",
        ),
        level=findings.worsened_level,
        wording=finding_wording.worsened,
        is_worth_saying=findings.is_worth_advice,
    ),
    "fix-prone": EditKind(
        Rule(
            "fix-prone-function-edited",
            "Fixed code edited",
            "The change rewrites what a bug fix wrote, or a function with a revert. This is advice only.",
            f"Check that the earlier bug stays fixed. {_SILENCE}",
        ),
        level=findings.fix_prone_level,
        wording=finding_wording.fix_prone,
        advice_only=True,
    ),
}
# A function gets the first that applies.
EDIT_KINDS = {name: kind for name, kind in KINDS.items() if isinstance(kind, EditKind)}


class Verdict(NamedTuple):
    kind: FindingKind
    level: Level
    is_worth_saying: bool = True


def verdict_on(case: findings.Case) -> Verdict | None:
    for name, kind in EDIT_KINDS.items():
        if level := kind.level(case):
            return Verdict(name, level, kind.is_worth_saying(case))
    return None
