"""Whether a change undoes or rewrites an earlier fix on purpose, so that it needs no word."""

import re
from collections.abc import Sequence

from defectguard.api.changes.judged_functions import Judgement, UndoneIn
from defectguard.metrics.owners import NO_FUNCTION
from defectguard.repo.history.reverts import Intent
from defectguard.risk.changes.findings import EarlierFix

_STOPGAP = r"\b(?:TODO|FIXME|[Tt]emporar(?:y|ily) (?:work|fix|disabl|skip|remov))"


def is_announced(undone: UndoneIn, intent: Intent) -> bool:
    """A commit is titled as the removal of a name that goes from the file with the fix."""
    removed = " ".join(undone.before.lines[line] for line in undone.undoing.removed)
    left = " ".join(undone.function.text.lines)
    return any(name in removed and name not in left for name in intent.removed_names(undone.function.path))


def may_be_an_accident(places: Sequence[UndoneIn], judgement: Judgement, intent: Intent) -> bool:
    """Not if the fix was a stopgap or its test is rewritten, nor if just its declarations go."""
    trace, before = places[0].trace, places[0].before
    guard = judgement.guard(trace.position)
    said = " ".join([trace.fix.subject, *(before.lines[line] for line in trace.wrote)])
    if re.search(_STOPGAP, said) or (guard and guard.is_rewritten):
        return False
    # A stale copy takes a file's whole part of a fix. Taking less is the work of a hand.
    if not any(each.undoing.whole for each in places) and intent.is_considered(places[0].function.path):
        return False
    return len(places) >= trace.fix.breadth or not all(map(_is_a_declaration, places))


def _is_a_declaration(undone: UndoneIn) -> bool:
    """Outside functions, and with no call or branch."""
    sides = (undone.before, undone.undoing.removed), (undone.function.text, undone.undoing.restored)
    return undone.function.index == NO_FUNCTION and not any(
        "(" in text.lines[line] or any(text.outline.line_decisions[line : line + 1])
        for text, lines in sides
        for line in lines
    )


def is_no_news(earlier: EarlierFix, path: str, judgement: Judgement, intent: Intent) -> bool:
    """The author has the fix in view, changes the behaviour on purpose, or says the same in other words."""
    if intent.is_declared(earlier.fix, path) or intent.follows_up(earlier.fix, path):
        return True
    guard = judgement.guard(earlier.position)
    if earlier.lands_again or (guard and guard.is_removed):
        return False
    return intent.is_considered(path) or (not earlier.is_plain and intent.is_rework(path))
