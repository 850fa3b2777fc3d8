"""One function's story: its fixes, its tests and its complexity over time."""

from msgspec.structs import asdict

from defectguard.api.entries import entries
from defectguard.api.fix_commits import fix_commit
from defectguard.api.function_past import past_versions, tests_by_change
from defectguard.api.results import FileRisk, Story, TestedFix
from defectguard.api.scored_tree import ScoredTree
from defectguard.api.steps import function_step
from defectguard.risk.regions.scores import RegionScores

_HOT_REGIONS = 3


def story(scored: ScoredTree, regions: RegionScores, file: FileRisk, index: int) -> Story:
    """`regions` are those of the file alone, and `index` is the function's position in them."""
    layout, facts = regions.layout, scored.facts
    wanted = layout.functions[index]
    function = next(
        each
        for each in file.functions
        if (each.name, each.start_line, each.end_line) == (wanted.name, wanted.start_line, wanted.end_line)
    )
    order = regions.order()
    hot = order[layout.region_function[order] == index][:_HOT_REGIONS]
    # A callback on one line has no lines of its own.
    entry = entries(scored, regions, hot)[0] if len(hot) else None
    fixes = _fixes(scored, regions, index)
    return Story(
        function=function,
        hot_lines=entry.hot_lines if entry else [(function.start_line, function.end_line)],
        fixes=fixes,
        tests=entry.tests if entry else [],
        complexity=past_versions(facts, int(layout.files[0]), index),
        next_step=entry.next_step if entry else function_step(function, [], facts.history_used).words,
    )


def _fixes(scored: ScoredTree, regions: RegionScores, index: int) -> list[TestedFix]:
    tally, history = regions.function_tally, scored.facts.history
    if not (tally and history):
        return []
    positions = tally.events.commit[tally.is_fix & (tally.events.subject == index)].tolist()
    tests = tests_by_change(scored.facts, positions)
    return [TestedFix(**asdict(fix_commit(history, each)), tests=tests.get(each, [])) for each in positions]
