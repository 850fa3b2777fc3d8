import random
from collections import Counter

import pytest

from defectguard import scan
from defectguard.report import phrases
from defectguard.risk.levels import FILE_BOUNDS, LEVELS, file_bounds


@pytest.mark.parametrize("seed", range(50))
def test_levels_keep_to_their_shares_and_agree_with_the_figures_shown(seed):
    rng = random.Random(seed)
    risks = [round(rng.random() ** rng.choice([0.2, 1, 9]), rng.choice([2, 9])) for _ in range(10 + 7 * seed)]
    bounds = file_bounds(risks)
    levels = Counter(map(bounds.level, risks))
    assert levels["high"] <= len(risks) / 10
    assert levels["high"] + levels["medium"] <= len(risks) / 4
    assert bounds.high >= max(bounds.medium, 0.5) and bounds.medium >= 0.2
    assert all(bounds.level(float(phrases.score(risk))) == bounds.level(risk) for risk in risks)


def test_bounds_rise_no_more_than_they_must():
    assert file_bounds([0.9, 0.3, *[0.1] * 18]) == FILE_BOUNDS
    risks = [step / 100 for step in range(100)]
    assert Counter(map(file_bounds(risks).level, risks)) == {"high": 10, "medium": 15, "low": 75}


def test_a_tiny_project_can_have_one_risky_file():
    assert [file_bounds(risks).level(0.9) for risks in ([0.9], [0.9, 0.8], [0.9, 0.9])] == [
        "high",
        "high",
        "low",
    ]


def test_a_scan_caps_levels_over_the_whole_repository(make_project, tmp_path):
    project = make_project(tmp_path / "project", seed=0)
    result = scan(project.path)
    assert sum(file.risk >= 0.2 for file in result.files) > 15
    assert 0 < result.totals.high <= 6 and result.totals.low >= 45
    for file in result.files:
        assert all(LEVELS.index(each.level) <= LEVELS.index(file.level) for each in file.functions)
        assert file.level == result.level_bounds.level(file.risk)
    assert scan(project.path / "pkg1").level_bounds == result.level_bounds
