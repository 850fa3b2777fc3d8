"""What Windows and macOS do differently. Where this system does not, the test makes it."""

import errno
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from defectguard import DefectGuardError, scan
from defectguard.cli import streams
from defectguard.cli.main import main
from defectguard.repo.paths import real_path

ROOT = Path(__file__).parents[1]
SERVER = """
import subprocess, sys
from defectguard.cli.main import main
from defectguard.editor import server

def serve(settings_for, reader, writer):
    subprocess.run([sys.executable, "-c", "import sys; print('a worker read', sys.stdin.buffer.read())"])
    writer.write(reader.read())
    writer.flush()
    return 0

server.serve = serve
sys.exit(main(["lsp"]))
"""


def test_a_git_in_the_scanned_folder_is_not_run(repo, function, monkeypatch):
    repo.commit("Start", {"app.py": function("run")})
    if sys.platform == "win32":
        shutil.copy(Path(os.environ["SYSTEMROOT"], "System32/hostname.exe"), repo.path / "git.exe")
    else:
        repo.write({"git": "#!/bin/sh\nexit 1\n"})
        (repo.path / "git").chmod(0o755)
        monkeypatch.setenv("PATH", f".::{os.environ['PATH']}")
    monkeypatch.chdir(repo.path)
    assert [file.path for file in scan(".").files] == ["app.py"]


def test_the_language_servers_workers_do_not_share_its_input():
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", SERVER], input=b"a\r\n\x1ab\n", capture_output=True, env=env)
    assert (done.stdout, done.stderr.strip()) == (b"a\r\n\x1ab\n", b"a worker read b''")


def test_an_invalid_argument_is_a_closed_pipe_on_windows_alone(monkeypatch):
    def write(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(streams, "_write", write)
    monkeypatch.setattr(sys, "platform", "win32")
    streams.show("text")
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(DefectGuardError, match="cannot write to standard output"):
        streams.show("text")


def test_a_pipe_on_windows_gets_utf_8(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    streams.show("café 日本.py")
    assert sys.stdout.buffer.getvalue().decode() == "café 日本.py"


@pytest.fixture
def ignores_case(tmp_path):
    (tmp_path / "probe").touch()
    return (tmp_path / "PROBE").exists()


@pytest.fixture
def any_case(tmp_path, ignores_case, monkeypatch):
    """Finds the lower-case names in tmp_path however they are typed."""
    lstat, top = os.lstat, str(tmp_path)

    def lenient(path, **options):
        if isinstance(path, str | Path) and str(path).startswith(top):
            path = top + str(path).removeprefix(top).lower()
        return lstat(path, **options)

    if not ignores_case:
        monkeypatch.setattr(os, "lstat", lenient)


def test_a_path_may_be_typed_in_another_letter_case(repo, function, tmp_path, any_case):
    repo.commit("Start", {"app/core.py": function("solve"), "other.py": function("other")})
    assert [file.path for file in scan(tmp_path / "Project/APP/Core.py").files] == ["app/core.py"]


def test_an_input_in_another_letter_case_is_not_overwritten(repo, function, any_case, capfd):
    repo.commit("Start", {"core.py": function("solve")})
    assert main(["scan", str(repo.path / "core.py"), "-f", "json", "-o", str(repo.path / "CORE.py")]) == 2
    assert "would overwrite an input" in capfd.readouterr().err


def test_names_that_differ_in_case_stay_apart_where_the_disk_keeps_them_so(tmp_path, ignores_case):
    if ignores_case:
        pytest.skip("this disk ignores case")
    for name in ("a", "A", "b"):
        (tmp_path / name).touch()
    assert [real_path(tmp_path / name).name for name in "aAbB"] == list("aAbB")
