import subprocess
import sys

import pytest

from defectguard.cli.main import main


@pytest.fixture
def risky(small_repo, function):
    small_repo.write({"app/new.py": function("fresh", 14)})
    return small_repo


def test_check_advises_and_fails_only_when_asked(cli, risky):
    first = cli.run("check")
    assert "first run: reading the git history" in first.stderr
    assert first.stdout.startswith("This change has a risk of 0.")
    assert first.stdout.splitlines()[2:6] == [
        "1 finding in the uncommitted changes (1 file)",
        "",
        "medium  app/new.py:1 fresh is new and complex",
        "  why   complexity 15; 30 lines",
    ]
    assert cli.run("check", "--fail-on", "high").stderr == ""
    failed = cli.run("check", "--fail-on", "medium", "-f", "markdown", status=1)
    assert "| medium | `app/new.py:1` `fresh` is new and complex | complexity 15;" in failed.stdout
    assert "defectguard: ignore" in failed.stderr
    assert "must be one of low, medium, high" in cli.run("check", "--fail-on", "grave", status=2).stderr


@pytest.mark.parametrize("command", [("hook",), ("check", "--staged")])
def test_a_function_over_the_limit_is_a_reason_to_read_until_a_gate_blocks_it(
    cli, small_repo, flat_function, command
):
    small_repo.write({"app/new.py": flat_function("fresh", 19)})
    small_repo.git("add", "-A")
    advice = cli.run(*command).stdout
    assert "No findings" in advice and "new function with 19 branches" in advice
    assert "fresh is new and complex" in cli.run(*command, "--fail-on", "high", status=1).stdout


def test_broken_code_is_not_called_no_code(cli, small_repo, function):
    small_repo.write({"broken.py": function("solve") + "def a(:\n  x = (\n"})
    report = cli.run("check", "-C", str(small_repo.path)).stdout
    assert report.startswith("No file could be judged") and "Not judged: broken.py (unmeasurable" in report


@pytest.mark.parametrize("format", ["table", "markdown", "github", "sarif", "gitlab"])
def test_every_format_names_the_product_files_that_were_not_judged(small_repo, function, capfd, format):
    code = function("solve")
    unjudged = {"locked.py": b"\0", "made.py": "# @generated\n" + code, "packed.js": "a();" * 200}
    left_out = dict.fromkeys(["tests/test_a.py", "vendor/a.py", "marked.py", "old/a.py"], code)
    small_repo.write(unjudged | left_out | {".gitattributes": "marked.py linguist-generated"})
    assert main(["check", "-C", str(small_repo.path), "--exclude", "old/", "--format", format]) == 0
    report = capfd.readouterr().out
    assert [path for path in unjudged | left_out if path in report] == list(unjudged)


def test_json_has_the_promised_fields(cli, risky, tmp_path):
    head = risky.commit("Add \x1b[2J | <b>")
    report = cli.json("check", "--base", "HEAD~", "-C", str(risky.path), cwd=tmp_path)
    assert {"path", "line", "function", "level", "message"} <= report["findings"][0].keys()
    ranked = {each["commit"]: each["risk"] for each in cli.json("commits")["commits"]}
    assert len(ranked) == 3 and 0 < ranked[head] == report["risk"] < 1
    assert r"Add \x1b[2J | <b>" in cli.run("commits", "HEAD~..").stdout
    assert r"\[2J \| \<b\>" in cli.run("commits", "HEAD~..", "-f", "markdown").stdout


@pytest.mark.parametrize("command", [["check", "--staged"], ["hook"]])
def test_a_commit_with_no_source_file_loads_neither_numpy_nor_lizard(small_repo, monkeypatch, command):
    small_repo.write({"README.md": "words\n"})
    small_repo.git("add", "-A")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    arguments = [sys.executable, "-X", "importtime", "-m", "defectguard", *command]
    done = subprocess.run(arguments, cwd=small_repo.path, capture_output=True, text=True, check=True)
    assert done.stdout == "No product code to judge in the staged changes\n"
    assert "typer" in done.stderr and "numpy" not in done.stderr and "lizard" not in done.stderr


@pytest.mark.parametrize("command", ["check", "commits"])
def test_options_without_effect_are_named_and_not_offered(cli, risky, command):
    plain = cli.run(command)
    given = cli.run(command, "--method", "dsl", "--source", "relink", "--label", "bugs")
    assert given.stdout == plain.stdout and "no effect" not in plain.stderr
    offered = cli.run(command, "--help").stdout
    for option in ("--method", "--source", "--label"):
        assert f"note: {option} has no effect on {command}" in given.stderr and option not in offered
