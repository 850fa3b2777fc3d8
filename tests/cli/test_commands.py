import csv
import io
import re
from pathlib import Path

import pytest
import typer

from defectguard import __version__
from defectguard.cli.app import make_app


def imported_by(cli, *arguments):
    log = cli.run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    return set(re.findall(r"^import time:.*\| +(\w+)", log, re.MULTILINE))


def test_version_and_help(cli):
    assert cli.run("--version").stdout == f"defectguard {__version__}\n"
    assert "scan" in cli.run().stdout
    assert "--no-history" in cli.run("explain", "-h").stdout


def test_the_list_of_commands_cuts_no_sentence_short(cli):
    listed = cli.run("--help", env={"COLUMNS": "80"}).stdout.partition("Commands:")[2]
    assert "trend" in listed and "..." not in listed


def test_each_command_can_be_built_alone():
    names = typer.main.get_command(make_app()).commands.keys() - {"datasets"}
    assert all(list(typer.main.get_command(make_app(name)).commands) == [name] for name in names)


def test_completion(cli):
    env = {"_DEFECTGUARD_COMPLETE": "complete_bash", "COMP_WORDS": "defectguard scan --method c"}
    assert cli.run(env=env | {"COMP_CWORD": "3"}).stdout.split() == ["coral", "ccpdp"]


def test_every_option_is_documented():
    pages = "".join(page.read_text() for page in (Path(__file__).parents[2] / "docs").rglob("*.md"))
    shown = [
        command for command in typer.main.get_command(make_app()).commands.values() if not command.hidden
    ]
    options = {
        name
        for command in shown
        for each in command.params
        if not getattr(each, "hidden", False)
        for name in each.opts
    }
    assert "--budget" in options
    assert [name for name in options if name.startswith("--") and name not in pages] == []


def test_heavy_libraries_load_only_when_needed(cli, small_repo):
    assert not imported_by(cli, "--help") & {"numpy", "lizard", "rich"}
    table, as_json = imported_by(cli, "scan"), imported_by(cli, "scan", "--format", "json")
    assert {"numpy", "rich"} <= table
    assert not table & {"pandas", "scipy", "sklearn"}
    assert "rich" not in as_json
    assert "numpy" not in imported_by(cli, "scan")  # a repeat


def test_scan_json_keeps_the_contract(cli, small_repo):
    report = cli.json("scan", ".")
    core, util = report["files"]
    assert report["schema_version"] == 1
    assert (core["path"], core["language"].lower()) == ("app/core.py", "python")
    assert 0 <= util["risk"] < core["risk"] <= 1
    assert {"level", "metrics", "reasons"} <= set(core)
    expected = {"name": "solve", "start_line": 1, "end_line": 26, "cyclomatic": 13}
    assert expected.items() <= core["functions"][0].items()
    assert report["skipped"] == [{"path": "tests/test_core.py", "reason": "test"}]


def test_people_get_a_top_and_programs_get_everything(cli, busy_repo):
    table = cli.run("scan")
    assert table.stdout.startswith("The 15 riskiest of 40 files")
    assert max(map(len, table.stdout.splitlines())) <= 80
    assert re.search(r"pkg/mod\d+\.py:\d+ task", table.stdout)
    assert table.stderr == ""
    assert cli.run("scan", "-f", "markdown").stdout.count("\n| ") == 2 + 15
    rows = list(csv.DictReader(io.StringIO(cli.run("scan", "-f", "CSV").stdout)))
    files = cli.json("scan")["files"]
    assert [(row["path"], float(row["risk"])) for row in rows] == [(f["path"], f["risk"]) for f in files]
    assert len(rows) == 40
    assert set(files[0]["metrics"]) <= set(rows[0])
    assert cli.json("scan", "--top", "3")["files"] == files[:3]


def test_flags_win_over_the_file_and_patterns_add_up(cli, small_repo):
    small_repo.write({"defectguard.toml": 'history = false\nexclude = ["util.py"]\nmethod = "dsl"'})
    report = cli.json("scan", cwd=small_repo.path / "app")
    assert (report["history"]["state"], report["method"]) == ("off", "dsl")
    report = cli.json("scan", "--history", "--method", "coral")
    assert (report["history"]["state"], report["method"]) == ("complete", "coral")
    assert cli.paths("--include", "tests/", "--exclude", "app/core.py") == ["tests/test_core.py"]


def test_cache_flags(cli, small_repo, tmp_path):
    uncached = cli.json("scan", "--no-cache")
    assert cli.json("scan", "--cache-dir", tmp_path / "cache") == uncached
    assert any((tmp_path / "cache").iterdir())
    assert not (small_repo.path / ".git/defectguard").exists()


def test_review_keeps_to_its_budget(cli, busy_repo):
    regions = cli.json("review", "--budget", "60")["regions"]
    assert 30 < sum(region["end_line"] - region["start_line"] + 1 for region in regions) <= 60
    place = "{path}:{start_line}".format(**cli.json("review", "--budget", "60")["entries"][0])
    assert place in cli.run("review", "--budget", "60").stdout
    assert f"`{place}`" in cli.run("review", "-b", "60", "-f", "markdown").stdout
    assert "Complexity over time" in cli.run("explain", place).stdout


def test_review_lists_ten_things_unless_given_a_budget(cli, busy_repo):
    assert cli.run("review", "-f", "markdown").stdout.count("- [ ]") == 10
    assert cli.run("review", "-f", "markdown", "--budget", "500").stdout.count("- [ ]") > 10


@pytest.mark.parametrize("format", ["table", "markdown", "json"])
def test_explain_shows_the_fix_and_the_function(cli, small_repo, format):
    report = cli.run("explain", "core.py", "-f", format, cwd=small_repo.path / "app").stdout
    for evidence in ("app/core.py", "Fix overflow in solve", small_repo.git("rev-parse", "HEAD")[:7]):
        assert evidence in report


def test_backtest_ends_with_its_verdict(cli, busy_repo):
    report = cli.json("backtest")
    assert (report["files"], report["outcome"]) == (40, "too few fixes")
    assert report["verdict"].startswith("Cannot tell: too few fixes")
    assert " ".join(cli.run("backtest").stdout.split()).endswith(report["verdict"])
    recent = cli.run("backtest", "--at", "HEAD~10", "-f", "markdown")
    assert "### Verdict" in recent.stdout
    assert "In the next 60 days" in recent.stdout and "AUC" not in recent.stdout
    assert busy_repo.git("status", "--porcelain") == ""


def test_a_trained_model_changes_the_scores(cli, busy_repo, make_project, tmp_path):
    teacher = make_project(tmp_path / "teacher", seed=1)
    assert cli.run("train", teacher.path, "--output", tmp_path / "model", "--snapshots", "3").stdout
    assert cli.json("scan", "--model", tmp_path / "model")["files"] != cli.json("scan")["files"]


def test_explain_takes_a_place_as_reports_print_it(cli, small_repo):
    report = cli.json("explain", "app/core.py:1-9", cwd=small_repo.path / "tests")
    assert report["file"]["path"] == "app/core.py"
