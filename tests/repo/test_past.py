import pytest

from defectguard.cache.store import Store
from defectguard.repo.git.repository import find_repository
from defectguard.repo.history import pages as past
from defectguard.repo.history.fix_rule import FixRule


def past_of(repo, commit):
    with find_repository(repo.path).objects([".py"]) as objects:
        return next(past.Archive(objects, [], FixRule(), set(), Store(None), lambda *_: None).pasts([commit]))


@pytest.mark.parametrize("page_commits", [1, 3, 10**9])
def test_visits_follow_renames_and_branches_wherever_pages_end(repo, function, monkeypatch, page_commits):
    monkeypatch.setattr(past, "PAGE_COMMITS", page_commits)
    repo.commit("Long ago", {"a.py": function("one", 9), "other.py": "x = 1\n"})
    work = [repo.edit("Fix 0", "a.py", "> 0", "> 10", days=past.WINDOW_DAYS)]
    repo.git("checkout", "-q", "-b", "topic")
    work.append(repo.edit("Change 8", "a.py", "> 8", "> 18"))
    repo.git("checkout", "-q", "main")
    work.append(repo.edit("Fix 3", "a.py", "> 3", "> 13"))
    repo.git("merge", "topic")
    repo.commit("Rename", {"a.py": None, "b.py": repo.read("a.py")})
    repo.edit("Elsewhere", "other.py", "1", "2")
    work.append(repo.edit("Change 5", "b.py", "> 5", "> 15"))

    found = past_of(repo, work[-1])
    visits = [visit for visit in found.visits("b.py") if visit.is_work]
    assert {visit.commit: visit.is_fix for visit in visits} == dict(zip(work, [1, 0, 1, 0], strict=True))
    assert (len(visits), visits[0].commit, visits[-1].commit) == (4, work[-1], work[0])
    assert found.extent()[:2] == (7, 2)
