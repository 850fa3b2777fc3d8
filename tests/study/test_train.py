import json
from pathlib import Path

import numpy as np
import pytest

from defectguard import DefectGuardError
from defectguard.datasets.model_files import bundled_folder
from defectguard.study.training.regression import LogisticSample, PoissonSample, fit_slopes
from defectguard.study.training.train import train
from defectguard.transfer.logistic import sigmoid

SHARED_DATA = Path(__file__).parents[3] / "shared/data"
SLOPES = np.array([1.0, 0.0, -0.5])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.json")}


def test_fits_recover_the_slopes_whatever_each_groups_rate():
    rng = np.random.default_rng(0)
    logistic, poisson = [], []
    for group, rate in enumerate([-3, -2, -1, 0]):
        signals = rng.normal(group, 1, (4000, 3))
        scores, exposure = (signals - group) @ SLOPES + rate, rng.uniform(1, 3, 4000)
        logistic.append(LogisticSample(str(group), signals, 1.0 * (rng.random(4000) < sigmoid(scores))))
        poisson.append(
            PoissonSample(str(group), signals, 1.0 * rng.poisson(exposure * np.exp(scores)), exposure)
        )
    assert fit_slopes(logistic) == pytest.approx(SLOPES, abs=0.07)
    assert fit_slopes(poisson) == pytest.approx(SLOPES, abs=0.07)
    assert fit_slopes(logistic, rising=True) == pytest.approx([0.95, 0, 0], abs=0.07)


def test_training_on_clones_is_reproducible(make_project, tmp_path):
    clones = [make_project(tmp_path / f"clones/{seed}", seed).path for seed in range(2)]
    report = train([tmp_path / "clones"], tmp_path / "first")
    train(clones[::-1], tmp_path / "second", cache=False)
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert contents(tmp_path / "first").keys() == contents(bundled_folder()).keys()
    assert "Copied from the bundled model: sources.json" in report[-2]
    model = json.loads((tmp_path / "first/risk.json").read_text())
    assert (model["repositories"], model["snapshots"]) == (2, 8)
    assert model["with_history"]["files"]["slopes"]["changes"] > 0


@pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="the public data sets are not beside the checkout")
def test_the_public_data_gives_the_bundled_sources(tmp_path):
    train([SHARED_DATA], tmp_path)
    fitted, bundled = (
        json.loads(contents(folder)["sources.json"]) for folder in (tmp_path, bundled_folder())
    )
    for ours, theirs in zip(fitted["sources"], bundled["sources"], strict=True):
        assert ours["class_gap"] == pytest.approx(theirs["class_gap"], abs=2e-6)


def test_too_little_history_writes_nothing(busy_repo, tmp_path):
    with pytest.raises(DefectGuardError, match="too little to learn from"):
        train([busy_repo.path], tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_other_files_are_never_overwritten(busy_repo, tmp_path):
    (tmp_path / "sources.json").write_text('{"mine": true}')
    with pytest.raises(DefectGuardError, match="would be lost"):
        train([busy_repo.path], tmp_path)
