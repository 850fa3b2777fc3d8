import io
import json
import os
import re
import sys
import threading
from contextlib import suppress

import pytest

from defectguard.cli import progress
from defectguard.cli.streams import save
from defectguard.errors import DefectGuardError

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs terminals, pipes and any file name")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def at_terminal(cli, *arguments, env=None):
    ours, theirs = os.openpty()
    with cli.start(*arguments, stdout=theirs, env=env) as process:
        os.close(theirs)
        output = b""
        with suppress(OSError):  # how a terminal says that the other side is gone
            while chunk := os.read(ours, 65536):
                output += chunk
    os.close(ours)
    assert process.returncode == 0
    return output.decode().replace("\r\n", "\n")


@linux_only
def test_colour_only_at_a_terminal_that_wants_it(cli, small_repo):
    piped, coloured = cli.run("scan").stdout, at_terminal(cli, "scan")
    assert "\x1b" not in piped
    assert "\x1b" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == piped
    assert at_terminal(cli, "scan", env={"NO_COLOR": "1"}) == piped


@linux_only
@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_awkward_names_in_any_encoding(cli, repo, function, encoding):
    names = ["日本.py", "caf\udce9.py", "a\n::error::b.py", "##[error].py", "=1+1.py", "[red]\x1b[2J.py"]
    repo.commit("Start", {name: function(f"run{index}") for index, name in enumerate(names)})
    env = {"PYTHONIOENCODING": encoding}
    assert cli.paths(env=env) == sorted(name.replace("\udce9", r"\xe9") for name in names)
    for arguments in ("scan", "scan -f csv", "scan -f markdown", "review"):
        output = cli.run(*arguments.split(), env=env).stdout
        assert r"caf\xe9.py" in output
        assert not re.search(r"^\s*::|##\[|\x1b", output, re.MULTILINE)


def test_output_file_takes_its_format_from_its_suffix(cli, small_repo, tmp_path):
    assert cli.run("scan", "-o", tmp_path / "risk.json").stdout == ""
    assert json.loads((tmp_path / "risk.json").read_text()) == cli.json("scan")
    cli.run("scan", "-o", tmp_path / "risk.json", "-f", "table", env={"FORCE_COLOR": "1"})
    assert (tmp_path / "risk.json").read_text(encoding="utf-8") == cli.run("scan", "-o", "-").stdout


def test_a_failed_run_keeps_the_old_report(cli, small_repo, tmp_path):
    (tmp_path / "risk.md").write_text("old")
    cli.run("review", "--budget", "lots", "-o", tmp_path / "risk.md", status=2)
    assert (tmp_path / "risk.md").read_text() == "old"


@linux_only
def test_saving_keeps_links_and_permissions(tmp_path):
    (tmp_path / "report").touch(0o600)
    (tmp_path / "link").symlink_to("report")
    save(["new"], tmp_path / "link")
    assert (tmp_path / "report").read_text() == "new"
    assert (tmp_path / "report").stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "report"]
    with pytest.raises(DefectGuardError, match="cannot write"):
        save(["new"], tmp_path / "report/below")


@linux_only
def test_saving_writes_into_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    save(["new"], tmp_path / "pipe")
    assert os.read(reader, 9) == b"new"
    os.close(reader)


@pytest.mark.parametrize(
    ("stream", "wait", "shown"), [(Terminal, 0, True), (Terminal, 3600, False), (io.StringIO, 0, False)]
)
def test_progress_shows_for_long_work_at_a_terminal(monkeypatch, stream, wait, shown):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "QUIET_SECONDS", wait)
    threads = threading.active_count()
    with progress.progress_bar() as update:
        if update:
            update("Measuring", 1200, 5000)
        assert threading.active_count() == threads
    assert ("1,200/5,000" in sys.stderr.getvalue()) == shown
