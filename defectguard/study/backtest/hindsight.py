"""The scores of a past day, beside the fixes that followed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.results import HistoryUsed
from defectguard.api.settings import Settings
from defectguard.api.trees.scored_tree import ScoredTree, TreeScorer
from defectguard.repo.history.commits import DAY, iso_date
from defectguard.risk.activity import Array
from defectguard.risk.regions.passages import passages
from defectguard.study.labels import LaterFix
from defectguard.study.measures import Span
from defectguard.study.snapshots import MainLine, Snapshot


@dataclass(frozen=True)
class Hindsight:
    """The arrays, `regions` and `fixes` number the files as `paths` does."""

    commit: str
    date: str
    until: str
    days: int
    history: HistoryUsed
    notices: list[str]
    paths: list[str]
    lines: Array
    risk: Array
    churn: Array
    past_fixes: Array
    fix_probability: Array | None
    regions: list[Span]  # in reading order
    fixes: list[LaterFix]


def look_back(
    paths: PathLike | Sequence[PathLike],
    *,
    at: str | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Hindsight:
    project = open_project(paths, settings)
    scorer, main_line = TreeScorer(project.settings), MainLine(project)
    snapshot = main_line.snapshot(main_line.period_at(at), progress)
    return hindsight(snapshot, scorer.score(project, snapshot.facts))


def hindsight(snapshot: Snapshot, scored: ScoredTree) -> Hindsight:
    period, asked, scores = snapshot.period, scored.asked, scored.scores
    regions = scored.regions(asked)
    layout, tally = regions.layout, scores.evidence.tally
    read = passages(regions, sum(layout.lengths))
    position = {file: index for index, file in enumerate(asked)}
    nothing = np.zeros(len(scores.risk))
    return Hindsight(
        commit=period.start,
        date=iso_date(period.start_time),
        until=iso_date(period.end_time),
        days=(period.end_time - period.start_time) // DAY,
        history=scored.history_used,
        notices=scored.notices,
        paths=[snapshot.facts.measured.paths[file] for file in asked],
        lines=np.array(layout.lengths, float),
        risk=scores.risk[asked],
        churn=(tally.total(tally.events.churn) if tally else nothing)[asked],
        past_fixes=(tally.total(tally.is_fix) if tally else nothing)[asked],
        fix_probability=None if scores.fix_probability is None else scores.fix_probability[asked],
        regions=list(zip(read.file.tolist(), read.start_line.tolist(), read.end_line.tolist(), strict=True)),
        fixes=[fix._replace(file=position[fix.file]) for fix in snapshot.fixes if fix.file in position],
    )
