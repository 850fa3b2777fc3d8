"""A model folder that 0.1.0 wrote opens, whole, and serves every command."""

import json
from pathlib import Path

import msgspec
import pytest

from defectguard import Settings, review, scan
from defectguard.api.check import check
from defectguard.datasets.model_files import read_part
from defectguard.study.training.train import PARTS

MODEL = Path(__file__).with_name("model_0.1.0")


@pytest.mark.parametrize("file", sorted(MODEL.iterdir()), ids=lambda file: file.name)
def test_nothing_is_lost_in_reading(file):
    read = json.loads(msgspec.json.encode(read_part(file, PARTS[file.name])))
    assert json.loads(file.read_text()) == {"format_version": 1} | read


def test_it_scores_trees_and_changes(busy_repo, function):
    settings = Settings(model=str(MODEL))
    fixed = {f"pkg/mod{index:02}.py" for index in range(8, 14)}
    assert {file.path for file in scan(busy_repo.path, settings=settings, top=6).files} == fixed
    assert review(busy_repo.path, settings=settings).regions[0].path in fixed
    busy_repo.write({"pkg/new.py": function("tangled", 25)})
    result = check(busy_repo.path, settings=settings)
    assert 0 < result.risk < 1 and 0 < result.findings[0].edit_risk < 1
