"""Whether a change takes an earlier fix back out of a file. Lines count from 0."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

from defectguard.repo.changes.patches import Hunk
from defectguard.risk.changes.added_lines import Tokens, is_name, is_string
from defectguard.risk.changes.edit_text import EditText, pairs

NEAR = 3  # lines; two diffs of the same edit may draw its hunk this far apart
_UNDONE_SHARE = 0.5  # of the fix's lines in the file, counting only hunks that are undone whole
_MOVED_SHARE = 0.6  # of what was new in the fix, found again in one place
_TELLING_NAME = 8  # letters; in another file, a shorter name is likely another thing
_SWEEP_FILES = 5
_TELLING_TEXT = 20  # characters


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


def is_swept_away(fix: EditText, breadth: int, others: Sequence[EditText]) -> bool:
    """A name that the fix brought leaves many more files than its `breadth`, as when a library changes."""
    brought = {token for said in fix.gained for token in said if is_name(token)} - fix.old.tokens
    telling = {name for name in brought if len(name) >= _TELLING_NAME}
    gone: Counter[str] = Counter()
    for edit in others if telling and len(others) >= _SWEEP_FILES else ():
        lost = telling.intersection(token for said in edit.lost for token in said)
        gone.update(name for name in lost if name not in edit.new.tokens)
    return max(gone.values(), default=0) + 1 - breadth >= _SWEEP_FILES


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
            if _holds_a_text_of(brought, names):
                return True
            if brought and len(brought & names) >= _MOVED_SHARE * len(brought):
                return True
    return False


def _holds_a_text_of(old: Set[str], new: Set[str]) -> bool:
    """A long string of the old tokens is among the new ones, perhaps joined to another."""
    strings = " ".join(filter(is_string, new))
    return any(is_string(each) and len(each) > _TELLING_TEXT and each[1:-1] in strings for each in old)
