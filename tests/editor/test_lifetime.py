import os
import subprocess
import sys

import pytest
from lsprotocol import types

from defectguard.cli.main import main

# A server whose scan prints, and then never ends.
ENDLESS = """
import os, sys, time
from defectguard.cli.main import main
from defectguard.editor import analysis

def gather_facts(project, progress):
    os.write(1, b"Content-Length: 2\\r\\n\\r\\nxx")
    while True:
        progress("Measuring", 1, 2)
        time.sleep(0.01)

analysis.gather_facts = gather_facts
sys.exit(main())
"""


@pytest.mark.parametrize(("politely", "code"), [(True, 0), (False, 1)])
def test_a_long_scan_holds_up_nothing(repo, function, start, tmp_path, monkeypatch, politely, code):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    repo.commit("Start", {"core.py": function("solve", 12)})
    editor = start(repo.path, refreshes=True, python=("-c", ENDLESS))
    editor.open("core.py", function("solve", 20))
    assert len(editor.diagnostics("core.py")) == 1
    assert (editor.lenses("core.py"), editor.hover("core.py", 0)) == ({}, None)
    assert editor.until(lambda: editor.heard[types.PROGRESS][1:])[0].value["message"] == "Measuring 1/2"
    assert editor.leave(politely=politely) == (code, "Content-Length: 2\r\n\r\nxx")
    assert list(scratch.iterdir()) == []


def test_nothing_is_left_behind_once_shutdown_is_answered(repo, function, start, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    editor = start(repo.path)
    editor.open("core.py", function("solve", 20))
    editor.diagnostics("core.py")
    editor.lenses("core.py")
    assert list(scratch.iterdir())
    editor.run(editor.client.shutdown_async(None))
    editor.process.kill()
    editor.leave(politely=False)
    assert list(scratch.iterdir()) == []


def test_the_missing_extra_gives_its_install_command(monkeypatch, capfd):
    monkeypatch.delitem(sys.modules, "defectguard.editor.server", raising=False)
    monkeypatch.setitem(sys.modules, "pygls.lsp.server", None)
    assert main(["lsp"]) == 2
    assert 'pip install ".[editor]"' in capfd.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_at_a_terminal_it_points_to_the_set_up():
    ends = os.openpty()
    command = [sys.executable, "-m", "defectguard", "lsp"]
    done = subprocess.run(command, stdin=ends[1], capture_output=True, text=True, timeout=60)
    for end in ends:
        os.close(end)
    assert done.returncode == 2 and "docs/editor.md" in done.stderr
