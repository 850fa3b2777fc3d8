import dataclasses

import msgspec
import numpy as np
import pytest

from defectguard.api.results import HistoryUsed
from defectguard.report import phrases
from defectguard.report.document import Table
from defectguard.report.layouts import lay_out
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
    assert result.verdict.startswith("Yes: ")
    assert "It beat churn. Against past fixes, the gap is within noise." in result.verdict
    assert result.verdict.endswith("a real lead.")
    assert result.calibration.expected_error.value == pytest.approx(0.05)
    assert [(top.path, top.later_fixes) for top in result.top_files] == [(f"{n}.py", 1) for n in range(10)]


def test_a_loss_is_called_a_loss():
    result = judge(past(fixed=range(80, 100)))
    assert result.outcome == "worse"
    assert result.verdict.startswith("No: ")


def test_a_chance_lead_is_no_verdict_and_repeats_exactly():
    result = judge(past(fixed=range(0, 100, 5)))
    lead = result.rankings[1].lead["auc"]
    assert lead.low < 0 < lead.value < lead.high
    assert result.outcome == "unclear"
    assert result.verdict.startswith("Cannot tell: ")
    assert judge(past(fixed=range(0, 100, 5))) == result


@pytest.mark.parametrize(
    ("hindsight", "opening"),
    [
        (past(fixed=[]), "too few fixes. 0 fix commits touched 0 of 100"),
        (past(fixed=range(9)), "too few fixes. 9 fix commits touched 9 of 100"),
        (past(fixes=[LaterFix(commit="b", file=n, lines=(1,)) for n in range(30)]), "too few fixes"),
        (past(fixed=range(100)), "too few files without a fix"),
        (past(fixed=[0], files=1), "too few files."),
    ],
)
def test_too_little_evidence_is_said_and_gives_no_figures(hindsight, opening):
    result = judge(hindsight)
    assert result.outcome == "too few fixes"
    assert result.verdict.startswith(f"Cannot tell: {opening}")
    assert not any(each.measures or each.lead or each.gain for each in result.rankings)
    assert (result.calibration, result.top_files) == (None, [])
    assert not [block for block in lay_out(result) if isinstance(block, Table)]


@pytest.mark.parametrize("changes", [{"days": 364}, {"fix_probability": None}])
def test_calibration_needs_probabilities_and_a_whole_year(changes):
    result = judge(past(**changes))
    assert result.calibration is None
    assert "no calibration figure" in result.notices[0]


def test_on_a_real_repository_history_finds_what_size_misses(make_project, tmp_path):
    result = backtest(make_project(tmp_path / "project", seed=0).path)
    ours, size, *_ = result.rankings
    assert (result.files, result.days) == (60, 365)
    assert ours.measures["auc"].value > size.measures["auc"].value
    assert ours.measures["recall20"].value > size.measures["recall20"].value


@pytest.mark.parametrize(("chance", "direction"), [(0.6, "mostly too high"), (0.05, "mostly too low")])
def test_the_error_of_the_chances_has_a_direction(chance, direction):
    result = judge(past(fix_probability=np.full(100, chance)))
    assert phrases.calibration(result.calibration).endswith(direction)
