"""Would defectguard have been right? Scores of the past, set against the fixes that followed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from defectguard.study import measures
from defectguard.study.backtest.hindsight import Hindsight, look_back
from defectguard.study.backtest.results import (
    BacktestResult,
    Calibration,
    CalibrationBin,
    Estimate,
    MeasureName,
    RankedFile,
    Ranking,
)
from defectguard.study.backtest.verdict import too_little_evidence, verdict
from defectguard.study.measures import Array, Measure

if TYPE_CHECKING:
    from defectguard.api.progress import Progress
    from defectguard.api.project import PathLike
    from defectguard.api.settings import Settings

OURS = "defectguard"
DRAWS = 1000
TOP = 10
YEAR = 365  # days that `fix_probability` speaks of


def backtest(
    paths: PathLike | Sequence[PathLike] = ".",
    *,
    at: str | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> BacktestResult:
    """Score `paths` as they were at a date or revision (by default 12 months ago), and judge the scores."""
    return judge(look_back(paths, at=at, settings=settings, progress=progress), progress)


def judge(hindsight: Hindsight, progress: Progress | None = None) -> BacktestResult:
    later_fixes = np.bincount([fix.file for fix in hindsight.fixes], minlength=len(hindsight.paths))
    fixed = later_fixes > 0
    commits = len({fix.commit for fix in hindsight.fixes})
    obstacle = too_little_evidence(int(fixed.sum()), len(fixed), commits)
    result = BacktestResult(
        commit=hindsight.commit,
        date=hindsight.date,
        until=hindsight.until,
        days=hindsight.days,
        history=hindsight.history,
        files=len(hindsight.paths),
        lines=int(np.sum(hindsight.lines)),
        fix_commits=commits,
        fixed_files=int(fixed.sum()),
        rankings=[Ranking(name, {}, {}) for name in _scores(hindsight)],
        calibration=None,
        top_files=[],
        outcome="too few fixes",
        verdict=obstacle or "",
        notices=hindsight.notices,
    )
    if obstacle:
        return result
    rankings = _compare(hindsight, fixed, progress)
    return replace(
        result,
        rankings=rankings,
        calibration=_calibrate(hindsight, fixed),
        top_files=[
            RankedFile(hindsight.paths[file], float(hindsight.risk[file]), int(later_fixes[file]))
            for file in _order(hindsight.risk, hindsight.lines)[:TOP]
        ],
        outcome=rankings[1].lead["auc"].outcome,
        verdict=verdict(rankings),
        notices=hindsight.notices + _calibration_notices(hindsight),
    )


def _scores(hindsight: Hindsight) -> dict[str, Array]:
    return {
        OURS: hindsight.risk,
        "size": hindsight.lines,
        "churn": hindsight.churn,
        "past fixes": hindsight.past_fixes,
    }


def _compare(hindsight: Hindsight, fixed: Array, progress: Progress | None) -> list[Ranking]:
    scores = _scores(hindsight)
    readings = {
        name: _reading_list(hindsight, values, hindsight.regions if name == OURS else None)
        for name, values in scores.items()
    }
    prepared = {
        (name, kind): measure
        for name, values in scores.items()
        for kind, measure in _prepare(hindsight, values, fixed, readings[name]).items()
    }
    figures = {key: measure(np.ones(len(fixed))) for key, measure in prepared.items()}
    # Every ranking meets the same draws, so the differences between rankings are paired.
    draws = {key: np.empty(DRAWS) for key, figure in figures.items() if not math.isnan(figure)}
    for draw, copies in enumerate(measures.resamples(len(fixed), DRAWS)):
        for key, values in draws.items():
            values[draw] = prepared[key](copies)
        if progress:
            progress("Resampling", draw + 1, DRAWS)

    rankings = {name: Ranking(name, {}, {}, _gain(readings[name])) for name in scores}
    for (name, kind), values in draws.items():
        rankings[name].measures[kind] = Estimate(figures[name, kind], *measures.interval(values))
        if name != OURS:
            lead = figures[OURS, kind] - figures[name, kind]
            rankings[name].lead[kind] = Estimate(lead, *measures.interval(draws[OURS, kind] - values))
    return list(rankings.values())


def _reading_list(
    hindsight: Hindsight, scores: Array, regions: list[measures.Span] | None
) -> measures.ReadingList:
    """A baseline has no regions: its reader takes whole files, in its order."""
    if regions is None:
        regions = [(file, 1, int(hindsight.lines[file])) for file in _order(scores, hindsight.lines).tolist()]
    return measures.ReadingList(regions, hindsight.lines, ((fix.file, fix.lines) for fix in hindsight.fixes))


def _gain(reading: measures.ReadingList) -> list[float]:
    return [reading.recall(percent / 100) for percent in range(101)]


def _prepare(
    hindsight: Hindsight, scores: Array, fixed: Array, reading: measures.ReadingList
) -> dict[MeasureName, Measure]:
    return {
        "auc": measures.auc_measure(scores, fixed),
        "top10": measures.top_precision_measure(_order(scores, hindsight.lines), fixed, TOP),
        "recall5": partial(reading.recall, 0.05),
        "recall20": partial(reading.recall, 0.20),
    }


def _order(scores: Array, lines: Array) -> Array:
    """Highest first. Ties go to the bigger file, since the order of paths would weaken a baseline."""
    return np.lexsort((-np.asarray(lines, dtype=float), -np.asarray(scores, dtype=float)))


def _calibrate(hindsight: Hindsight, fixed: Array) -> Calibration | None:
    chances = hindsight.fix_probability
    if chances is None or hindsight.days < YEAR:
        return None
    drawn = (
        np.repeat(np.arange(len(fixed)), copies.astype(int))
        for copies in measures.resamples(len(fixed), DRAWS)
    )
    errors = [measures.expected_calibration_error(chances[files], fixed[files]) for files in drawn]
    return Calibration(
        Estimate(measures.expected_calibration_error(chances, fixed), *measures.interval(errors)),
        [CalibrationBin(*found) for found in measures.reliability_bins(chances, fixed)],
    )


def _calibration_notices(hindsight: Hindsight) -> list[str]:
    if hindsight.days < YEAR:
        return [
            f"Only {hindsight.days} of {YEAR} days followed the snapshot, so there is no calibration figure."
        ]
    if hindsight.fix_probability is None:
        return ["The scores of that day had no fix probabilities, so there is no calibration figure."]
    return []
