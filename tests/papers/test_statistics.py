import numpy as np
import pytest
from scipy.stats import friedmanchisquare
from sklearn.metrics import f1_score, roc_auc_score

from defectguard.papers.measures import measure
from defectguard.papers.reports.comparison_figures import cliques
from defectguard.papers.results import Record
from defectguard.papers.statistics import compare, critical_difference


def test_measures_of_a_worked_example():
    defective = np.arange(10) < 4
    scores = np.array([3, 2, 1, 0, 2, 1, 0, -1, -2, -3.0])  # finds 3 of 4, with 2 false alarms in 6
    found = measure(scores, defective)
    assert found.auc == pytest.approx(roc_auc_score(defective, scores))
    assert found.f1 == pytest.approx(f1_score(defective, scores > 0))
    assert found.balance == pytest.approx(1 - 5 / 12 / 2**0.5)
    assert found.g_measure == pytest.approx(12 / 17)


@pytest.mark.parametrize(("scores", "balance"), [([-1, -1], 1 - 0.5**0.5), ([-1, 1], 0)])
def test_finding_nothing_scores_zero(scores, balance):
    found = measure(np.array(scores), np.array([True, False]))
    assert (found.f1, found.g_measure, found.balance) == pytest.approx((0, 0, balance))


def test_critical_differences_are_the_papers():
    assert [round(critical_difference(7, pairs), 2) for pairs in (20, 6)] == [2.01, 3.68]


@pytest.mark.parametrize("seed", range(5))
def test_friedman_agrees_with_scipy_where_values_tie(seed):
    values = np.random.default_rng(seed).integers(0, 4, (12, 4)) / 4
    found = compare(None, "auc", "abcd", values)
    assert (found.friedman, found.p_value) == pytest.approx(tuple(friedmanchisquare(*values.T)))


def test_records_ranks_and_differences():
    values = np.array([[0.1 + 0.2, 0.3, 0.1]] * 4 + [[0.9, 0.8, 0.1]] * 5 + [[0.7, 0.8, 0.1]])
    found = compare(None, "auc", "abc", values)
    assert found.records == {"b": Record(5, 4, 1), "c": Record(10, 0, 0)}
    assert found.ranks == pytest.approx({"a": 1.3, "b": 1.7, "c": 3})
    assert found.differences == [("a", "c"), ("b", "c")]


def test_methods_that_always_tie_do_not_differ():
    found = compare(None, "auc", "ab", np.ones((5, 2)))
    assert (found.friedman, found.p_value, found.differences) == (0, 1, [])


def test_a_bar_joins_each_longest_run_of_near_ranks():
    assert cliques([1, 1.5, 2, 2.8, 5], critical=1) == [(1, 2), (2, 2.8)]
