"""A sample of a function's earlier versions, for its complexity over time."""

from collections import Counter
from collections.abc import Sequence

from defectguard.api.results import PastVersion
from defectguard.api.trees.measured_tree import outline_of
from defectguard.api.trees.tree_facts import TreeFacts
from defectguard.metrics.languages import SUFFIXES
from defectguard.metrics.owners import NO_FUNCTION, line_owners
from defectguard.metrics.records import FunctionMetrics, Outline
from defectguard.repo.history.commits import PENDING, iso_date
from defectguard.repo.history.lines import Touch

MOST_VERSIONS = 7  # each has to be parsed


def past_versions(facts: TreeFacts, file: int, function: int) -> list[PastVersion]:
    """After a few of the function's changes, evenly spread from its first to its last."""
    history, repository, outline = facts.history, facts.project.repository, facts.measured.outline(file)
    if not (history and repository):
        return []
    owners = line_owners(outline)
    touched: dict[int, list[tuple[Touch, list[int]]]] = {}
    for touch in history.touches(facts.versions[file], owners):
        own = [at for at, line in enumerate(touch.lines) if line >= 0 and owners[line] == function]
        if own and history.change(touch.position).id != PENDING:
            touched.setdefault(touch.position, []).append((touch, [touch.hunk.new_start + at for at in own]))
    positions = _spread(sorted(touched, key=lambda position: (history.change(position).time, -position)))
    widest = [max(touched[position], key=lambda each: len(each[1])) for position in positions]
    with repository.objects(SUFFIXES) as objects:
        contents = objects.contents([touch.edit.blob for touch, _ in widest])
    versions = []
    for (touch, lines), content in zip(widest, contents, strict=True):
        old = (
            outline_of(touch.edit.path, touch.edit.blob, content, True, facts.project.store)
            if content
            else None
        )
        name = outline.functions[function].name
        if isinstance(old, Outline) and (then := _holder(old, lines, name)):
            change, counts = history.change(touch.position), then.counts
            versions.append(
                PastVersion(change.id, iso_date(change.time), then.name, counts.cyclomatic, counts.lines)
            )
    return versions


def _spread(positions: list[int]) -> list[int]:
    if len(positions) <= MOST_VERSIONS:
        return positions
    return [positions[step * (len(positions) - 1) // (MOST_VERSIONS - 1)] for step in range(MOST_VERSIONS)]


def _holder(outline: Outline, lines: Sequence[int], name: str) -> FunctionMetrics | None:
    """The function with most of these lines, and one of today's name before any other."""
    owners = line_owners(outline)
    held = Counter(owners[line] for line in lines if line < len(owners) and owners[line] != NO_FUNCTION)
    holders = [outline.functions[index] for index, _ in held.most_common()]
    return min(holders, key=lambda each: each.name != name, default=None)
