"""Our SMOTE against imbalanced-learn's. Their random numbers differ, so what they draw from is compared."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from scipy.stats import chi2_contingency, ks_2samp

from defectguard.transfer.sampling import smote


def segments(made, minority):
    """For each made row, the pair of minority rows that it lies between, and how far it is from the first."""
    first, second = np.triu_indices(len(minority), 1)
    along, offset = minority[second] - minority[first], made[:, None] - minority[first]
    share = (offset * along).sum(axis=2) / (along**2).sum(axis=1)
    miss = np.linalg.norm(offset - share[..., None] * along, axis=2)
    pair = miss.argmin(axis=1)
    share = share[np.arange(len(made)), pair]
    assert miss.min(axis=1).max() < 1e-9
    assert ((share >= 0) & (share <= 1)).all()
    return pair, share


@pytest.mark.parametrize(
    ("seed", "neighbours", "rare"), [(0, 5, True), (1, 5, False), (2, 1, True), (3, 3, True)]
)
def test_smote_draws_as_imbalanced_learn_does(seed, neighbours, rare):
    rng = np.random.default_rng(seed)
    X = rng.lognormal(0, 1, (4000, 4)) * [1, 2, 5, 20]
    y = (rng.permutation(4000) < 15) == rare
    our_X, our_y = smote(X, y, rng, neighbours)
    their_X, their_y = SMOTE(k_neighbors=neighbours, random_state=seed).fit_resample(X, y)
    assert np.array_equal(our_y, their_y)
    assert np.array_equal(our_X[:4000], their_X[:4000])

    (our_pairs, our_shares), (their_pairs, their_shares) = (
        segments(rows[4000:], X[y == rare]) for rows in (our_X, their_X)
    )
    assert set(our_pairs) == set(their_pairs)
    counts = [np.unique(pairs, return_counts=True)[1] for pairs in (our_pairs, their_pairs)]
    assert chi2_contingency(counts).pvalue > 0.001
    assert ks_2samp(our_shares, their_shares).pvalue > 0.001


def test_balanced_classes_are_left_alone():
    X, y = np.random.default_rng(0).random((20, 3)), np.arange(20) < 10
    for ours, theirs in zip(smote(X, y, np.random.default_rng(0)), SMOTE().fit_resample(X, y), strict=True):
        assert np.array_equal(ours, theirs)
