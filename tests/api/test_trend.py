from datetime import UTC, datetime
from fractions import Fraction

import pytest

from defectguard import DefectGuardError, Settings
from defectguard.api.scan import scan
from defectguard.api.trend import trend
from defectguard.report.formats import csv, markdown, terminal
from defectguard.report.layouts import lay_out, sheet


def go_to(repo, day):
    """The next commit is of that day."""
    repo.time = int(datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp()) - 86_400


def two_years(repo, fixes_of_ten):
    """Ten changes a quarter in each folder, which maps to its fixes in 2021 and in 2022. 2023 has begun."""
    commits = []
    for step in range(82):
        for folder, fixes in fixes_of_ten.items():
            is_fix = step % 10 < fixes[step >= 40]
            message = f"Fix wrong total {step} in {folder}" if is_fix else f"Add mode {step}"
            commits.append((message, "Grace", {f"{folder}/code.py": f"def run():\n    return {step}\n"}))
    days = 91.25 / 10 / len(fixes_of_ten)
    repo.time = int(datetime(2021, 1, 1, tzinfo=UTC).timestamp() - days * 43_200)
    repo.commit_quickly(commits, days=Fraction(int(days * 86_400), 86_400))


def counts(periods):
    return [(each.name, each.changes, each.fixes) for each in periods]


def test_quarters_count_changes_to_logic_and_sizes_at_their_ends(repo, function):
    go_to(repo, "2021-02-01")
    repo.commit("Start", {"app/a.py": function("solve", 12), "app/b.py": function("aid", 1)})
    go_to(repo, "2021-03-31T23:59:59")
    repo.commit(
        "Fix crash in both",
        {name: repo.read(name).replace("> 0", "> 1") for name in ("app/a.py", "app/b.py")},
    )
    go_to(repo, "2021-07-01")
    repo.edit("Fix the comment", "app/b.py", "def aid", "# Helps.\ndef aid")
    repo.commit("Fix crash in a test", {"tests/test_a.py": function("test_solve", 12)})
    repo.commit("Drop solve", {"app/a.py": None})
    result = trend(repo.path)
    assert counts(result.periods) == [("2021 Q1", 2, 1), ("2021 Q2", 0, 0), ("2021 Q3", 1, 0)]
    assert [(each.lines, each.complex_lines) for each in result.periods] == [(34, 26), (34, 26), (7, 0)]
    assert [each.fix_share for each in result.periods] == [0.5, None, 0]
    assert [each.unfinished for each in result.periods] == [False, False, True]
    assert (result.periods[0].start, result.periods[0].end) == ("2021-01-01", "2021-03-31")
    assert result.outcome == "too few"
    assert result.verdict.startswith("No clear change: the counts are too few")
    assert result.periods[-1].lines == scan(repo.path).totals.lines


def test_a_pull_request_is_one_change_in_the_quarter_of_its_merge(repo, function):
    go_to(repo, "2021-03-01")
    repo.commit("Start", {"a.py": function("solve", 3)})
    repo.git("switch", "-qc", "topic")
    repo.edit("Fix overflow", "a.py", "> 0", "> 5")
    repo.edit("Fix overflow again", "a.py", "> 1", "> 6")
    repo.git("switch", "-q", "main")
    repo.time += 40 * 86_400
    repo.git("merge", "--no-ff", "topic", "-m", "Merge pull request #1 from x/topic\n\nFix overflow")
    assert counts(trend(repo.path).periods) == [("2021 Q1", 1, 0), ("2021 Q2", 1, 1)]


def test_a_renamed_folder_keeps_its_past_with_that_of_its_deleted_files(repo, function):
    go_to(repo, "2021-01-10")
    repo.commit(
        "Start", {"old/a.py": function("a"), "old/gone.py": function("gone"), "z/z.py": function("z")}
    )
    repo.edit("Fix crash in gone", "old/gone.py", "> 0", "> 2")
    repo.edit("Fix crash in a", "old/a.py", "> 0", "> 2")
    go_to(repo, "2021-04-10")
    repo.commit("Drop gone", {"old/gone.py": None})
    repo.git("mv", "old", "new")
    repo.commit("Rename the folder")
    result = trend(repo.path)
    folders = {each.path: each.periods for each in result.folders}
    assert list(folders) == ["new", "z"]
    assert counts(folders["new"]) == [("2021 Q1", 3, 2), ("2021 Q2", 1, 0)]
    assert [each.lines for each in folders["new"]] == [16, 8]
    assert trend(repo.path / "new").periods == folders["new"]


def test_the_verdict_says_where_and_every_format_agrees(repo):
    two_years(repo, {"mended": (8, 1), "rotting": (1, 8), "steady": (4, 5)})
    result = trend(repo.path)
    assert {each.path: each.outcome for each in result.folders} == {
        "mended": "better",
        "rotting": "worse",
        "steady": "unclear",
    }
    assert result.verdict.startswith(
        "No clear change: fixes were 56 of 120 changes (47%) in the year to 2022 Q4"
    )
    assert trend(repo.path / "mended").verdict.startswith("Getting better: fixes were 4 of 40 changes")
    assert trend(repo.path / "rotting").verdict.startswith("Getting worse")
    assert trend(repo.path) == result == trend(repo.path, settings=Settings(cache=False))
    assert len(trend(repo.path, years=1).periods) == 5

    screen, page = terminal.render(lay_out(result)).plain, markdown.render(lay_out(result))
    for text in (screen, page):
        assert "████▂▂▂▂" in text
        assert "Unfinished" in text
        assert "Grace" not in text
    assert terminal.render(lay_out(result), unicode=False).plain.isascii()
    assert "\nmended,2021 Q1,2021-01-01,2021-03-31,False,10,8,0.8,2,0\n" in csv.render(*sheet(result))


def test_functions_are_compared_through_renames(repo, function):
    go_to(repo, "2021-01-10")
    still = function("still", 40)
    repo.commit(
        "Start", {"a.py": still + function("grows", 4) + function("shrinks", 15) + function("wrapped", 14)}
    )
    go_to(repo, "2021-04-10")
    repo.git("mv", "a.py", "b.py")
    repo.commit("Rename")
    wrapped = (
        function("wrapped", 14).replace("def wrapped", "def inner")
        + "def wrapped(value):\n    return inner(value)\n"
    )
    repo.commit("Reshape", {"b.py": still + function("grows", 13) + function("shrinks", 2) + wrapped})
    go_to(repo, "2021-07-10")
    repo.commit("Go on", {"c.py": function("new", 20)})
    result = trend(repo.path)
    worse, better = (
        [(each.path, each.function, each.cyclomatic_before, each.cyclomatic) for each in some]
        for some in (result.worse_functions, result.better_functions)
    )
    assert result.functions_since == "2021-03-31"
    assert (worse, better) == ([("b.py", "grows", 5, 14)], [("b.py", "shrinks", 16, 3)])


def test_a_rework_is_listed_only_while_no_fix_follows(repo, function):
    repo.commit("Start", {"a.py": function("solve", 8)})
    for step in range(4):
        repo.edit(f"Fix crash at {step}", "a.py", f"> {step}", f">= {step}", days=30)
    rework = repo.commit("Rewrite solve", {"a.py": repo.read("a.py").replace("value", "amount")})
    repo.commit("Add more", {"b.py": function("more")}, days=100)
    assert trend(repo.path).reworks == []  # too soon to tell
    repo.commit("Add yet more", {"c.py": function("yet")}, days=500)
    assert [(each.function, each.commit, each.fixes_before) for each in trend(repo.path).reworks] == [
        ("solve", rework, 4)
    ]
    repo.edit("Fix crash at 6", "a.py", "> 6", ">= 6")
    assert trend(repo.path).reworks == []


def test_without_history_it_says_what_is_missing(repo, function, tmp_path):
    with pytest.raises(DefectGuardError, match="no commits yet"):
        trend(repo.path)
    repo.commit("Start", {"a.py": function("a"), "docs/a.md": "text"})
    for step in range(3):
        repo.commit("Grow", {"a.py": function("a", 3 + step)}, days=100)
    with pytest.raises(DefectGuardError, match="no product code was committed in docs"):
        trend(repo.path / "docs")
    with pytest.raises(DefectGuardError, match="years must be"):
        trend(repo.path, years=0)
    for depth in ("1", "3"):
        repo.git("clone", "-q", "--depth", depth, repo.path.as_uri(), str(tmp_path / depth))
    with pytest.raises(DefectGuardError, match="unshallow"):
        trend(tmp_path / "1")
    shallow = trend(tmp_path / "3")
    assert "shallow clone" in shallow.notices[0]
    assert shallow.periods == trend(repo.path).periods[-1:]  # the quarter that the clone cuts is left out
