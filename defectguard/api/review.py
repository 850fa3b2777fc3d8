"""With this many lines to read, which ones?"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from defectguard.api.inputs.budget import DEFAULT_BUDGET, Budget
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.results import Region, ReviewResult
from defectguard.api.settings import Settings, check_top
from defectguard.api.trees.covered_results import covered_review
from defectguard.api.trees.entries import entries
from defectguard.api.trees.scored_tree import ScoredTree, score_tree
from defectguard.risk.activity_wording import ActivityWording
from defectguard.risk.regions.layout import LONGEST_REGION
from defectguard.risk.regions.passages import Passages, passages
from defectguard.risk.regions.scores import RegionScores
from defectguard.risk.regions.signals import Passage, passage_reasons


def review(
    paths: PathLike | Sequence[PathLike] = ".",
    *,
    budget: int | str = DEFAULT_BUDGET,
    top: int | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> ReviewResult:
    """The regions under `paths` with the most expected fixes per line, and an entry for each function.

    `budget` is lines, or like "20%". `top` shortens the entries only.
    """
    check_top(top)
    parsed = Budget.parse(budget)
    scored = score_tree(open_project(paths, settings), progress)
    return review_result(scored, scored.regions(scored.asked), parsed, top)


def review_result(
    scored: ScoredTree, scores: RegionScores, budget: Budget, top: int | None = None
) -> ReviewResult:
    total_lines = sum(scores.layout.lengths)
    budget_lines = budget.of(total_lines)
    read = passages(scores, budget_lines)
    regions, hot = _regions(scored, scores, read), np.flatnonzero(read.of_region >= 0)
    too_small = f"Nothing fits a budget of {budget_lines}: a region can have {LONGEST_REGION} lines."
    result = ReviewResult(
        history=scored.history_used,
        total_lines=total_lines,
        budget_lines=budget_lines,
        lines=sum(region.end_line - region.start_line + 1 for region in regions),
        expected_fix_share=min(sum(region.fix_share for region in regions), 1.0),
        regions=regions,
        notices=scored.notices if regions else [*scored.notices, too_small],
        entries=entries(scored, scores, hot, top),
        total_entries=len(np.unique(scores.layout.region_scope[hot])),
    )
    return covered_review(result, scored.project)


def _regions(scored: ScoredTree, scores: RegionScores, read: Passages) -> list[Region]:
    layout, paths = scores.layout, scored.facts.measured.paths
    activity = ActivityWording(scores.tally.grouped(read.of_region, len(read.file))) if scores.tally else None
    file_reasons = cache(scored.reasons.reasons)
    rows = zip(
        layout.files[read.file].tolist(),
        read.start_line.tolist(),
        read.end_line.tolist(),
        read.function.tolist(),
        np.bincount(read.of_region + 1, scores.fix_shares)[1:].tolist(),
        np.bincount(read.of_region + 1, layout.region_sums(layout.decisions))[1:].astype(int).tolist(),
        strict=True,
    )
    regions = []
    for passage, (file, start, end, number, share, branches) in enumerate(rows):
        function = layout.functions[number] if number >= 0 else None
        regions.append(
            Region(
                path=paths[file],
                start_line=start,
                end_line=end,
                function=function.name if function else None,
                whole_function=bool(function and start <= function.start_line and end >= function.end_line),
                fix_share=share,
                reasons=passage_reasons(Passage(passage, activity, branches), file_reasons(file)),
            )
        )
    return regions
