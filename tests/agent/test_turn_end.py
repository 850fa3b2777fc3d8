import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Nothing beyond the base install, and not its slowest part either.
PROGRAM = """
import sys
sys.modules.update(dict.fromkeys(["mcp", "pydantic", "pygls", "numpy"]))
from defectguard.cli.main import main
sys.exit(main())
"""


def run_hook(event, *flags, folder):
    given = event if isinstance(event, bytes) else json.dumps(event).encode()
    command = [sys.executable, "-c", PROGRAM, "agent-hook", *flags]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, input=given, capture_output=True, cwd=folder, env=env)


@pytest.fixture
def hook(tmp_path):
    def answer(event, *flags):
        done = run_hook(event, *flags, folder=tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return answer


@pytest.fixture
def edited(repo, function):
    repo.commit("Start", {"app/core.py": function("solve", 12)})
    repo.write({"app/core.py": function("solve", 20)})
    return repo


@pytest.fixture
def stop(edited):
    folder = str(edited.path / "app")
    return {"hook_event_name": "Stop", "session_id": "one", "cwd": folder, "stop_hook_active": False}


def test_a_session_hears_of_each_finding_once(edited, function, hook, stop):
    first = hook(stop | {"last_assistant_message": "Done \ud83d"}, "--no-cache")
    assert first.keys() == {"decision", "reason"} and first["decision"] == "block"
    assert "- app/core.py:26: solve grew more complex" in first["reason"]

    edited.write({"app/core.py": function("fresh", 30) + function("solve", 21)})
    assert hook(stop | {"stop_hook_active": True}) == {}
    later = hook(stop, "--no-cache")["reason"]
    assert "fresh is new" in later and "solve" not in later
    assert hook(stop) == {}
    assert "solve" in hook(stop | {"session_id": "two", "hook_event_name": "AfterAgent"})["reason"]


def test_it_cannot_loop_where_it_cannot_remember(edited, hook, stop):
    (edited.path / ".git/defectguard-agent").write_text("in the way")
    assert hook(stop)["decision"] == "block"
    assert hook(stop | {"stop_hook_active": True}) == {}


def test_cursor_gets_a_follow_up_message(edited, hook):
    event = {
        "hook_event_name": "stop",
        "conversation_id": "one",
        "workspace_roots": [str(edited.path)],
        "status": "completed",
        "loop_count": 0,
    }
    assert hook(event | {"loop_count": 1}) == hook(event | {"status": "aborted"}) == {}
    answer = hook(json.dumps(event).encode("utf-8-sig"))  # as on Windows
    assert answer.keys() == {"followup_message"} and "solve" in answer["followup_message"]


def test_it_is_silent_in_plan_mode_outside_git_and_without_findings(edited, hook, stop, tmp_path):
    assert hook(stop | {"permission_mode": "plan"}) == hook(stop | {"cwd": str(tmp_path)}) == {}
    edited.commit("Grow")
    assert hook(stop) == {}


@pytest.mark.parametrize(
    ("change", "flags", "cause"),
    [
        (b"", [], "not an agent's hook event"),
        (b"[]", [], "not an agent's hook event"),
        ({"hook_event_name": "UserPromptSubmit"}, [], "for the end of a turn"),
        ({}, ["--fail-on", "high"], "--fail-on"),
        ({}, [], "defectguard.toml"),
    ],
)
def test_no_fault_exits_with_the_code_that_makes_an_agent_go_on(edited, stop, change, flags, cause):
    edited.write({"defectguard.toml": "history = 3"})
    done = run_hook(change if isinstance(change, bytes) else stop | change, *flags, folder=edited.path)
    assert (done.returncode, done.stdout) == (1, b"")
    assert cause in done.stderr.decode() and b"Traceback" not in done.stderr
