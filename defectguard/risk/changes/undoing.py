"""Whether a change takes an earlier fix back out of a file, or rewrites part of it. Lines count from 0."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from defectguard.repo.changes.patches import Hunk
from defectguard.risk.changes.added_lines import BRANCHING, JOINING, Tokens, is_name, is_string
from defectguard.risk.changes.edit_text import EditText, pairs

NEAR = 3  # lines; two diffs of the same edit may draw its hunk this far apart
_UNDONE_SHARE = 0.5  # of the fix's lines in the file, counting only hunks that are undone whole
_MOVED_SHARE = 0.6  # of what was new in the fix, found again in one place
_TELLING_NAME = 8  # letters; in another file, a shorter name is likely another thing
_ALIKE_SHARE = 1 / 3
_GLUE = frozenset(
    {*"(){}[]:.=", "->", "::", "=>", "as", "self", "this", "await", "return", "const", "let", "var"}
)
_OPERATORS = BRANCHING | JOINING | {*"+-*/%!<>", "not", "==", "!=", "===", "!==", "<=", ">=", "??"}


class Undoing(NamedTuple):
    removed: list[int]  # of the old version: what the fix added
    restored: list[int]  # of the new version: what the fix removed
    hunk: Hunk  # the change's first that has a part in it
    whole: bool

    @property
    def size(self) -> int:
        return len(self.removed) + len(self.restored)

    @property
    def line(self) -> int:
        """Where to point in the new version."""
        return self.restored[0] if self.restored else self.hunk.new_start


def surroundings(hunk: Hunk) -> range:
    return range(hunk.old_start - NEAR, hunk.old_start + hunk.old_count + NEAR)


def undoing(fix: EditText, at: Set[int], change: EditText, others: Sequence[EditText]) -> Undoing | None:
    """`at` are the fix's lines before the change, and `others` the change's edits of other files."""
    near = [hunk for hunk in change.edit.hunks if not at.isdisjoint(surroundings(hunk))]
    if not (fix.gained or fix.lost):
        return _undone_order(fix, change, near)
    taken, back = _undone_lines(fix, change)
    size, undone = fix.gained.total() + fix.lost.total(), taken.total() + back.total()
    if undone < _UNDONE_SHARE * size:
        return None
    if not back and (fix.gained - taken) & (change.lost - taken):
        return None  # the rest of it is rewritten, as when a helper gives way to another
    hunks = [
        hunk
        for hunk in near
        if taken.keys() & change.removed[hunk].values() or back.keys() & change.added[hunk].values()
    ]
    if not hunks or _is_rewritten(fix, change, hunks, back.total()):
        return None
    if not back and any(_takes_its_block(fix, change, hunk) for hunk in hunks):
        return None
    if _loses_its_subject(fix, change, others) or _lives_on(fix, taken, back, [change, *others]):
        return None
    return Undoing(
        removed=[line for hunk in hunks for line, said in change.removed[hunk].items() if said in taken],
        restored=[line for hunk in hunks for line, said in change.added[hunk].items() if said in back],
        hunk=hunks[0],
        whole=undone == size,
    )


def rewritten_lines(fix: EditText, wrote: Set[int], change: EditText) -> list[int]:
    """Of the lines that the fix `wrote`, those in which the change alters what the fix brought."""
    altered, lines = fix.pairs_gained & change.pairs_lost, []
    for hunk, removed in change.removed.items():
        found = [
            line
            for line, said in removed.items()
            if line in wrote and said in change.lost and altered & pairs([said])
            if not any(_only_adapted(said, now, change) for now in change.added[hunk].values())
        ]
        if found and _alters_the_cure(fix, change, hunk):
            lines += found
    return lines


def brings_back(revert: EditText, change: EditText) -> bool:
    """The change writes much of what the revert took out."""
    gone = revert.pairs_lost.keys()
    return bool(gone) and len(gone & change.pairs_gained.keys()) >= _ALIKE_SHARE * len(gone)


def _alters_the_cure(fix: EditText, change: EditText, hunk: Hunk) -> bool:
    """It drops an operator or a value that the fix brought, or works a new one into its lines."""
    cure = (_tokens(fix.gained.elements()) - _tokens(fix.lost.elements())).keys()
    was, now = _tokens(change.removed[hunk].values()), _tokens(change.added[hunk].values())
    dropped = {token for token in cure & (was - now).keys() if not _is_reworded(token, now, change)}
    if not all(map(is_name, dropped)) or (dropped and not now):
        return True
    return len(change.removed[hunk]) <= NEAR and any(map(_is_logic, now - was))


def alters_logic(change: EditText) -> bool:
    """More than names and types: it has more lines than it had, or other operators or numbers."""
    was, now = _tokens(change.lost.elements()), _tokens(change.gained.elements())
    return change.gained.total() > change.lost.total() or any(map(_is_logic, (now - was) + (was - now)))


def _is_logic(token: str) -> bool:
    return token in _OPERATORS or token[0].isdigit()


def _is_reworded(token: str, now: Iterable[str], change: EditText) -> bool:
    """A string that keeps all its words, but for names that left the file."""
    if not is_string(token):
        return False
    left = change.old.tokens - change.new.tokens
    words = set(re.findall(r"\w+", token)) - left
    return bool(words) and any(words <= set(re.findall(r"\w+", new)) for new in filter(is_string, now))


def _tokens(lines: Iterable[Tokens]) -> Counter[str]:
    return Counter(token for said in lines for token in said if token not in _GLUE)


def _only_adapted(was: Tokens, now: Tokens, change: EditText) -> bool:
    """The line follows a rename, or gains an argument or a type, and all that it did is still there."""
    if len(was) == len(now):
        swapped = [old for old, new in zip(was, now, strict=True) if old != new]
        return all(is_name(old) and old not in change.new.tokens for old in swapped)
    rest = iter(now)
    is_kept = all(token in rest for token in was)
    return is_kept and all(is_name(token) or token in _GLUE for token in Counter(now) - Counter(was))


def _undone_lines(fix: EditText, change: EditText) -> tuple[Counter[Tokens], Counter[Tokens]]:
    """What the change takes out and what it brings back, of the fix's hunks that it undoes whole."""
    taken: Counter[Tokens] = Counter()
    back: Counter[Tokens] = Counter()
    for hunk in fix.edit.hunks:
        gained = Counter(fix.added[hunk].values()) & (fix.gained - taken)
        lost = Counter(fix.removed[hunk].values()) & (fix.lost - back)
        if taken + gained <= change.lost and back + lost <= change.gained:
            taken, back = taken + gained, back + lost
    return taken, back


def _undone_order(fix: EditText, change: EditText, near: Sequence[Hunk]) -> Undoing | None:
    """For a fix that only reordered or indented lines."""
    if not (fix.removed and any(fix.removed.values()) and near):
        return None
    made, broke = fix.new.order - fix.old.order, fix.old.order - fix.new.order
    if made and made <= change.old.order - change.new.order and broke <= change.new.order - change.old.order:
        removed = [line for hunk in near for line in change.removed[hunk]]
        return Undoing(removed, [line for hunk in near for line in change.added[hunk]], near[0], whole=True)
    return None


def _is_rewritten(fix: EditText, change: EditText, hunks: Sequence[Hunk], restored: int) -> bool:
    """In the fix's place, the change strays from the code before the fix more than it returns to it."""
    before, now = fix.old.copies, change.new.copies
    gained, lost = change.gained - fix.lost, change.lost - fix.gained
    added = [said for hunk in hunks for said in change.added[hunk].values() if said in gained]
    removed = [said for hunk in hunks for said in change.removed[hunk].values() if said in lost]
    fresh = sum(now[said] > before[said] for said in added)
    older = sum(now[said] < before[said] for said in removed)
    return fresh + older > restored // 2


def _takes_its_block(fix: EditText, change: EditText, hunk: Hunk) -> bool:
    """More goes than the fix's lines, and the two ends that are left never stood together before it."""
    if all(said in fix.gained for said in change.removed[hunk].values()):
        return False
    return change.new.seam(hunk.new_start) not in fix.old.seams


def _loses_its_subject(fix: EditText, change: EditText, others: Sequence[EditText]) -> bool:
    """A name that the fix used, and that is older than it, leaves a file: its feature is removed."""
    used = {token for said in fix.gained for token in said if is_name(token)} & fix.old.tokens
    for edit in (change, *others):
        names = used if edit is change else {name for name in used if len(name) >= _TELLING_NAME}
        gone = names.intersection(token for said in edit.lost - fix.gained for token in said)
        if gone and gone - edit.new.tokens:
            return True
    return False


def _lives_on(
    fix: EditText, taken: Counter[Tokens], back: Counter[Tokens], edits: Sequence[EditText]
) -> bool:
    """Somewhere, the change writes the fix's logic again, or uses most of the names that the fix brought."""
    logic = (pairs(taken) - pairs(back)).keys()
    brought = {token for said in taken for token in said if is_name(token) or is_string(token)}
    brought -= fix.old.tokens
    for edit in edits:
        for hunk, added in edit.added.items():
            fresh = [said for said in added.values() if said in edit.gained and said not in fix.lost]
            replaced = edit.removed[hunk].values()
            if fresh and logic and len(logic & pairs(fresh).keys()) >= _MOVED_SHARE * len(logic):
                return True
            names = {token for said in fresh for token in said}.difference(*replaced)
            if brought and len(brought & names) >= _MOVED_SHARE * len(brought):
                return True
    return False
