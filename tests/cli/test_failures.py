import os

import pytest

from defectguard.cli.main import main


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("scna", "Did you mean 'scan'?"),
        ("scan --tpo 3", "--tpo"),
        ("scan --top 0", "--top"),
        ("scan nowhere", "nowhere"),
        ("scan --exclude *", "source file"),
        ("scan --method corral", "did you mean 'coral'?"),
        ("scan --source aeem", "aeem"),
        ("scan --model nowhere", "nowhere"),
        ("scan --format xml", "--format"),
        ("scan --output nowhere/report.json", "there is no folder nowhere"),
        ("scan --output app", "it is a folder"),
        ("review --budget lots", "lots"),
        ("review --format sarif", "--format"),
        ("explain", "FILE"),
        ("explain app", "app"),
        ("explain app/core.py --output app/../app/core.py", "would overwrite"),
        ("backtest --at nonsense", "nonsense"),
        ("train nowhere --output model", "nowhere"),
    ],
)
def test_bad_input_is_one_line_and_exit_code_2(small_repo, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(small_repo.path)
    assert main(arguments.split()) == 2
    stdout, stderr = capsys.readouterr()
    (line,) = stderr.splitlines()
    assert line.startswith("error: ")
    assert cause in line
    assert stdout == ""
    assert small_repo.git("status", "--porcelain") == ""


def test_an_error_keeps_a_path_as_text(cli):
    stderr = cli.run("scan", "a\n::error::\x1b[2J", status=2).stderr
    assert stderr.startswith(r"error: a\n::error::\x1b[2J")


def test_broken_settings(cli, small_repo):
    small_repo.write({"pyproject.toml": "[tool.defectguard]\nhistroy = false"})
    assert cli.run("scan", status=2).stderr.endswith("did you mean 'history'?\n")


@pytest.mark.parametrize(
    ("error", "status"), [(ZeroDivisionError, 3), (EOFError, 3), (KeyboardInterrupt, 130)]
)
def test_bugs_and_interrupts_have_their_own_codes(small_repo, monkeypatch, capsys, error, status):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("defectguard.api.scan.scan_project", fail)
    assert main(["scan", str(small_repo.path)]) == status
    stderr = capsys.readouterr().err
    assert (error.__name__ in stderr and "this is a bug" in stderr) if status == 3 else stderr == ""


@pytest.mark.parametrize("format", ["table", "json"])
def test_a_closed_pipe_is_no_error(cli, small_repo, format):
    reader, writer = os.pipe()
    os.close(reader)
    assert cli.run("scan", "-f", format, stdout=writer).stderr == ""
    os.close(writer)
