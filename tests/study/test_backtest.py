import dataclasses

import msgspec
import numpy as np
import pytest

from defectguard.api.results import HistoryUsed
from defectguard.study.backtest.hindsight import Hindsight, LaterFix
from defectguard.study.backtest.judging import backtest, judge


def past(fixed=range(20), files=100, **changes):
    """Bigger files come later, and risk falls as size grows. Each of `fixed` gets a fix on line 3."""
    lines = np.arange(files) + 20
    hindsight = Hindsight(
        commit="a" * 40,
        date="2020-01-01",
        until="2020-12-31",
        days=365,
        history=HistoryUsed("complete", "history"),
        notices=[],
        paths=[f"{file}.py" for file in range(files)],
        lines=lines,
        risk=np.linspace(0.9, 0.1, files),
        churn=np.zeros(files),
        past_fixes=np.linspace(9, 1, files),
        fix_probability=np.full(files, 0.25),
        regions=[(file, 1, int(lines[file])) for file in range(files)],
        fixes=[LaterFix(commit=f"{file:040}", file=file, lines=(3,)) for file in fixed],
    )
    return dataclasses.replace(hindsight, **changes)


def test_a_perfect_ranking_beats_size_and_ties_with_its_twin():
    result = judge(past())
    ours, size, churn, twin = result.rankings
    assert [each.measures["auc"].value for each in result.rankings] == [1, 0, 0.5, 1]
    assert (ours.measures["top10"].value, ours.measures["recall20"].value) == (1, 1)
    assert (size.lead["auc"].low, churn.lead["auc"].low) == (1, 0.5)
    assert {msgspec.structs.astuple(lead) for lead in twin.lead.values()} == {(0, 0, 0)}
    assert result.outcome == "better"
    assert "beat size and churn, and showed no clear difference from past fixes." in result.verdict
    assert result.calibration.expected_error.value == pytest.approx(0.05)
    assert [(top.path, top.later_fixes) for top in result.top_files] == [(f"{n}.py", 1) for n in range(10)]


def test_a_loss_is_called_a_loss():
    result = judge(past(fixed=range(80, 100)))
    assert result.outcome == "worse"
    assert "lost to size" in result.verdict


def test_a_chance_lead_is_no_verdict_and_repeats_exactly():
    result = judge(past(fixed=range(0, 100, 5)))
    lead = result.rankings[1].lead["auc"]
    assert lead.low < 0 < lead.value < lead.high
    assert result.outcome == "unclear"
    assert judge(past(fixed=range(0, 100, 5))) == result


@pytest.mark.parametrize(
    ("hindsight", "opening"),
    [
        (past(fixed=[]), "Too few fixes to tell: 0 of 100"),
        (past(fixed=range(9)), "Too few fixes to tell: 9 of 100"),
        (past(fixes=[LaterFix(commit="b", file=n, lines=(1,)) for n in range(30)]), "Too few fixes"),
        (past(fixed=range(100)), "Too few files without a fix"),
        (past(fixed=[0], files=1), "Too few files to tell"),
    ],
)
def test_too_little_evidence_is_said_and_leaves_no_nan(hindsight, opening):
    result = judge(hindsight)
    assert result.outcome == "too few fixes"
    assert result.verdict.startswith(opening)
    assert b"null" not in msgspec.json.encode(result.rankings)


@pytest.mark.parametrize("changes", [{"days": 364}, {"fix_probability": None}])
def test_calibration_needs_probabilities_and_a_whole_year(changes):
    result = judge(past(**changes))
    assert result.calibration is None
    assert "no calibration figure" in result.notices[0]


def test_on_a_real_repository_history_finds_what_size_misses(busy_repo):
    result = backtest(busy_repo.path)
    ours, size, *_ = result.rankings
    assert (result.files, result.fixed_files, result.days) == (40, 6, 365)
    assert ours.measures["auc"].value > size.measures["auc"].value
    assert ours.measures["recall20"].value > size.measures["recall20"].value
