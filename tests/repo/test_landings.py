"""The unit of history is what reached the main line."""

import pytest

from defectguard import explain, scan


@pytest.fixture
def started(repo, function):
    repo.commit("Start", {"a.py": function("alpha", 6) + function("beta", 6)})
    return repo


def branch(repo, name, *subjects, step="alpha_step"):
    repo.git("checkout", "-qB", name)
    commits = [
        repo.edit(subject, "a.py", f"{step}_{at}", f"{step}_{at} + 1") for at, subject in enumerate(subjects)
    ]
    repo.git("checkout", "-q", "main")
    return commits


def merge(repo, name, message=None):
    repo.time += 86_400
    repo.git("merge", "-q", "--no-ff", name, *(["-m", message] if message else ["--no-edit"]))
    return repo.git("rev-parse", "HEAD")


def counts(repo, path="a.py"):
    """Changes and fixes of the file and of its first function."""
    file = explain(repo.path / path).file
    first = min(file.functions, key=lambda function: function.start_line)
    return [(each.history.changes, each.history.fixes) for each in (file, first)]


@pytest.mark.parametrize(
    "message",
    [
        "Merge pull request #7 from ada/rows\n\nFix crash on empty rows",
        "Merge pull request #7 from ada/master\n\nFix crash on empty rows",
        "Merge branch 'rows' into 'main'\n\nFix crash on empty rows\n\nSee merge request team/app!7",
        "Merged in rows (pull request #7)\n\nFix crash on empty rows",
        "Merged PR 7: Fix crash on empty rows",
        "Merge pull request 'Fix crash on empty rows' (#7) from rows into main",
        "Auto merge of #7 - ada:rows, r=grace\n\nFix crash on empty rows",
        "Fix crash on empty rows",
    ],
)
def test_a_merged_request_is_one_change_under_its_title(started, message):
    branch(started, "rows", "Try", "Fix the try", "Address review")
    merged = merge(started, "rows", message)
    assert counts(started) == [(2, 1), (2, 1)]
    assert [(fix.commit, fix.subject) for fix in explain(started.path / "a.py").fixes] == [
        (merged, "Fix crash on empty rows")
    ]
    assert scan(started.path).history.summary.startswith("5 commits in 2 changes (1 fix)")


@pytest.mark.parametrize(
    "message",
    [
        "Merge pull request #7 from ada/totals\n\nAdd totals",
        "Merge pull request #7 from ada/stable-sort-123\n\nAdd totals",
        "Merge pull request #7 from ada/maintenance-mode-v2\n\nAdd totals",
        "Merge pull request #7 from ada/feature/next\n\nAdd totals",
        "Merge pull request #7 from ada/totals\n\nMerge helpers into utils",
        "Merge dev tools with the CLI (#7)",
    ],
)
def test_repairs_inside_a_feature_are_drafts(started, message):
    branch(started, "totals", "Add totals", "Fix wrong offset", "Fix crash in totals")
    merge(started, "totals", message)
    assert counts(started) == [(2, 0), (2, 0)]


def test_a_request_that_merged_main_into_itself_holds_only_its_own_work(started):
    branch(started, "totals", "Add totals")
    started.edit("Fix crash in beta", "a.py", "beta_step_4", "other")
    started.git("checkout", "-q", "totals")
    merge(started, "main")
    assert counts(started) == [(3, 1), (2, 0)]
    started.git("checkout", "-q", "main")
    merge(started, "totals", "Merge pull request #7 from ada/totals\n\nAdd totals")
    assert counts(started) == [(3, 1), (2, 0)]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("develop", None),
        ("release/1.2", None),
        ("2.x", None),
        ("7-0-stable", None),
        ("branch-3.5", None),
        ("PHP-8.2", None),
        ("stable/zed", None),
        ("production", None),
        ("subtree", f"Merge commit '{'1a' * 20}'"),
        ("sync", "Merge pull request #9 from ada/sync\n\nMerge master into features"),
        ("release-2.1", "Merge pull request #9 from team/release-2.1\n\nRelease"),
    ],
)
def test_a_long_lived_branch_keeps_its_changes_apart(started, name, message):
    branch(started, name, "Fix crash on load", "Extend", "Fix leak on close")
    started.edit("Extend beta", "a.py", "beta_step_4", "other")
    merge(started, name, message)
    assert counts(started) == [(5, 2), (4, 2)]


def test_a_branch_that_requests_were_merged_into_is_long_lived(started):
    branch(started, "rows", "Fix crash on load", "Fix the fix")
    started.git("checkout", "-qb", "autumn")
    merge(started, "rows", "Merge pull request #7 from ada/rows\n\nFix crash on load")
    started.edit("Fix leak", "a.py", "alpha_step_4", "other")
    started.git("checkout", "-q", "main")
    merge(started, "autumn", "Merge pull request #8 from team/autumn\n\nAutumn")
    assert counts(started) == [(3, 2), (3, 2)]


def test_requests_in_the_authors_fork_are_drafts(started):
    branch(started, "help", "Add totals", "Fix crash in totals")
    started.git("checkout", "-qb", "totals")
    merge(started, "help", "Merge pull request #4 from grace/help\n\nFix crash in totals")
    started.git("checkout", "-q", "main")
    merge(started, "totals", "Merge pull request #3119 from ada/totals\n\nAdd totals")
    assert counts(started) == [(2, 0), (2, 0)]


@pytest.mark.parametrize("copy", ["patch", "trailer", "subject"])
def test_a_backport_is_the_same_fix_once(started, copy):
    started.git("branch", "1.x")
    fix = started.edit("Fix crash on empty rows (#7)", "a.py", "alpha_step_0", "alpha_step_0 + 1")
    started.git("checkout", "-q", "1.x")
    message, step = {
        "patch": ("Fix it here too", "alpha_step_0"),
        "trailer": (f"Fix it here too\n\n(cherry picked from commit {fix})", "alpha_step_3"),
        "subject": ("[1.x] Fix crash on empty rows (#7) (#9)", "alpha_step_3"),
    }[copy]
    started.edit(message, "a.py", step, f"{step} + 1")
    started.edit("Extend beta", "a.py", "beta_step_5", "other")
    started.git("checkout", "-q", "main")
    started.edit("Extend beta here", "a.py", "beta_step_1", "other")
    merge(started, "1.x")
    assert counts(started) == [(4, 1), (2, 1)]
    assert scan(started.path).history.fixes == 1


def test_work_that_a_merge_dropped_does_not_count(started):
    branch(started, "1.x", "Fix crash")
    started.git("merge", "-q", "-s", "ours", "1.x")
    assert counts(started) == [(1, 0), (1, 0)]


def test_a_listed_sweep_inside_a_request_stays_weightless(started):
    _, sweep = branch(started, "tidy", "Extend", "Rework")
    merge(started, "tidy")
    started.commit("Ignore it", {".git-blame-ignore-revs": sweep})
    assert explain(started.path / "a.py").file.history.churn == 28 + 2


def test_a_subtrees_history_goes_to_its_files(started, make_repo, tmp_path, function):
    library = make_repo(tmp_path / "library")
    library.commit("Start the library", {"a.py": function("inner", 6)})
    library.edit("Fix crash", "a.py", "inner_step_0", "other")
    started.git("fetch", "-q", str(library.path), "main")
    started.git("merge", "-q", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD")
    started.git("read-tree", "--prefix=lib/", "-u", "FETCH_HEAD")
    started.commit("Add the library", days=5)
    library.edit("Fix leak", "a.py", "inner_step_3", "other")
    started.git("pull", "-q", "--no-rebase", "--no-edit", "-X", "subtree=lib", str(library.path), "main")
    assert (counts(started), counts(started, "lib/a.py")) == ([(1, 0), (1, 0)], [(3, 2), (3, 2)])


@pytest.mark.parametrize("leaves", [{}, {"b.py": True}], ids=["deleted", "renamed"])
def test_a_reused_path_inherits_nothing(started, function, leaves):
    started.edit("Fix crash", "a.py", "alpha_step_0", "other")
    started.commit("Clear out", {"a.py": None} | dict.fromkeys(leaves, started.read("a.py")))
    started.commit("Start anew", {"a.py": function("alpha")})
    assert counts(started) == [(1, 0), (1, 0)]


@pytest.mark.parametrize("at_the_old_path", ["shim", "stranger"])
def test_a_path_that_is_reused_in_the_same_change_inherits_nothing(started, function, at_the_old_path):
    started.edit("Fix crash", "a.py", "alpha_step_0", "other")
    new = "from b import alpha\n" if at_the_old_path == "shim" else function("gamma", 1)
    started.commit("Make room", {"a.py": new, "b.py": started.read("a.py")})
    fixes = {file.path: file.history.fixes for file in scan(started.path).files}
    assert (fixes, counts(started, "b.py")) == ({"a.py": 0, "b.py": 1}, [(2, 1), (2, 1)])


def test_a_file_keeps_its_history_when_half_is_split_off(started, function):
    started.edit("Fix crash", "a.py", "alpha_step_0", "other")
    beta = function("beta", 6)
    started.commit("Split", {"a.py": started.read("a.py").replace(beta, ""), "b.py": beta})
    assert {file.path: file.history.fixes for file in scan(started.path).files} == {"a.py": 1, "b.py": 0}


@pytest.mark.parametrize(
    "message",
    [
        "Merge branch 'main' of example.com:team/app",
        "Merge branch 'live' of example.com:team/app into live",
        "Merge remote-tracking branch 'origin/live' into live",
    ],
)
def test_what_a_pull_brings_in_stays_apart(started, message):
    branch(started, "theirs", "Fix crash on load", "Extend", "Fix leak on close")
    merge(started, "theirs", message)
    assert counts(started) == [(4, 2), (4, 2)]


def test_a_cherry_picked_request_goes_by_its_title(started):
    message = "Backport pull request #7 from team/release-2.1\n\nFix crash on empty rows"
    started.edit(message, "a.py", "alpha_step_0", "other")
    assert [fix.subject for fix in explain(started.path / "a.py").fixes] == ["Fix crash on empty rows"]
