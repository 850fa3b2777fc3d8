"""Passages to read, gathered into one entry of work for each function."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from defectguard.api.results import Entry
from defectguard.api.trees.fix_commits import fix_commit
from defectguard.api.trees.function_tests import tests_by_change, usual_tests
from defectguard.api.trees.next_steps import last_fix_of
from defectguard.api.trees.scored_tree import ScoredTree
from defectguard.risk.activity import Tally
from defectguard.risk.activity_wording import ActivityWording
from defectguard.risk.changes.likely_tests import TestedChange
from defectguard.risk.events import Events, Integers
from defectguard.risk.next_step import step_for
from defectguard.risk.regions.scores import RegionScores
from defectguard.risk.runs import spans

_CHANGES_FOR_TESTS = 20  # the latest


def entries(scored: ScoredTree, scores: RegionScores, hot: Integers, top: int | None = None) -> list[Entry]:
    """Of the regions `hot`, most expected fixes first. A file's code outside functions is one entry."""
    layout, history = scores.layout, scored.facts.history
    groups = _groups(scores, hot)[:top]
    tally = _tally(scores, groups)
    changes, fixes = _positions(tally, len(groups))
    tests = tests_by_change(scored.facts, (each for own in changes for each in own))
    tested = (
        {each: TestedChange(tests[each], history.change(each).breadth) for each in tests} if history else {}
    )
    activity = ActivityWording(tally) if tally else None
    file_reasons = cache(scored.reasons.reasons)
    shares, branches = scores.fix_shares, layout.region_sums(layout.decisions)
    region_file, region_function = layout.region_file, layout.region_function
    offsets = layout.first_lines[region_file]
    bounds = np.column_stack([layout.starts - offsets + 1, layout.ends - offsets]).tolist()
    found = []
    for number, regions in enumerate(groups):
        file, index = int(layout.files[region_file[regions[0]]]), region_function[regions[0]]
        path = scored.facts.measured.paths[file]
        function = layout.functions[index] if index >= 0 else None
        hot_lines = spans(line for each in regions for line in range(bounds[each][0], bounds[each][1] + 1))
        last_fix = fix_commit(history, fixes[number][0]) if history and fixes[number] else None
        changed = activity.changes(number) if activity else None
        cyclomatic, cognitive = (
            (function.counts.cyclomatic, function.counts.cognitive) if function else (0, 0)
        )
        branchiest = max(regions, key=branches.__getitem__)
        start = tuple(bounds[branchiest]) if branches[branchiest] > 1 else None
        step = step_for(cyclomatic, cognitive, last_fix_of(last_fix, scored.facts.history_used), start)
        found.append(
            Entry(
                path=path,
                function=function.name if function else None,
                start_line=function.start_line if function else hot_lines[0][0],
                end_line=function.end_line if function else hot_lines[-1][1],
                cyclomatic=function.counts.cyclomatic if function else None,
                hot_lines=hot_lines,
                fix_share=float(shares[regions].sum()),
                reasons=[changed] if changed else [f"file: {file_reasons(file)[0]}"],
                fixes=len(fixes[number]),
                last_fix=last_fix,
                tests=usual_tests(path, (tested[each] for each in changes[number] if each in tested)),
                action=step.action,
                next_step=step.words,
            )
        )
    return found


def _groups(scores: RegionScores, hot: Integers) -> list[list[int]]:
    """Each entry's regions, in line order. Entries with nothing but boilerplate come last."""
    hot = np.sort(hot)
    _, group = np.unique(scores.layout.region_scope[hot], return_inverse=True)
    logic = np.bincount(group, scores.expected[hot] * ~scores.boilerplate[hot])
    expected = np.bincount(group, scores.expected[hot])
    groups: list[list[int]] = [[] for _ in expected]
    for number, region in zip(group.tolist(), hot.tolist(), strict=True):
        groups[number].append(region)
    return [groups[number] for number in np.lexsort((-expected, -logic))]


def _tally(scores: RegionScores, groups: Sequence[Sequence[int]]) -> Tally | None:
    """The changes to each entry's whole function or, outside functions, to its lines."""
    by_region, by_function = scores.tally, scores.function_tally
    if not (by_region and by_function):
        return None
    of_region, of_function = np.full(by_region.size, -1), np.full(by_function.size, -1)
    region_function = scores.layout.region_function
    for number, regions in enumerate(groups):
        if (function := region_function[regions[0]]) >= 0:
            of_function[function] = number
        else:
            of_region[regions] = number
    parts = vars(by_region.events.grouped(of_region)), vars(by_function.events.grouped(of_function))
    events = Events(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
    return Tally(by_region.history, events, len(groups))


def _positions(tally: Tally | None, size: int) -> tuple[list[list[int]], list[list[int]]]:
    """Each entry's latest changes, and all its fixes, newest first."""
    changes: list[list[int]] = [[] for _ in range(size)]
    fixes: list[list[int]] = [[] for _ in range(size)]
    if tally:
        rows = np.column_stack([tally.events.subject, tally.events.commit, tally.is_fix]).tolist()
        for number, position, is_fix in rows:
            if len(changes[number]) < _CHANGES_FOR_TESTS:
                changes[number].append(position)
            if is_fix:
                fixes[number].append(position)
    return changes, fixes
