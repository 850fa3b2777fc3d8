"""Each rival's defining property, against the papers' n-by-n formulas where we use smaller ones."""

import csv
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from sklearn.linear_model import Lasso
from sklearn.metrics import roc_auc_score

from defectguard.datasets.tables import read_whole_table
from defectguard.papers.rivals.cksdl import Cksdl, sparse_codes
from defectguard.papers.rivals.ctkcca import RIDGE, Ctkcca, canonical_axes, weighted_scatters
from defectguard.papers.rivals.dmda_jfr import DmdaJfr
from defectguard.papers.rivals.jda import Bda, Jda
from defectguard.papers.rivals.kernels import kernel_factor
from defectguard.papers.rivals.manual import Manual
from defectguard.papers.rivals.spectral import Spectral
from defectguard.papers.rivals.tca import transfer_components
from defectguard.papers.rivals.tca_plus import Similarity, TcaPlus, choose_normalisation, similarity
from defectguard.papers.rivals.unadapted import Unadapted
from defectguard.transfer import neighbours
from defectguard.transfer.base import covariance, standardise, unit_rows
from defectguard.transfer.classifiers import Discriminant, nearest_neighbour, vote
from defectguard.transfer.coral import Coral
from defectguard.transfer.logistic import with_bias
from defectguard.transfer.subspace import cheapest_directions, contrasts, mmd_scatter

DATA = Path(__file__).parents[3] / "shared" / "data"
seeds = pytest.mark.parametrize("seed", range(3))


def dense_mmd(in_source, in_target):
    """Long et al.'s matrix, cell by cell."""
    s, t = np.append(in_source, np.zeros(len(in_target))), np.append(np.zeros(len(in_source)), in_target)
    across = np.outer(s, t) / (s.sum() * t.sum())
    return np.outer(s, s) / s.sum() ** 2 + np.outer(t, t) / t.sum() ** 2 - across - across.T


@seeds
def test_the_mmd_scatter_equals_its_dense_definition(seed, pair):
    source, labels, target, pseudo = pair(seed)
    X = np.vstack([source, target])
    M = 0.6 * dense_mmd(np.ones(300), np.ones(300))
    M += 0.7 * sum(dense_mmd(labels == c, pseudo == c) for c in (False, True))
    found = mmd_scatter(X, contrasts(labels, pseudo, marginal=0.6, conditional=0.7))
    np.testing.assert_allclose(found, X.T @ M @ X / np.linalg.norm(M), rtol=1e-6)


@seeds
def test_cheapest_directions_solve_the_eigenproblem_of_collinear_metrics(seed, pair):
    source, labels, target, pseudo = pair(seed)
    X = standardise(np.vstack([source, target]))
    X = np.column_stack([X, X[:, 0] + X[:, 1]])
    cost = mmd_scatter(X, contrasts(labels, pseudo, marginal=1, conditional=1)) + np.eye(6)
    P = cheapest_directions(cost, covariance(X), 3)
    variances = covariance(X @ P)
    np.testing.assert_allclose(variances, np.diag(np.diag(variances)), atol=1e-9)
    np.testing.assert_allclose(cost @ P, covariance(X) @ P * np.diag(P.T @ cost @ P) / np.diag(variances))


@seeds
def test_tca_embeds_as_the_kernel_eigenproblem_does(seed):
    rng = np.random.default_rng(seed)
    source, target = rng.normal(0, [1, 2, 3, 1, 2], (40, 5)) / 4, rng.normal(1, 2, (30, 5)) / 4
    X = np.vstack([source, target])
    K, H, M = X @ X.T, np.eye(70) - 1 / 70, dense_mmd(np.ones(40), np.ones(30))
    expected = K @ eigh(K @ H @ K, K @ M @ K + 0.5 * np.eye(70))[1][:, :-4:-1]
    found = X @ transfer_components(source, target, 3, mu=0.5)
    np.testing.assert_allclose(np.abs(unit_rows(found.T) @ unit_rows(expected.T).T).diagonal(), 1)


@pytest.mark.parametrize("unit", [1, 1e6])
def test_tca_closes_the_gap_between_the_means_at_any_scale(unit):
    rng = np.random.default_rng(0)
    units = np.geomspace(1, unit, 5)
    source, target = rng.normal(0, 1, (200, 5)) * units, rng.normal(3, 1, (200, 5)) * units
    P = transfer_components(source, target, 3, mu=1)
    embedded = standardise(np.vstack([source, target]) @ P)
    assert np.abs(embedded[:200].mean(axis=0) - embedded[200:].mean(axis=0)).max() < 0.01
    np.testing.assert_allclose(covariance(embedded), np.eye(3), atol=1e-6)


@pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")
def test_tca_plus_gives_its_authors_similarity_vectors():
    files = [*DATA.glob("aeeem/*.arff"), *DATA.glob("relink/*.arff")]
    tables = {file.stem.lower(): read_whole_table(file).values for file in files}
    with (DATA / "tcaplus-similarity-vectors.csv").open() as file:
        _, *rows = csv.reader(file)
    found = {(s, t): similarity(tables[s.lower()], tables[t.lower()]) for s, t, *_ in rows}
    assert len(found) == 26
    assert found == {(s, t): tuple(map(int, grades)) for s, t, *grades in rows}
    expected = {("EQ", "JDT"): "N4", ("JDT", "ML"): "N3", ("EQ", "LC"): "N2", ("Apache", "Zxing"): "N1"}
    assert {names: choose_normalisation(found[names]) for names in expected} == expected


@pytest.mark.parametrize(("bound", "below"), [(0.4, -3), (0.7, -2), (0.9, -1), (1.1, 0), (1.3, 1), (1.6, 2)])
def test_tca_plus_grades_distances_by_the_papers_bounds(bound, below):
    source = np.array([[0.0, 0], [3, 4], [6, 8], [0, 20]])
    assert similarity(source, source * (bound - 0.01)) == (0, *[below] * 5)
    assert similarity(source, source * (bound + 0.01)) == (0, *[below + 1] * 5)


def test_tca_plus_grades_each_characteristic_apart():
    source = np.array([[0.0], [10], [20]])  # distances 10, 10, 20
    target = np.array([[0.0], [1], [2], [25]])  # 1, 1, 2, 23, 24, 25
    assert similarity(source, target) == Similarity(n=2, mean=0, median=1, min=-3, max=1, std=3)


@pytest.mark.parametrize(
    ("rows", "factor", "choice"), [(100, 1, "NoN"), (10, 100, "N1"), (80, 100, "N3"), (100, 100, "N2")]
)
def test_tca_plus_normalises_as_its_rules_say(rows, factor, choice):
    source = np.random.default_rng(0).normal(5, 1, (100, 3))
    target = source[:rows] * factor
    assert choose_normalisation(similarity(source, target)) == choice
    expected = {
        "NoN": target,
        "N1": (target - target.min(axis=0)) / np.ptp(target, axis=0),
        "N2": (target - target.mean(axis=0)) / target.std(axis=0),
        "N3": (target - source.mean(axis=0)) / source.std(axis=0),
    }
    np.testing.assert_allclose(TcaPlus().normalise(source, target)[1], expected[choice])


def test_tca_plus_scales_by_a_larger_and_wider_target():
    assert choose_normalisation(Similarity(n=3, mean=3, median=3, min=0, max=3, std=3)) == "N4"
    source = np.repeat(np.random.default_rng(0).normal(5, 1, (10, 3)), 2, axis=0)
    target = np.tile(source, (2, 1)) * 10
    expected = (source - target.mean(axis=0)) / target.std(axis=0)
    np.testing.assert_allclose(TcaPlus().normalise(source, target)[0], expected)


@seeds
@pytest.mark.parametrize("kind", [Jda, Bda])
def test_later_rounds_of_jda_and_bda_bring_the_classes_together(kind, seed):
    rng = np.random.default_rng(seed)
    y = np.arange(600) % 2 == 0
    source, target = (rng.standard_normal((600, 5)) + np.outer(y, [4, 4, 4, 0, last]) for last in (3, -3))
    both = unit_rows(np.vstack([standardise(source), standardise(target)]))

    def mmd(iterations):
        embedded = both @ kind(dimensions=2, iterations=iterations).fit(source, y, target).projection_
        return np.trace(mmd_scatter(embedded, contrasts(y, y, marginal=0, conditional=1)))

    assert mmd(10) < 0.1 * mmd(1)


def test_bda_differs_from_jda_only_by_its_balance(pair):
    source, labels, target, _ = pair(0)
    joint, even, estimated = (
        method.fit(source, labels, target).scores_
        for method in (Jda(dimensions=2), Bda(dimensions=2, mu=0.5), Bda(dimensions=2))
    )
    np.testing.assert_array_equal(joint, even)
    assert not np.allclose(joint, estimated)


@seeds
def test_the_kernel_factor_approaches_the_kernel(seed):
    X = np.random.default_rng(seed).standard_normal((60, 3))
    kernel = np.exp(-cdist(X, X, "sqeuclidean") / (2 * 1.5**2))
    errors = [np.abs(G @ G.T - kernel).max() for G in (kernel_factor(X, 1.5, r) for r in (5, 20, 100))]
    assert errors[0] > errors[1] > errors[2]
    assert errors[2] < 1e-6


@seeds
def test_ctkcca_finds_canonical_pairs_of_its_weighted_scatters(seed, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 200)
    rng = np.random.default_rng(seed)
    source, labels, target = rng.standard_normal((40, 4)), np.arange(40) < 10, rng.standard_normal((30, 4))
    classes = [(1, source[labels]), (3, source[~labels])]
    own, between, other = weighted_scatters(source, labels, target)
    np.testing.assert_allclose(own, sum(f * G.T @ G + RIDGE * np.eye(4) for f, G in classes))
    np.testing.assert_allclose(between, sum(f * G.T @ np.exp(-cdist(G, target)) @ target for f, G in classes))

    left, right = canonical_axes(own, between, other, 2)
    left, right = left / np.diag(left.T @ own @ left) ** 0.5, right / np.diag(right.T @ other @ right) ** 0.5
    strongest = eigh(between @ np.linalg.solve(other, between.T), own)[0][:-3:-1] ** 0.5
    np.testing.assert_allclose(left.T @ own @ left, np.eye(2), atol=1e-9)
    np.testing.assert_allclose(left.T @ between @ right, np.diag(strongest), atol=1e-9)


def test_ctkcca_gains_nothing_from_tables_that_are_sorted_by_label():
    rng = np.random.default_rng(0)
    y = np.arange(200) < 50
    noise = rng.standard_normal((20, 2, 200, 20))
    aucs = [roc_auc_score(y, Ctkcca(wide_kernel=False).fit(a, y, b).scores_) for a, b in noise]
    assert np.abs(np.array(aucs) - 0.5).mean() < 0.06


def test_the_denoiser_equals_training_on_every_noisy_copy():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((20, 3)) @ rng.uniform(0, 1, (3, 3)) + np.repeat([0, 1], 10)[:, None]
    y = np.arange(10) < 5
    M = dense_mmd(np.ones(10), np.ones(10))
    # Of five copies of each column, three are zeroed.
    copies = np.array([with_bias(X * kept) for kept in product([0, 0, 0, 1, 1], repeat=3)])
    system = (copies.transpose(0, 2, 1) @ (np.eye(20) + 5 * M / np.linalg.norm(M)) @ copies).mean(axis=0)
    expected = np.linalg.solve(system + np.diag([0.01, 0.01, 0.01, 0]), copies.mean(axis=0).T @ X)
    found = DmdaJfr(beta=5).denoiser(with_bias(X), contrasts(y, y, marginal=1, conditional=0))
    np.testing.assert_allclose(found, expected)


@seeds
def test_cksdl_lowers_its_objective(seed, pair):
    source, labels, target, _ = pair(seed)
    losses = Cksdl(iterations=6).fit(source, labels, target).losses_
    assert (np.diff(losses) < 0).all()


def test_sparse_codes_agree_with_the_lasso():
    rng = np.random.default_rng(0)
    rows, atoms = rng.standard_normal((5, 12)), unit_rows(rng.standard_normal((6, 12)))
    expected = Lasso(alpha=0.8 / 24, fit_intercept=False, tol=1e-10).fit(atoms.T, rows.T).coef_
    assert (expected == 0).any()
    np.testing.assert_allclose(sparse_codes(rows, atoms, 0.8, np.zeros((5, 6)), 1000), expected, atol=1e-6)


@seeds
def test_spectral_equals_the_dense_second_eigenvector(seed, pair, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 20_000)
    source, labels, target, _ = pair(seed)
    Z = standardise(target)
    W = np.maximum(Z @ Z.T, 0) * (1 - np.eye(300))
    scale = W.sum(axis=1) ** -0.5
    expected = scale * eigh(np.eye(300) - W * np.outer(scale, scale))[1][:, 1]
    expected *= np.sign(Z[expected > 0].mean() - Z[expected < 0].mean())
    np.testing.assert_allclose(Spectral().fit(source, labels, target).scores_, expected, atol=1e-9)


@pytest.mark.parametrize(
    ("sizes", "down", "up"),
    [([4, 1, 3, 2], [4, 3], [1, 2]), ([5, 1, 3, 2, 4], [5, 4], [1, 2]), ([1, 2, 2, 3], [3], [1])],
)
def test_manual_methods_flag_half_unless_rows_tie_at_the_cut(sizes, down, up):
    X = np.column_stack([np.zeros(len(sizes)), sizes])
    for largest_first, expected in ((True, down), (False, up)):
        assert X[Manual(1, largest_first).fit(None, None, X).scores_ > 0, 1].tolist() == expected


def test_coral_is_the_plain_discriminant_when_there_is_nothing_to_align(pair):
    source, labels, *_ = pair(0)
    plain = Unadapted(Discriminant()).fit(source, labels, source).scores_
    np.testing.assert_allclose(Coral().fit(source, labels, source).scores_, plain)


def test_the_nearest_neighbour_margin_has_the_nearest_rows_label(pair):
    source, labels, target, _ = pair(0)
    assert np.array_equal(
        nearest_neighbour(source, labels, target) > 0, labels[cdist(target, source).argmin(1)]
    )


def test_a_vote_ignores_scale_and_constant_margins():
    margins = np.array([3.0, 1]), np.array([-100.0, 100]), np.array([7.0, 7])
    np.testing.assert_allclose(vote(*margins), [2, 2])
