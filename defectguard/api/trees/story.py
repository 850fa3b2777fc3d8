"""A function's story: its fixes, its tests and its complexity over time."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import asdict

from defectguard.api.results import FileRisk, Story, TestedFix
from defectguard.api.trees.entries import entries
from defectguard.api.trees.fix_commits import fix_commit
from defectguard.api.trees.function_tests import tests_by_change
from defectguard.api.trees.function_versions import past_versions
from defectguard.api.trees.next_steps import function_step
from defectguard.api.trees.scored_tree import ScoredTree
from defectguard.risk.regions.scores import RegionScores

_HOT_REGIONS = 3


def stories(
    scored: ScoredTree, regions: RegionScores, files: Sequence[FileRisk], wanted: Sequence[int]
) -> list[Story]:
    """`regions` are those of `files`, and `wanted` are the positions of functions in them."""
    layout, facts = regions.layout, scored.facts
    order = regions.order()
    owners = layout.region_function[order]
    hot = np.concatenate([order[owners == index][:_HOT_REGIONS] for index in wanted])
    by_place = {
        (each.path, each.function, each.start_line, each.end_line): each
        for each in (entries(scored, regions, hot) if len(hot) else ())
    }
    told = []
    for index in wanted:
        file, found = int(layout.function_file[index]), layout.functions[index]
        place = (found.name, found.start_line, found.end_line)
        function = next(
            each for each in files[file].functions if (each.name, each.start_line, each.end_line) == place
        )
        # A callback on one line has no lines of its own.
        entry = by_place.get((files[file].path, *place))
        first_in_file = int(np.searchsorted(layout.function_file, file))
        told.append(
            Story(
                function=function,
                hot_lines=entry.hot_lines if entry else [(function.start_line, function.end_line)],
                fixes=_fixes(scored, regions, index),
                tests=entry.tests if entry else [],
                complexity=past_versions(facts, int(layout.files[file]), index - first_in_file),
                next_step=entry.next_step if entry else function_step(function, [], facts.history_used).words,
            )
        )
    return told


def _fixes(scored: ScoredTree, regions: RegionScores, index: int) -> list[TestedFix]:
    tally, history = regions.function_tally, scored.facts.history
    if not (tally and history):
        return []
    positions = tally.events.commit[tally.is_fix & (tally.events.subject == index)].tolist()
    tests = tests_by_change(scored.facts, positions)
    return [TestedFix(**asdict(fix_commit(history, each)), tests=tests.get(each, [])) for each in positions]
