"""The cache saves time and changes no answer."""

import random
import re

import pytest

from defectguard.api.check import check
from defectguard.api.commits import commits
from defectguard.api.settings import Settings
from defectguard.repo.history import archive, pages
from defectguard.report.formats.json import render


@pytest.mark.parametrize(("seed", "most_commits"), [(0, 10_000), (1, 12)])
def test_output_is_the_same_with_any_cache_as_history_is_rewritten(
    repo, function, monkeypatch, seed, most_commits
):
    monkeypatch.setattr(pages, "PAGE_COMMITS", 4)
    monkeypatch.setattr(archive, "MOST_CHANGES", most_commits)
    chance = random.Random(seed)
    repo.commit("Start", {f"mod{index}.py": function(f"task{index}", 9) for index in range(2)})
    repo.git("branch", "other")
    branches = ["main", "other"]

    def edit():
        file = chance.choice(sorted(repo.path.glob("*.py")))
        line = f"_step_{chance.randrange(2)}"
        file.write_text(re.sub(f"{line}.*", f"{line} + {chance.randrange(10**6)}", file.read_text()))
        return file

    def commit():
        edit()
        repo.commit(chance.choice(["Fix the sum", "Extend"]), days=chance.choice([-3, 0, 1, 20, 150]))

    def amend():
        repo.git("commit", "-q", "--amend", "--allow-empty", "-m", chance.choice(["Fix it", "Tidy"]))

    def rename():
        edit().rename(repo.path / f"renamed{chance.randrange(10**6)}.py")
        repo.commit("Rename")

    def switch():
        branches.reverse()
        repo.git("checkout", "-q", branches[0])

    def merge():
        repo.git("merge", "-q", "-s", "ours", branches[1])

    def rebase():
        repo.git("rebase", "-q", "--force-rebase", "HEAD~2")

    def rewind():
        repo.git("reset", "-q", "--hard", "HEAD~")

    findings = 0
    for step in 2 * chance.sample([amend, rename, switch, merge, rebase, rewind], 6):
        for _ in range(3):
            commit()
        step()
        edit()
        warm = check(repo.path)
        assert render(warm) == render(check(repo.path, settings=Settings(cache=False))), step.__name__
        findings += len(warm.findings)
        repo.git("checkout", "-q", ".")
    assert commits(repo.path) == commits(repo.path, settings=Settings(cache=False))
    assert findings >= 3  # so the records of fixes were compared too


def test_after_a_new_commit_only_the_nearest_history_is_read(busy_repo, function, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_COMMITS", 4)
    busy_repo.write({"a.py": function("one")})
    check(busy_repo.path)
    busy_repo.commit("Add")
    busy_repo.write({"b.py": function("two")})

    read, landings_of = [], archive.landings_of
    monkeypatch.setattr(archive, "landings_of", lambda *given: read.extend(given[1]) or landings_of(*given))
    assert check(busy_repo.path).history.commits == 181
    assert 1 <= len(read) < 20
