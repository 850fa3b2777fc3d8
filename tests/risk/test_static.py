import random
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from scipy.stats import spearmanr

from defectguard.datasets.features import FEATURES, feature_matrix
from defectguard.datasets.model_files import bundled_folder
from defectguard.datasets.static_model import load_static_model
from defectguard.datasets.tables import Table
from defectguard.errors import DefectGuardError
from defectguard.metrics.measure import measure
from defectguard.metrics.values import file_metric_values
from defectguard.risk.files import static
from defectguard.risk.files.static import METHODS, static_scores

MODEL = load_static_model(bundled_folder())
methods = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(autouse=True)
def _few_draws(monkeypatch):
    monkeypatch.setattr(static, "DRAWS_PER_CLASS", 150)


@cache
def module(functions, branches):
    steps = "    if a > {1}:\n        b += step_{0}_{1}(a)\n"
    text = "".join(
        f"def task_{i}(a, b):\n{''.join(steps.format(i, j) for j in range(branches))}    return b\n\n"
        for i in range(functions)
    )
    return measure("module.py", text.encode()).file


def repository(size, seed=0):
    rng = random.Random(seed)
    return [module(rng.choice([1, 2, 4, 8, 16, 32]), rng.choice([0, 1, 2, 4, 12])) for _ in range(size)]


def test_features_are_the_reported_metrics_and_their_ratios():
    found = dict(zip(FEATURES, feature_matrix([module(3, 2)])[0], strict=True))
    reported = file_metric_values(module(3, 2))
    shared = found.keys() & reported.keys()
    assert len(shared) == len(FEATURES) - 5
    assert {name: found[name] for name in shared} == pytest.approx({n: reported[n] for n in shared}, abs=1e-3)
    assert (found["mean_cyclomatic"], found["mean_function_code_lines"]) == (3, 6)


@pytest.mark.parametrize("source", ["all", "aeeem", "RELINK", "softlab"])
def test_every_source_scores_on_one_scale(source):
    files = repository(3000)
    result = static_scores(files, MODEL, source=source)
    assert result.sources == (["aeeem", "relink", "softlab"] if source == "all" else [source.lower()])
    assert (result.scores.mean(), result.scores.std()) == pytest.approx((0, 1), abs=0.05)
    assert np.array_equal(sum(result.contributions.values()), result.scores)
    assert spearmanr(result.scores, [file.counts.lines for file in files]).statistic > 0.85


@methods
def test_order_changes_nothing_and_identical_files_tie(method):
    files = repository(80)
    scores = static_scores(files, MODEL, method).scores
    order = np.random.default_rng(0).permutation(len(files))
    assert np.array_equal(static_scores([files[i] for i in order], MODEL, method).scores, scores[order])
    assert len(set(zip(files, scores, strict=True))) == len(set(files))


@pytest.mark.parametrize("method", ["ccpdp", "dsl"])
def test_other_methods_hand_out_corals_scores_in_their_own_order(method):
    files = [module(functions, branches) for functions in range(1, 13) for branches in range(10)]
    coral, result = static_scores(files, MODEL).scores, static_scores(files, MODEL, method)
    assert list(result.contributions) == [method]
    assert (result.scores.mean(), result.scores.std()) == pytest.approx((coral.mean(), coral.std()), abs=0.01)
    assert 0.5 < spearmanr(coral, result.scores).statistic < 0.9999


@methods
def test_a_small_project_is_judged_against_typical_files(method):
    tidy, monster = [module(2, 1), module(3, 2), module(6, 2)], module(40, 25)
    assert static_scores(tidy, MODEL, method).scores.max() < 0
    assert static_scores([monster], MODEL, method).scores[0] > 1.5
    small, large = static_scores([tidy[0], monster], MODEL, method).scores
    assert small < 0 < 1.5 < large


def test_identical_files_are_unremarkable_and_no_files_are_fine():
    assert np.abs(static_scores([module(3, 2)] * 500, MODEL).scores).max() < 0.3
    assert static_scores([], MODEL).scores.shape == (0,)


def test_the_weights_follow_the_repositorys_correlations():
    """Both repositories have the same sizes, but in one the largest files have the simplest functions."""
    shares = []
    for branches in ([1, 4, 12], [12, 4, 1]):
        files = [module(count, each) for count, each in zip([2, 8, 32], branches, strict=True)] * 100
        parts = static_scores(files, MODEL).contributions
        shares.append(parts["functions"].std() / parts["max_cyclomatic"].std())
    assert shares[0] != pytest.approx(shares[1], rel=0.05)


@methods
@pytest.mark.parametrize("direction", [1, -1])
def test_a_users_table_decides_the_direction(method, direction):
    sizes = np.geomspace(3, 900, 60)
    values = np.column_stack([sizes, np.ones(60)])
    table = Table("ours", {"code_lines": "loc", "nesting": "nesting"}, values, (sizes > 90)[::direction], [])
    result = static_scores([module(1, 1), module(8, 2), module(32, 12)] * 10, MODEL, method, table)
    assert result.sources == ["ours"]
    assert direction * (result.scores[2] - result.scores[0]) > 1


@pytest.mark.parametrize(
    ("option", "message"), [({"method": "tca"}, "coral, ccpdp, dsl"), ({"source": "x"}, "aeeem, relink")]
)
def test_an_unknown_choice_lists_the_known_ones(option, message):
    with pytest.raises(DefectGuardError, match=message):
        static_scores([], MODEL, **option)


def test_coral_and_dsl_need_no_extra():
    program = """
import sys
sys.modules.update(dict.fromkeys(["arff", "pandas", "scipy", "sklearn"]))
from defectguard.datasets.model_files import bundled_folder
from defectguard.datasets.static_model import load_static_model
from defectguard.metrics.measure import measure
from defectguard.risk.files.static import static_scores
for method in "coral", "dsl":
    files = [measure("a.py", b"x = 1").file]
    print(static_scores(files, load_static_model(bundled_folder()), method, "aeeem").scores[0] < 0)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "True"], done.stderr
