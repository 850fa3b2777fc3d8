import numpy as np
import pytest

from defectguard import DefectGuardError, scan
from defectguard.study.backtest.hindsight import look_back


def test_later_commits_cannot_change_the_scores(busy_repo, function):
    snapshot = busy_repo.git("rev-parse", "HEAD~60")
    before = look_back(busy_repo.path, at=snapshot)
    busy_repo.git("reset", "-q", "--hard", snapshot)
    assert {file.path: file.risk for file in scan(busy_repo.path).files} == dict(
        zip(before.paths, before.risk, strict=True)
    )

    # Another future, with all that could reach back: renames, attributes, ignored commits, people, dates.
    busy_repo.time -= 1000 * 86400
    busy_repo.edit("Fix crash", "pkg/mod30.py", "value > 1", "value > 2")
    busy_repo.time += 700 * 86400
    future = {
        ".gitattributes": "pkg/mod1* linguist-generated",
        ".git-blame-ignore-revs": busy_repo.git("rev-list", snapshot),
        ".mailmap": "One <dev@example.com>",
        "pkg/mod08.py": None,
        "pkg/renamed.py": busy_repo.read("pkg/mod08.py"),
    }
    busy_repo.commit("Reorganise", future)
    busy_repo.edit("Fix leak", "pkg/renamed.py", "value > 1", "value > 2")
    busy_repo.write({"pkg/mod09.py": function("uncommitted", 30)})
    after = look_back(busy_repo.path, at=snapshot)
    assert (after.paths, after.regions) == (before.paths, before.regions)
    for name in ("risk", "fix_probability", "churn", "past_fixes"):
        np.testing.assert_array_equal(getattr(after, name), getattr(before, name))
    assert [(after.paths[fix.file], fix.lines) for fix in after.fixes] == [
        ("pkg/mod30.py", (4,)),
        ("pkg/mod08.py", (4,)),
    ]


def test_a_folder_is_judged_on_its_own_files(make_project, tmp_path):
    project = make_project(tmp_path / "project", seed=0)
    whole, part = look_back(project.path), look_back(project.path / "pkg2")
    assert part.paths == [path for path in whole.paths if path.startswith("pkg2/")]
    assert [(part.paths[fix.file], fix.commit) for fix in part.fixes] == [
        (whole.paths[fix.file], fix.commit) for fix in whole.fixes if whole.paths[fix.file] in part.paths
    ]


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ("2001-01-01", "history starts on"),
        ("2024-02-30", "not a real date"),
        ("nope", "neither"),
        ("HEAD", "no commit follows"),
    ],
)
def test_days_that_cannot_be_judged(busy_repo, at, message):
    with pytest.raises(DefectGuardError, match=message):
        look_back(busy_repo.path, at=at)
