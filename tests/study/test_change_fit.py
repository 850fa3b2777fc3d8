import pytest

from defectguard.api.check import check, open_checker
from defectguard.api.settings import Settings
from defectguard.datasets.model_files import write_part
from defectguard.study.training import change_fit as change_training
from defectguard.study.training.change_fit import TooFewChangesError, fit_changes
from defectguard.study.training.replay import Replay


def test_labels_name_what_a_fix_changed_within_a_year(repo, function):
    repo.commit(
        "Start", {"app.py": "".join(function(name, 6) for name in ("buggy", "near", "sound", "late"))}
    )
    commits = {
        name: repo.edit("Extend", "app.py", f"{name}_step_1", f"{name}_step_1 + 1")
        for name in ("buggy", "near", "sound", "late")
    }
    repo.commit("Move", {"app.py": None, "core.py": "import os\n" * 3 + repo.read("app.py")})
    repo.edit("Fix the sum", "core.py", "buggy_step_1 + 1", "buggy_step_1 + 2")
    repo.edit("Fix another line", "core.py", "near_step_4", "near_step_4 + 2")
    repo.edit("Tune", "core.py", "sound_step_1 + 1", "sound_step_1 + 2")
    end = repo.edit("Fix at last", "core.py", "late_step_1 + 1", "late_step_1 + 2", days=365)

    with open_checker(repo.path) as checker:
        replay = Replay(checker, checker.scorer.archive.graph.time(commits["late"]), end, 4)
        names = dict(zip(replay.positions, reversed(commits), strict=True))
        assert [name for position, name in names.items() if replay.needed_a_fix(position)] == ["buggy"]
        outcomes = [each for some in replay.edited_functions(replay.positions) for each in some]
    fixed = {each.judged.edit.new.metrics.name: each.fixed_later for each in outcomes}
    assert fixed == {"buggy": True, "near": True, "sound": False, "late": False}


def test_a_fitted_model_learns_where_fixes_recur_and_can_be_used(busy_repo, tmp_path, monkeypatch):
    monkeypatch.setattr(change_training, "PARSED_COMMITS", 40)
    model = fit_changes([busy_repo.path], cache_dir=None, cache=True, progress=None)
    assert (model.commits.examples, model.functions.examples) == (118, 40)  # the last year gives only labels
    assert model.commits.weights["past_fixes"] > 0 and model.functions.weights["fixes"] > 0

    write_part(tmp_path / "changes.json", model)
    busy_repo.write(
        {"pkg/mod08.py": busy_repo.read("pkg/mod08.py").replace("_0_step_0 +", "_0_step_0 * 2 -", 1)}
    )
    result = check(busy_repo.path, settings=Settings(model=str(tmp_path)))
    assert result.risk > 0.5 and result.findings[0].edit_risk > 0.5


def test_a_young_repository_is_refused(repo):
    repo.commit("Start", {"a.py": "x = 1\n"})
    with pytest.raises(TooFewChangesError, match="too little history"):
        fit_changes([repo.path])
