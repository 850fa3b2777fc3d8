import json
import math
import re
import shutil
from pathlib import Path

import pytest

from defectguard import DefectGuardError, Settings, explain, review, scan
from defectguard.datasets.model_files import bundled_folder

HOT = {f"pkg/mod{index:02}.py" for index in range(8, 14)}


def test_history_lifts_often_fixed_files_above_bigger_ones(busy_repo):
    result = scan(busy_repo.path, top=6)
    assert {file.path for file in result.files} == HOT
    assert result.totals.files == 40
    for file in result.files:
        assert file.fix_probability == file.risk > file.functions[0].risk
        assert file.functions[0].name.endswith("_0")
        assert any("in the last year" in reason for reason in file.reasons)
    static = scan(busy_repo.path, top=6, settings=Settings(history=False)).files
    assert not HOT & {file.path for file in static}
    assert {file.fix_probability for file in static} == {None}


def test_probabilities_follow_the_repositorys_own_rate(busy_repo, make_project, tmp_path):
    for project in (busy_repo, make_project(tmp_path / "other", seed=0)):
        files = scan(project.path).files
        log = project.git(
            "log", f"--since={project.time - 365 * 86400}", "--grep=^Fix", "--name-only", "--format="
        )
        assert sum(file.fix_probability for file in files) == pytest.approx(len(set(log.split())), rel=0.4)


def test_messages_that_never_speak_of_fixes_give_no_probability(busy_repo):
    files = scan(busy_repo.path, settings=Settings(not_fix_patterns=("total",))).files
    assert {file.fix_probability for file in files} == {None}


def test_scores_do_not_depend_on_the_paths_asked_for(busy_repo):
    whole = {file.path: file for file in scan(busy_repo.path).files}
    assert scan(busy_repo.path / "pkg/mod09.py").files == [whole["pkg/mod09.py"]]


@pytest.mark.parametrize("method", ["coral", "dsl", "ccpdp"])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_small_tidy_project_has_no_high_file(repo, function, method, count):
    repo.write({f"m{index}.py": function(f"f{index}", 1 + index) for index in range(count)})
    for _ in ("no commit", "one commit", "two commits"):
        result = scan(repo.path, settings=Settings(method=method))
        assert (result.totals.files, result.totals.high) == (count, 0)
        assert all(0 < file.risk < 0.5 and file.reasons for file in result.files)
        repo.commit("Work", {"m0.py": repo.read("m0.py") + "LIMIT = 1\n"})


def test_identical_files_tie(tmp_path, function):
    for name in "bca":
        (tmp_path / f"{name}.py").write_text(function("same"))
    files = scan(tmp_path).files
    assert [file.path for file in files] == ["a.py", "b.py", "c.py"]
    assert len({file.risk for file in files}) == 1


def test_which_files_are_found(repo, function, tmp_path):
    (tmp_path / "secret.py").write_text(function("secret"))
    files = {name: function("run") for name in ("kept.py", "gen.py", "vendor/lib.py", "tests/test_it.py")}
    repo.commit("Start", files | {".gitignore": "ignored.py", ".gitattributes": "gen.py linguist-generated"})
    repo.write({"untracked.py": function("run"), "ignored.py": function("run"), "blob.c": b"\0\1\2" * 99})
    (repo.path / "link.py").symlink_to(tmp_path / "secret.py")
    result = scan(repo.path)
    assert {file.path for file in result.files} == {"kept.py", "untracked.py"}
    assert {each.path: each.reason.partition(":")[0] for each in result.skipped} == {
        "blob.c": "binary",
        "gen.py": "generated",
        "link.py": "symlink",
        "tests/test_it.py": "test",
        "vendor/lib.py": "vendored",
    }
    with pytest.raises(DefectGuardError, match=r"tests/test_it.py is skipped \(test\); --include"):
        scan(repo.path / "tests/test_it.py")


def test_a_model_from_a_later_release_is_refused(busy_repo, tmp_path):
    model = Path(shutil.copytree(bundled_folder(), tmp_path / "model"))
    weights = json.loads((model / "risk.json").read_text())
    weights["with_history"]["files"]["slopes"]["moon_phase"] = 1
    (model / "risk.json").write_text(json.dumps(weights))
    with pytest.raises(DefectGuardError, match="moon_phase"):
        scan(busy_repo.path, settings=Settings(model=str(model)))


def test_review_starts_where_fixes_land(busy_repo):
    result = review(busy_repo.path, budget=50)
    assert {region.function for region in result.regions[:6]} == {f"task{index}_0" for index in range(8, 14)}
    assert 40 <= result.lines <= 50
    assert result.expected_fix_share > 2 * result.lines / result.total_lines
    assert re.fullmatch(r"fixed \d+ times in the last year \(\w{7}\)", result.regions[0].reasons[0])


def test_a_full_review_holds_each_line_of_code_once(busy_repo):
    result = review(busy_repo.path, budget="100%")
    listed = [(r.path, line) for r in result.regions for line in range(r.start_line, r.end_line + 1)]
    code = [
        (f"pkg/{file.name}", number)
        for file in (busy_repo.path / "pkg").iterdir()
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if line
    ]
    assert sorted(listed) == sorted(code)
    assert result.expected_fix_share == pytest.approx(1)
    assert any(
        region.whole_function and region.end_line - region.start_line > 10 for region in result.regions
    )


@pytest.mark.parametrize(("budget", "lines"), [("1,000", 1000), (" 30 lines", 30), ("50 %", 4), ("12,5%", 1)])
def test_budgets_as_people_type_them(tmp_path, function, budget, lines):
    (tmp_path / "a.py").write_text(function("run"))
    result = review(tmp_path, budget=budget)
    assert result.budget_lines == lines
    assert bool(result.regions) != bool(result.notices)


@pytest.mark.parametrize("budget", [0, -5, "0%", "101%", "0.2", "many", "", "1e9", "9" * 5000])
def test_unusable_budgets(tmp_path, budget):
    with pytest.raises(DefectGuardError, match="the budget must be"):
        review(tmp_path, budget=budget)


@pytest.mark.parametrize("settings", [Settings(), Settings(history=False), Settings(method="dsl")])
def test_contributions_add_up_to_the_score(busy_repo, settings):
    result = explain(busy_repo.path / "pkg/mod09.py", settings=settings)
    total = result.baseline_log_odds + sum(part.log_odds for part in result.contributions)
    assert 1 / (1 + math.exp(-total)) == pytest.approx(result.file.risk)
    assert scan(busy_repo.path, settings=settings).files[result.rank - 1] == result.file


def test_explain_gives_evidence_and_a_next_step(busy_repo):
    for step in range(7):
        pair = ("pkg/mod09.py", "pkg/mod30.py")
        busy_repo.commit("Extend", {name: f"{busy_repo.read(name)}LIMIT = {step}\n" for name in pair})
    result = explain(busy_repo.path / "pkg/mod09.py")
    hashes = busy_repo.git("log", "--grep=^Fix", "--format=%H", "pkg/mod09.py").split()
    assert [fix.commit for fix in result.fixes] == hashes
    assert [(each.path, each.shared_commits) for each in result.changes_with] == [("pkg/mod30.py", 7)]
    assert 0 < result.maintainability_index < 100
    assert result.next_step.startswith("Start with task9_0 (pkg/mod09.py:1). Add a test for the fix")
    assert hashes[0][:7] in result.next_step


def test_outside_git_explain_agrees_with_a_scan_of_the_current_folder(tmp_path, function, monkeypatch):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/old.py").write_text(function("run") + "print 'python 2'\n")
    (tmp_path / "main.py").write_text(function("main", 9))
    monkeypatch.chdir(tmp_path)
    result = explain("lib/old.py")
    assert (result.rank, result.maintainability_index) == (2, None)
    assert result.file == scan().files[1]


def test_the_documented_example_runs(busy_repo, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    monkeypatch.chdir(busy_repo.path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert "pkg/mod09.py" in capsys.readouterr().out


def test_the_busiest_file_of_a_tiny_young_project_is_not_high(repo, function):
    files = {f"{name}.py": "LIMIT = 1\n" for name in "abcd"}
    repo.commit("Start", files | {"cli.py": "".join(function(f"command{index}") for index in range(7))})
    for step in range(30):
        repo.edit(
            "Extend" if step % 9 else "Fix crash", "cli.py", "value > 0", f"value > 0{step} or value > 0"
        )
    assert scan(repo.path).totals.high == 0


def test_scores_do_not_jump_with_the_first_commits(repo, function):
    repo.write({f"m{index}.py": function(f"f{index}", 1 + index**2 // 9) for index in range(40)})
    plain = {file.path: file.risk for file in scan(repo.path).files}
    repo.commit("Import")
    assert {file.path: file.risk for file in scan(repo.path).files} == pytest.approx(plain)
    repo.write({"m0.py": repo.read("m0.py") + "LIMIT = 1\n"})
    assert {file.path: file.risk for file in scan(repo.path).files} == pytest.approx(plain, abs=0.01)


def test_slips_in_settings(busy_repo):
    assert scan(busy_repo.path, settings=Settings(exclude=("./pkg/mod0*",))).totals.files == 30
    with pytest.raises(DefectGuardError, match="unknown source 'aeem': choose from aeeem"):
        scan(busy_repo.path, settings=Settings(source="aeem"))
    with pytest.raises(DefectGuardError, match="give that table as --source"):
        scan(busy_repo.path, settings=Settings(label="bug"))


def test_no_reason_repeats_another(busy_repo):
    for file in scan(busy_repo.path, settings=Settings(method="dsl")).files:
        assert " ".join(file.reasons).count("lines of code") <= 1
