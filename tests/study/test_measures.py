import math
import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from defectguard.study import measures

YARDSTICK = Path(__file__).parents[3] / "shared/tools/yardstick"


def random_review(seed):
    """Overlapping regions, some past the end of their file, and fixes of one to three lines."""
    rng = np.random.default_rng(seed)
    lines = rng.integers(3, 80, 25)
    files = rng.integers(25, size=120).tolist()
    starts = [int(rng.integers(1, lines[file] + 1)) for file in files]
    regions = [(file, at, at + int(rng.integers(25))) for file, at in zip(files, starts, strict=True)]
    fixes = [
        (file, tuple((rng.permutation(lines[file])[: rng.integers(1, 4)] + 1).tolist()))
        for file in rng.integers(25, size=30).tolist()
    ]
    return regions, lines, fixes


@pytest.mark.parametrize("seed", range(10))
def test_auc_agrees_with_scikit_learn_with_ties_and_copies(seed):
    rng = np.random.default_rng(seed)
    scores, fixed, copies = rng.integers(8, size=60), rng.random(60) < 0.3, rng.integers(3, size=60)
    assert measures.auc(scores, fixed) == pytest.approx(roc_auc_score(fixed, scores))
    assert measures.auc_measure(scores, fixed)(copies) == pytest.approx(
        roc_auc_score(fixed.repeat(copies), scores.repeat(copies))
    )


def test_undefined_measures_are_nan():
    assert math.isnan(measures.auc([1, 2], [True, True]))
    assert math.isnan(measures.auc([1, 2], [False, False]))
    assert math.isnan(measures.ReadingList([(0, 1, 9)], [9], []).recall(0.5))
    assert all(map(math.isnan, measures.interval([math.nan])))


@pytest.mark.parametrize("seed", range(10))
def test_top_precision_counts_copies_as_files(seed):
    rng = np.random.default_rng(seed)
    fixed, copies, order = rng.random(30) < 0.5, rng.integers(4, size=30), rng.permutation(30)
    expected = fixed[order].repeat(copies[order])[:10].mean()
    assert measures.top_precision_measure(order, fixed)(copies) == pytest.approx(expected)


def test_top_precision_of_fewer_than_ten_files():
    assert measures.top_precision([3, 1, 2, 0], [True, False, False, False]) == 0.25
    assert measures.top_precision([3, 1, 2, 0], [True, True, False, True], top=2) == 0.5


def test_recall_by_hand():
    reading = measures.ReadingList(
        [(0, 1, 2), (0, 1, 12), (1, 1, 60)], [40, 60], [(0, (2, 30)), (0, (10,)), (1, (7,)), (1, (8,))]
    )
    assert reading.recall(0.05) == pytest.approx(0.5 / 4)  # two lines cost five
    assert reading.recall(0.10) == pytest.approx((0.5 + 0.5) / 4)  # half of the ten new lines
    assert reading.recall(1) == pytest.approx(3.5 / 4)  # line 30 is never listed
    assert reading.recall(0.5, np.array([0, 2])) == pytest.approx(0.5)


@pytest.mark.parametrize("seed", range(10))
def test_recall_agrees_with_reading_line_by_line(seed):
    regions, lines, fixes = random_review(seed)
    seen, spent, caught = set(), [0], [0.0]
    for file, start, end in regions:
        before = len(seen)
        seen |= {(file, line) for line in range(start, end + 1) if line <= lines[file]}
        spent.append(spent[-1] + max(len(seen) - before, 5))
        caught.append(np.mean([np.mean([(at, line) in seen for line in touched]) for at, touched in fixes]))
    reading = measures.ReadingList(regions, lines, fixes)
    for share in (0.05, 0.2, 1):
        assert reading.recall(share) == pytest.approx(np.interp(share * lines.sum(), spent, caught))


@pytest.mark.skipif(not YARDSTICK.exists(), reason="needs the reference measures in ../shared")
@pytest.mark.parametrize("seed", range(10))
def test_recall_agrees_with_the_reference(seed):
    reference = runpy.run_path(str(YARDSTICK))["recall"]
    regions, lines, fixes = random_review(seed)
    files = {
        file: {"lines": length, "fixes": [{"lines": touched} for at, touched in fixes if at == file]}
        for file, length in enumerate(lines.tolist())
    }
    reading = measures.ReadingList(regions, lines, fixes)
    for share in (0.05, 0.2, 1):
        assert reading.recall(share) == pytest.approx(reference(files, regions, share))


def test_calibration_by_hand():
    chances, fixed = [0.0, 0.05, 0.95, 1.0], [False, False, True, False]
    assert measures.reliability_bins(chances, fixed) == [(0, 0.1, 2, 0.025, 0), (0.9, 1, 2, 0.975, 0.5)]
    assert measures.expected_calibration_error(chances, fixed) == pytest.approx(0.25)


def test_true_chances_are_calibrated_and_halved_ones_are_not():
    rng = np.random.default_rng(0)
    chances = rng.random(20_000)
    fixed = rng.random(20_000) < chances
    assert measures.expected_calibration_error(chances, fixed) < 0.02
    assert measures.expected_calibration_error(chances / 2, fixed) == pytest.approx(0.25, abs=0.02)


def test_paired_interval_sees_a_small_lead_through_large_shared_noise():
    rng = np.random.default_rng(0)
    second = rng.normal(0, 100, 400)
    lead = rng.normal(1, 1, 400)
    low, high = measures.paired_interval(second + lead, second, draws=2000)
    assert (low + high) / 2 == pytest.approx(lead.mean(), abs=0.02)
    assert high - low == pytest.approx(2 * 1.96 * lead.std() / 20, rel=0.1)
    assert measures.paired_interval(second + lead, second, draws=2000) == (low, high)
