import pytest

from defectguard.api.check import check
from defectguard.api.review_change import review_change


@pytest.fixture
def changed(small_repo, function):
    files = {
        "app/big.py": function("plan", 9),
        "lib/small.py": function("pick"),
        "tests/test_a.py": "x = 1\n",
    }
    small_repo.commit("Add planning", files)
    return small_repo


@pytest.mark.parametrize(("budget", "lines"), [(12, 12), ("50%", 13), (500, 500)])
def test_the_budget_buys_the_start_of_the_order(changed, budget, lines):
    order = check(changed.path, commit="HEAD").regions
    result = review_change(changed.path, commit="HEAD", budget=budget)
    assert (result.total_lines, result.regions) == (27, order[: len(result.regions)])
    assert result.lines == sum(len(region.added_lines) for region in result.regions) <= result.budget_lines
    assert result.budget_lines == pytest.approx(lines, abs=1)
    for left_out in order[len(result.regions) :][:1]:
        assert result.lines + len(left_out.added_lines) > result.budget_lines


def test_paths_narrow_the_change(changed):
    result = review_change(changed.path / "lib", base="HEAD~")
    assert [(each.function, each.hot_lines) for each in result.entries] == [("pick", [(1, 6)])]
    assert (result.total_lines, result.expected_fix_share) == (6, 1)


def test_the_command(changed, cli, function):
    shown = cli.run("review", "--commit", "HEAD").stdout
    assert shown.startswith("Read 27 of the 27 lines added in the commit")
    assert shown.index("app/big.py:1 plan") < shown.index("pick") < shown.index("tests/test_a.py")
    assert "new function with 9 branches" in shown
    assert "Nothing fits a budget of 1" in cli.run("review", "--base", "HEAD~", "-b", "1").stderr
    assert cli.run("review", "--staged").stdout.startswith("No source line was added")
    changed.write({"app/new.py": function("fresh")})
    changed.git("add", "-A")
    assert "1,app/new.py,fresh,lines 1-6," in cli.run("review", "--staged", "-f", "csv").stdout
