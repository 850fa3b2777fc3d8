"""Would defectguard have been right? Scores of the past, set against the fixes that followed."""

from __future__ import annotations

import math
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from defectguard.risk.wording import counted
from defectguard.study import measures
from defectguard.study.backtest.hindsight import Hindsight, look_back
from defectguard.study.backtest.results import (
    BacktestResult,
    Calibration,
    CalibrationBin,
    Estimate,
    MeasureName,
    Outcome,
    RankedFile,
    Ranking,
)
from defectguard.study.measures import Array, Measure

if TYPE_CHECKING:
    from defectguard.api.progress import Progress
    from defectguard.api.settings import Settings

OURS = "defectguard"
DRAWS = 1000
TOP = 10
YEAR = 365  # days that `fix_probability` speaks of
# With less, the bootstrap's intervals are too narrow to trust.
FEWEST_FILES = 10  # both of fixed files and of the others
FEWEST_COMMITS = 5


def backtest(
    path: Path, *, at: str | None = None, settings: Settings | None = None, progress: Progress | None = None
) -> BacktestResult:
    """Score `path` as it was at a date or revision (by default 12 months ago), and judge the scores."""
    return judge(look_back(path, at=at, settings=settings, progress=progress), progress)


def judge(past: Hindsight, progress: Progress | None = None) -> BacktestResult:
    later_fixes = np.bincount([fix.file for fix in past.fixes], minlength=len(past.paths))
    fixed = later_fixes > 0
    commits = len({fix.commit for fix in past.fixes})
    rankings = _compare(past, fixed, progress)
    obstacle = _why_too_few(fixed, commits)
    return BacktestResult(
        commit=past.commit,
        date=past.date,
        until=past.until,
        days=past.days,
        history=past.history,
        files=len(past.paths),
        lines=int(np.sum(past.lines)),
        fix_commits=commits,
        fixed_files=int(fixed.sum()),
        rankings=rankings,
        calibration=_calibrate(past, fixed),
        top_files=[
            RankedFile(past.paths[file], float(past.risk[file]), int(later_fixes[file]))
            for file in _order(past.risk, past.lines)[:TOP]
        ],
        outcome="too few fixes" if obstacle else _outcome(rankings[1].lead["auc"]),
        verdict=obstacle or _verdict(rankings),
        notices=past.notices + _calibration_notices(past),
    )


def _compare(past: Hindsight, fixed: Array, progress: Progress | None) -> list[Ranking]:
    scores = {OURS: past.risk, "size": past.lines, "churn": past.churn, "past fixes": past.past_fixes}
    readings = {
        name: _reading_list(past, values, past.regions if name == OURS else None)
        for name, values in scores.items()
    }
    prepared = {
        (name, kind): measure
        for name, values in scores.items()
        for kind, measure in _prepare(past, values, fixed, readings[name]).items()
    }
    figures = {key: measure(np.ones(len(fixed))) for key, measure in prepared.items()}
    # Every ranking meets the same draws, so the differences between rankings are paired.
    draws = {key: np.empty(DRAWS) for key, figure in figures.items() if not math.isnan(figure)}
    for draw, copies in enumerate(measures.resamples(len(fixed), DRAWS)):
        for key, values in draws.items():
            values[draw] = prepared[key](copies)
        if progress:
            progress("Resampling", draw + 1, DRAWS)

    rankings = {name: Ranking(name, {}, {}, _gain(readings[name]) if past.fixes else []) for name in scores}
    for (name, kind), values in draws.items():
        rankings[name].measures[kind] = Estimate(figures[name, kind], *measures.interval(values))
        if name != OURS:
            lead = figures[OURS, kind] - figures[name, kind]
            rankings[name].lead[kind] = Estimate(lead, *measures.interval(draws[OURS, kind] - values))
    return list(rankings.values())


def _reading_list(
    past: Hindsight, scores: Array, regions: list[measures.Span] | None
) -> measures.ReadingList:
    """A baseline has no regions: its reader takes whole files, in its order."""
    if regions is None:
        regions = [(file, 1, int(past.lines[file])) for file in _order(scores, past.lines).tolist()]
    return measures.ReadingList(regions, past.lines, ((fix.file, fix.lines) for fix in past.fixes))


def _gain(reading: measures.ReadingList) -> list[float]:
    return [reading.recall(percent / 100) for percent in range(101)]


def _prepare(
    past: Hindsight, scores: Array, fixed: Array, reading: measures.ReadingList
) -> dict[MeasureName, Measure]:
    return {
        "auc": measures.auc_measure(scores, fixed),
        "top10": measures.top_precision_measure(_order(scores, past.lines), fixed, TOP),
        "recall5": partial(reading.recall, 0.05),
        "recall20": partial(reading.recall, 0.20),
    }


def _order(scores: Array, lines: Array) -> Array:
    """Highest first. Ties go to the bigger file, since the order of paths would weaken a baseline."""
    return np.lexsort((-np.asarray(lines, dtype=float), -np.asarray(scores, dtype=float)))


def _calibrate(past: Hindsight, fixed: Array) -> Calibration | None:
    chances = past.fix_probability
    if chances is None or past.days < YEAR:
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


def _calibration_notices(past: Hindsight) -> list[str]:
    if past.days < YEAR:
        return [f"Only {past.days} of {YEAR} days followed the snapshot, so there is no calibration figure."]
    if past.fix_probability is None:
        return ["The scores of that day had no fix probabilities, so there is no calibration figure."]
    return []


def _why_too_few(fixed: Array, commits: int) -> str | None:
    hits, files = int(fixed.sum()), len(fixed)
    if min(hits, files - hits) >= FEWEST_FILES and commits >= FEWEST_COMMITS:
        return None
    lacking = "files" if files < 2 * FEWEST_FILES else "fixes"
    if lacking == "fixes" and files - hits < FEWEST_FILES:
        lacking = "files without a fix"
    return (
        f"Too few {lacking} to tell: {hits} of {files} files were fixed, by {counted(commits, 'commit')}. "
        f"A verdict needs {FEWEST_COMMITS} fix commits, "
        f"{FEWEST_FILES} files that were fixed and {FEWEST_FILES} that were not."
    )


def _outcome(lead: Estimate) -> Outcome:
    return "better" if lead.low > 0 else "worse" if lead.high < 0 else "unclear"


def _verdict(rankings: list[Ranking]) -> str:
    ours, size = rankings[:2]
    return (
        f"At ranking files (AUC), defectguard {_standing(rankings[1:], 'auc')}. "
        f"At choosing 20% of the lines to read, it {_standing(rankings[1:], 'recall20')}: "
        f"its list held {ours.measures['recall20'].value:.0%} of the fixes, "
        f"against {size.measures['recall20'].value:.0%} for the biggest files."
    )


def _standing(baselines: list[Ranking], kind: MeasureName) -> str:
    verbs = {"better": "beat", "worse": "lost to", "unclear": "showed no clear difference from"}
    clauses = []
    for outcome, verb in verbs.items():
        if names := [baseline.name for baseline in baselines if _outcome(baseline.lead[kind]) == outcome]:
            clauses.append(f"{verb} {_listed(names)}")
    return ", and ".join(clauses)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
