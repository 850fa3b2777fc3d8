"""Scores as the records that results hold."""

from collections.abc import Sequence

import numpy as np

from defectguard.api.results import Activity, FileRisk, FunctionRisk
from defectguard.api.trees.scored_tree import ScoredTree
from defectguard.metrics.values import file_metric_values, metric_values
from defectguard.risk.activity import Tally
from defectguard.risk.levels import function_level
from defectguard.risk.regions.scores import RegionScores, function_risks

_DECIMALS = 3


def file_risks(scored: ScoredTree, files: Sequence[int], regions: RegionScores | None) -> list[FileRisk]:
    """`regions` are those of `files`, in the same order. Without them, no functions are listed."""
    measured, scores = scored.facts.measured, scored.scores
    risks = scores.risk.tolist()
    functions = _functions(scored, regions) if regions else [[] for _ in files]
    return [
        FileRisk(
            path=measured.paths[file],
            language=measured.files[file].language,
            risk=risks[file],
            level=scores.bounds.level(risks[file]),
            fix_probability=None if scores.fix_probability is None else risks[file],
            metrics=file_metric_values(measured.files[file]),
            history=activity,
            reasons=scored.reasons.reasons(file),
            functions=own,
        )
        for file, activity, own in zip(
            files, _activities(scores.evidence.tally, files), functions, strict=True
        )
    ]


def _functions(scored: ScoredTree, regions: RegionScores) -> list[list[FunctionRisk]]:
    layout, scores = regions.layout, scored.scores
    of_file = scores.risk[layout.files[layout.function_file]]
    risks = function_risks(of_file, regions.function_shares(), scores.heads.function_exponent)
    tally = regions.function_tally
    order = np.argsort(-risks, kind="stable").tolist()
    listed: list[list[FunctionRisk]] = [[] for _ in layout.files]
    file_levels = list(map(scores.bounds.level, scores.risk[layout.files].tolist()))
    rows = zip(
        map(layout.functions.__getitem__, order),
        layout.function_file[order].tolist(),
        risks[order].tolist(),
        _activities(tally, order),
        strict=True,
    )
    for function, file, risk, activity in rows:
        listed[file].append(
            FunctionRisk(
                name=function.name,
                start_line=function.start_line,
                end_line=function.end_line,
                cyclomatic=function.counts.cyclomatic,
                risk=risk,
                level=function_level(risk, file_levels[file]),
                metrics=metric_values(function.counts),
                history=activity,
            )
        )
    return listed


def _activities(tally: Tally | None, subjects: Sequence[int]) -> Sequence[Activity | None]:
    if tally is None:
        return [None] * len(subjects)
    chosen, ids = np.array(subjects, int), tally.history.ids
    counts = (tally.total(), tally.total(tally.events.churn), tally.total(tally.is_fix), tally.authors())
    weighted = (
        tally.weighted(),
        tally.weighted_churn(),
        tally.weighted(tally.is_fix),
        tally.weighted_authors(),
    )
    columns = [
        *(column[chosen].astype(int).tolist() for column in counts),
        *(column[chosen].round(_DECIMALS).tolist() for column in weighted),
        [ids[last] if last >= 0 else None for last in tally.latest(tally.is_fix)[chosen].tolist()],
    ]
    return list(map(Activity, *columns))
