"""A function has the same changes and fixes wherever it is shown."""

import itertools
import random

import pytest

from defectguard import explain, scan
from defectguard.api.check import open_checker
from defectguard.repo.history import pages


class Team:
    """Writes a random history, and knows each function's true changes and fixes."""

    def __init__(self, repo, seed, function):
        self.repo, self.random, self.function = repo, random.Random(seed), function
        self.numbers, self.truth = itertools.count(100), {}
        repo.commit("Start", {f"file{index}.py": self.new_file() for index in range(4)})

    def new_file(self):
        names = [f"task{next(self.numbers)}" for _ in range(4)]
        self.truth |= {name: [1, 0] for name in names}
        return "".join(self.function(name, 5).replace("value", f"{name}_value") for name in names)

    def files(self):
        return {file.name: file.read_text() for file in sorted(self.repo.path.glob("*.py"))}

    def some_function(self, part=slice(None)):
        path, text = self.random.choice(list(self.files().items()))
        return path, "def " + self.random.choice(text.split("def ")[1:][part])

    def edit(self, part=slice(None), subject=None):
        path, source = self.some_function(part)
        name, step = source[4:11], f"_step_{self.random.randrange(5)}"
        is_fix = subject is None and self.random.random() < 0.5
        message = subject or f"{'Fix crash' if is_fix else 'Extend'} {next(self.numbers)}"
        self.repo.edit(message, path, name + step, f"{name}{step} + {next(self.numbers)}")
        if subject is None:
            self.count({name}, is_fix)
        return name

    def count(self, names, is_fix):
        for name in names:
            self.truth[name][0] += 1
            self.truth[name][1] += is_fix

    def move(self):
        (path, source), files = self.some_function(), self.files()
        other = self.random.choice(sorted(files.keys() - {path}))
        if files[path].count("def ") > 3:
            self.repo.commit("Move", {path: files[path].replace(source, ""), other: files[other] + source})

    def rename(self):
        path = self.random.choice(list(self.files()))
        self.repo.commit("Rename", {path: None, f"file{next(self.numbers)}.py": self.repo.read(path)})
        return path

    def reuse_a_path(self):
        self.repo.commit("Start anew", {self.rename(): self.new_file()})

    def merge(self, branch, message, on_branch):
        self.repo.git("checkout", "-qB", branch)
        done = {on_branch() for _ in range(3)}
        self.repo.git("checkout", "-q", "main")
        self.edit(slice(-1, None))
        if self.random.random() < 0.5:
            self.rename()
        self.repo.git("merge", "-q", "--no-ff", branch, "-m", message)
        return done

    def request(self):
        title = self.random.choice(["Fix crash on load", "Add totals"])
        message = f"Merge pull request #1 from ada/topic\n\n{title}"
        self.count(self.merge("topic", message, lambda: self.edit(slice(2), "Try")), title.startswith("Fix"))

    def release(self):
        self.merge("develop", "Merge branch 'develop'", lambda: self.edit(slice(2)))


@pytest.mark.parametrize("seed", range(6))
def test_scan_explain_and_check_agree_with_the_truth(repo, function, monkeypatch, seed):
    monkeypatch.setattr(pages, "PAGE_COMMITS", [1, 4, 10**9][seed % 3])
    team = Team(repo, seed, function)
    steps = 2 * [team.edit, team.edit, team.edit, team.move, team.reuse_a_path, team.request, team.release]
    for step in team.random.sample(steps, len(steps)):
        step()

    def counts(files):
        return {
            each.name: [each.history.changes, each.history.fixes] for file in files for each in file.functions
        }

    assert counts(scan(repo.path).files) == team.truth
    assert counts(explain(repo.path / path).file for path in team.files()) == team.truth  # as the editor does

    base = repo.git("rev-parse", "HEAD")
    commit = repo.commit(
        "Edit all", {path: text.replace("> 0", ">= 0") for path, text in team.files().items()}
    )
    with open_checker(repo.path) as checker:
        judged = checker.judge_functions(commit, checker.scorer.history(base)).functions
    found = {
        each.edit.new.metrics.name: [len(each.record.changes), len(each.record.fixes)] for each in judged
    }
    assert found == team.truth
