"""Finding the lines that a change removed in one place and added in another."""

from collections.abc import Iterator, Sequence

from defectguard.repo.changes.hunks import Lines
from defectguard.repo.changes.patches import Move

_MOVE_LINES, _MOVE_BYTES, _MOVE_CANDIDATES = 3, 40, 8


def find_moves(hunks: Sequence[tuple[int, Lines]]) -> Iterator[Move]:
    """Each hunk comes with the position of its edit."""
    removed = [text for _, hunk in hunks for text in hunk.removed]
    added = [text for _, hunk in hunks for text in hunk.added]
    runs = list(_matching_runs(removed, added))
    if not runs:
        return
    origins = [(index, hunk.old_start + step) for index, hunk in hunks for step in range(len(hunk.removed))]
    places = [(index, hunk.new_start + step) for index, hunk in hunks for step in range(len(hunk.added))]
    for old, new, length in runs:
        # A run may span hunks, since git pairs stray braces and blank lines inside a moved block.
        first = 0
        for step in range(1, length + 1):
            if step == length or not (_follows(origins, old + step) and _follows(places, new + step)):
                yield Move(*origins[old + first], *places[new + first], step - first)
                first = step


def _follows(places: list[tuple[int, int]], index: int) -> bool:
    edit, line = places[index]
    return places[index - 1] == (edit, line - 1)


def _matching_runs(removed: list[bytes], added: list[bytes]) -> Iterator[tuple[int, int, int]]:
    shared = {text for text in set(removed).intersection(added) if len(text) > 3}
    if not shared:
        return
    candidates: dict[bytes, list[int]] = {text: [] for text in shared}
    for old, text in enumerate(removed):
        if text in shared and len(candidates[text]) < _MOVE_CANDIDATES:
            candidates[text].append(old)
    unclaimed: list[bytes | None] = list(removed)
    resume = 0
    for new, text in enumerate(added):
        if new < resume or text not in shared:
            continue
        length, old = max((_run_length(unclaimed, old, added, new), old) for old in candidates[text])
        if length >= _MOVE_LINES and sum(map(len, added[new : new + length])) >= _MOVE_BYTES:
            yield old, new, length
            unclaimed[old : old + length] = [None] * length
            resume = new + length


def _run_length(removed: list[bytes | None], old: int, added: list[bytes], new: int) -> int:
    length, most = 0, min(len(removed) - old, len(added) - new)
    while length < most and removed[old + length] == added[new + length]:
        length += 1
    return length
