"""Recognising an edit that brings back what its file held before, as a revert does."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.text import decode

_MOST_COPIES = 2  # a line that is commoner in its file, such as `if err != nil {`, tells nothing
_RESTORED_SHARE = 2 / 3  # of the telling lines


def with_restored(
    edits: Sequence[FunctionEdit], earlier_versions: Iterable[tuple[str, bytes]]
) -> list[FunctionEdit]:
    """The same edits, each with the number of branches that it brought back."""
    texts = {edit.new.path: edit.new.text for edit in edits}
    now = {path: Counter(map(str.strip, text.lines)) for path, text in texts.items()}
    restored = [0] * len(edits)
    for path, content in earlier_versions:
        # Without its NULs, UTF-16 that has no byte-order mark can be compared too.
        then = Counter(map(str.strip, decode(content).replace("\0", "").splitlines()))
        for index, edit in enumerate(edits):
            if path in paths_of(edit):
                restored[index] = max(restored[index], _restored_branches(edit, now[edit.new.path], then))
    return [replace(edit, restored=branches) for edit, branches in zip(edits, restored, strict=True)]


def paths_of(edit: FunctionEdit) -> set[str]:
    return {edit.new.path, edit.old.path} if edit.old else {edit.new.path}


def _restored_branches(edit: FunctionEdit, now: Counter[str], then: Counter[str]) -> int:
    """The written branches that the earlier version had, if it had most of what was written."""
    text = edit.new.text
    written = [(text.lines[line].strip(), text.outline.line_decisions[line]) for line in edit.written]
    telling = [line for line, _ in written if now[line] <= _MOST_COPIES]
    # A line that the file holds more often than it did was copied, and not brought back.
    back = sum(then[line] >= now[line] for line in telling)
    if not back or back < _RESTORED_SHARE * len(telling):
        return 0
    return sum(
        decisions * max(copies - max(now[line] - then[line], 0), 0)
        for (line, decisions), copies in Counter(written).items()
    )
