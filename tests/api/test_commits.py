import pytest

from defectguard.api.commits import commits
from defectguard.errors import DefectGuardError


def risks(repo, *revisions):
    return {each.commit: each.risk for each in commits(repo.path, revisions).commits}


def test_larger_changes_and_often_fixed_files_rank_first(busy_repo, function):
    def grow(name, branches):
        return busy_repo.commit("Extend", {name: busy_repo.read(name) + function("more", branches)})

    calm, large, hot = grow("pkg/mod01.py", 2), grow("pkg/mod09.py", 60), grow("pkg/mod08.py", 2)
    prose = busy_repo.commit("Explain", {"README.md": "words\n" * 500})
    result = commits(busy_repo.path, "HEAD~4..")
    assert [each.commit for each in result.commits] == [large, hot, calm, prose]
    assert (result.commits[0].percentile > 98, result.commits[-1].risk) == (True, 0)
    top = commits(busy_repo.path, top=3)
    assert (len(top.commits), top.total) == (3, 184)


def test_a_commit_is_scored_from_its_own_ancestors_alone(repo, function):
    repo.commit("Start", {"app.py": function("one", 5) + function("two", 5)})
    repo.git("branch", "topic")
    for step in range(4):
        repo.edit("Fix one", "app.py", f"one_step_{step}", f"one_step_{step} + 1")
    before = risks(repo)
    repo.git("checkout", "-q", "topic")
    side = repo.edit("Change two", "app.py", "two_step_3", "two_step_3 + 1")
    before |= risks(repo, "HEAD")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "topic")
    later = repo.edit("Change two again", "app.py", "two_step_4", "two_step_4 + 1")
    (repo.path / ".git/defectguard/cache-1.sqlite").unlink()
    after = risks(repo)
    assert {commit: after[commit] for commit in before} == before
    assert after[later] > after[side]  # the same size, but only the later one knew of the fixes


def test_ranges_are_as_in_git(repo):
    with pytest.raises(DefectGuardError, match="no commits yet"):
        risks(repo)
    first, second, third = (repo.commit("Step", {"a.py": f"x = {step}\n"}) for step in range(3))
    repo.git("tag", "-a", "-m", "Release", "v1", second)
    assert set(risks(repo, "v1")) == {first, second}
    assert (
        set(risks(repo, "v1..")) == set(risks(repo, "main", "^v1")) == set(risks(repo, "HEAD^!")) == {third}
    )
    assert risks(repo, "HEAD..v1") == {}
    for wrong in ("v2..", "--all", "a.py", "HEAD:a.py"):
        with pytest.raises(DefectGuardError, match="neither a revision nor a range"):
            risks(repo, wrong)


def test_adding_tests_never_raises_a_risk(repo, function):
    repo.commit("Start", {"app.py": function("one", 5)})
    alone = repo.edit("Extend", "app.py", "one_step_1", "one_step_1 + extra")
    before = risks(repo)[alone]
    repo.write({"tests/test_app.py": function("test_one", 40)})
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "--no-edit")
    only_tests = repo.commit("Test more", {"tests/test_more.py": function("test_two", 40)})
    after = risks(repo)
    assert (after[repo.git("rev-parse", "HEAD~")], after[only_tests]) == (before, 0)


def test_a_sweep_ranks_below_a_little_new_logic(repo, function):
    files = {f"m{index}.py": function(f"task{index}", 8) for index in range(30)}
    repo.commit("Start", files)
    sweep = repo.commit("Tidy", {path: text.replace(" > ", " >= ") for path, text in files.items()})
    logic = repo.commit("Extend", {"new.py": function("fresh", 3)})
    found = risks(repo)
    assert found[logic] > found[sweep] > 0
