import pytest

from defectguard.api.check import open_checker
from defectguard.study.training import line_fit
from defectguard.study.training.change_fit import TooFewChangesError
from defectguard.study.training.line_fit import fit_lines, fixed_changes


def module(index, word):
    lines = [f"    total = step_{index}_{step}(total)\n" for step in range(24)]
    lines[3 + index] = f'    total = step_{index}("{word}")\n'
    return f"def task_{index}(total):\n{''.join(lines)}    return total\n"


@pytest.fixture
def strings_break(repo):
    """Each new module has one string, at another place. A fix rewrites it in all but the first."""
    commits = [("Start", "Ada", {"README": "x"})]
    for index in range(13):
        name, subject = f"m{index}.py", "Fix crash on an empty word" if index else "Support a longer word"
        commits.append((f"Add task {index}", "Ada", {name: module(index, "a")}))
        commits.append((subject, "Ada", {name: module(index, "b")}))
    repo.commit_quickly(commits, days=10)
    return repo


def test_labels_are_the_lines_that_fixes_rewrote(strings_break):
    with open_checker(strings_break.path) as checker:
        fixes = [change.fixes for change in fixed_changes(checker)]
    assert fixes == [[{(f"m{index}.py", 4 + index)}] for index in range(12, 0, -1)]


def test_the_fit_finds_the_signal_that_tells(strings_break, monkeypatch):
    with pytest.raises(TooFewChangesError, match="12 changes"):
        fit_lines([strings_break.path])
    monkeypatch.setattr(line_fit, "FEWEST_EXAMPLES", 10)
    model = fit_lines([strings_break.path])
    assert (model.changes, model.repositories) == (12, 1)
    assert max(model.weights, key=model.weights.get) == "string"
