"""A check with the ways to its code: links and, if asked for, the changed lines that it points to."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from defectguard.api.browsable.permalinks import Permalinks, commit_permalinks
from defectguard.api.change_results import CheckResult, Finding
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.changes import pending
from defectguard.repo.changes.patches import Hunk
from defectguard.repo.git.repository import Repository, find_repository
from defectguard.text import split_lines

_CONTEXT = 2  # lines
_LINES_OF_A_FINDING = 5
_MOST_REMOVED = 12  # lines, at one place


class DiffLine(NamedTuple):
    kind: Literal["kept", "added", "removed", "gap"]
    number: int | None  # in the new version
    text: str


Excerpt = list[DiffLine]


class BrowsableCheck(Struct, frozen=True):
    check: CheckResult
    links: Permalinks | None
    # One for each entry, and empty unless the source was asked for:
    finding_excerpts: list[Excerpt]
    reading_excerpts: list[Excerpt]

    @property
    def notices(self) -> list[str]:
        return self.check.notices


def browsable_check(check: CheckResult, place: Path, *, staged: bool, with_source: bool) -> BrowsableCheck:
    """`place` and `staged` are those that `check` was made with."""
    repository = find_repository(place)
    assert repository
    diffs = _whole_diffs(repository, check, staged) if with_source else {}
    return BrowsableCheck(
        check,
        _links(repository, check),
        [_excerpt(diffs.get(each.path, []), [_span(each)]) for each in check.findings],
        [_excerpt(diffs.get(each.path, []), each.hot_lines) for each in check.read_first],
    )


def _links(repository: Repository, check: CheckResult) -> Permalinks | None:
    """Of uncommitted work, only the files that it left alone are on the host."""
    commit = check.head or check.base
    links = commit_permalinks(repository.root, commit) if commit else None
    if check.head or not links:
        return links
    tests = [each for each in check.tests if each.changed]
    parts = (check.findings, check.read_first, check.unjudged, tests)
    return replace(links, edited=sorted({each.path for part in parts for each in part}))


def _span(finding: Finding) -> tuple[int, int]:
    return finding.line, max(finding.line, min(finding.end_line, finding.line + _LINES_OF_A_FINDING - 1))


def _whole_diffs(repository: Repository, check: CheckResult, staged: bool) -> dict[str, list[DiffLine]]:
    """Of the files that the check points to, with all their lines."""
    wanted = {each.path for each in check.findings} | {each.path for each in check.read_first}
    if not wanted:
        return {}
    parents = [check.base] if check.base else []
    with repository.objects(SUFFIXES) as objects:
        if check.head:
            change = pending.committed_change(objects, parents, check.head)
        else:
            read = pending.staged_change if staged else pending.work_tree_change
            change = read(repository, objects, parents)
        [diff] = pending.diffs_of(change, repository, objects.source_suffixes)
    [contents] = change.sides
    return {
        edit.path: list(
            _merged(contents[edit.old_path].old or b"", contents[edit.path].new or b"", edit.hunks)
        )
        for edit in diff.patch().edits
        if edit.path in wanted
    }


def _merged(old_content: bytes, new_content: bytes, hunks: Sequence[Hunk]) -> Iterator[DiffLine]:
    old, new, done = split_lines(old_content), split_lines(new_content), 0

    def of_new(kind: Literal["kept", "added"], start: int, end: int) -> Iterator[DiffLine]:
        return (DiffLine(kind, number, text) for number, text in enumerate(new[start:end], start + 1))

    for hunk in hunks:
        yield from of_new("kept", done, hunk.new_start)
        removed = old[hunk.old_start : hunk.old_start + hunk.old_count]
        yield from (DiffLine("removed", None, text) for text in removed[:_MOST_REMOVED])
        if len(removed) > _MOST_REMOVED:
            yield DiffLine("gap", None, f"and {len(removed) - _MOST_REMOVED:,} more removed")
        done = hunk.new_start + hunk.new_count
        yield from of_new("added", hunk.new_start, done)
    yield from of_new("kept", done, len(new))


def _excerpt(diff: Sequence[DiffLine], spans: Sequence[tuple[int, int]]) -> Excerpt:
    """Removed lines go with the line that follows them."""
    near, number = [], 0
    for line in diff:
        number = line.number or number
        at = line.number or number + 1
        near.append(any(first - _CONTEXT <= at <= last + _CONTEXT for first, last in spans))
    excerpt: Excerpt = []
    for is_near, run in groupby(zip(near, diff, strict=True), key=lambda pair: pair[0]):
        if is_near:
            if excerpt:
                excerpt.append(DiffLine("gap", None, ""))
            excerpt += [line for _, line in run]
    return excerpt
