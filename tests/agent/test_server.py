import asyncio
import json
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

from defectguard.api.check import check
from defectguard.api.explain import explain
from defectguard.api.scan import scan
from defectguard.cli.main import main

ROOT = Path(__file__).parents[2]
NAME = "pkg/mod08.py"


def ask(folder, *calls, flags=()):
    """Calls a real server through the SDK's client, all at once. Gives each answer, or its error's text."""
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "defectguard", "mcp", *flags],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )

    async def talk():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["check_change", "before_editing", "riskiest"]
            assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)
            return await asyncio.gather(*(client.call_tool(*call) for call in calls))

    answers = []
    for result in asyncio.run(talk()):
        [text] = [block.text for block in result.content]
        assert result.is_error or json.loads(text) == result.structured_content
        answers.append(text if result.is_error else result.structured_content)
    return answers


def test_the_tools_give_the_commands_results_briefly_and_change_nothing(busy_repo, function):
    busy_repo.commit("Add a parser", {"parser.py": function("parse", 30)})
    busy_repo.write({"many.py": "".join(function(f"fresh{index}", 30) for index in range(12))})
    status = busy_repo.git("status", "--porcelain")
    answers = work, commits, file, named, at_line, riskiest = ask(
        busy_repo.path / "pkg",
        ("check_change", {}),
        ("check_change", {"base": "HEAD~"}),
        ("before_editing", {"path": NAME}),
        ("before_editing", {"path": NAME, "function": "task8_2"}),
        ("before_editing", {"path": str(busy_repo.path / NAME), "line": 2}),
        ("riskiest", {"folder": "pkg", "top": 3}),
    )
    assert busy_repo.git("status", "--porcelain") == status
    assert max(len(json.dumps(answer)) for answer in answers) < 5000

    assert [(each["place"], each["next_step"]) for each in work["findings"]] == [
        (f"{each.path}:{each.line}", each.next_step) for each in check(busy_repo.path).findings[:10]
    ]
    assert work["summary"].startswith("12 findings") and "Only the 10" in work["notices"][-1]
    assert [each["function"] for each in commits["findings"]] == ["parse"]
    assert [each["function"] for each in commits["read_first"]] == ["parse"]

    explained = explain(busy_repo.path / NAME)
    assert file["file"]["level"] == explained.file.level
    assert file["functions"][0]["function"] == "task8_0"
    assert [fix[:7] for fix in file["latest_fixes"]] == [fix.commit[:7] for fix in explained.fixes[:5]]
    assert ([each["function"] for each in named["functions"]], named["latest_fixes"]) == (["task8_2"], [])
    assert (at_line["functions"], at_line["latest_fixes"]) == (file["functions"][:1], file["latest_fixes"])

    scanned = scan(busy_repo.path / "pkg", top=3)
    assert [each["path"] for each in riskiest["files"]] == [each.path for each in scanned.files]
    assert [each["function"][-2:] for each in riskiest["functions"]] == ["_0"] * 3


def test_a_change_gets_its_tests_and_the_file_that_it_missed(half_made_change):
    [answer] = ask(half_made_change.path, ("check_change", {}))
    assert [each.split()[0] for each in answer["tests_to_run"]] == ["tests/test_format.py"]
    assert [each.split()[0] for each in answer["usually_changed_too"]] == ["writer.py"]


def test_bad_input_is_an_error_that_names_its_cause(repo, function):
    repo.commit("Start", {"core.py": function("solve"), "tests/test_core.py": function("test_solve")})
    calls = {
        "no such file": ("before_editing", {"path": "missing.py"}),
        "is skipped (test)": ("before_editing", {"path": "tests/test_core.py"}),
        "did you mean solve?": ("before_editing", {"path": "core.py", "function": "solv"}),
        "is a folder": ("before_editing", {"path": "tests"}),
        "null character": ("before_editing", {"path": "core\0.py"}),
        "is not a commit": ("check_change", {"base": "--output=written"}),
        "greater than or equal to 1": ("riskiest", {"top": 0}),
    }
    for cause, answer in zip(calls, ask(repo.path, *calls.values()), strict=True):
        assert cause in answer


def test_it_serves_one_repository_with_its_worktrees(repo, make_repo, function, tmp_path):
    other = make_repo(tmp_path / "other")
    other.commit("Start", {"private.py": function("private")})
    repo.commit("Start", {"core.py": function("solve")})
    (repo.path / "link").symlink_to(other.path)
    repo.git("worktree", "add", "-q", str(tmp_path / "second"))
    (tmp_path / "second/new.py").write_text(function("fresh", 30))
    second, *refused = ask(
        other.path,
        ("check_change", {"folder": str(tmp_path / "second")}),
        ("check_change", {"folder": str(other.path)}),
        ("before_editing", {"path": "link/private.py"}),
        ("riskiest", {"folder": ".."}),
        flags=["-C", str(repo.path)],
    )
    assert [each["function"] for each in second["findings"]] == ["fresh"]
    assert all(f"is outside {repo.path}" in answer for answer in refused)


def test_the_missing_extra_gives_its_install_command(monkeypatch, capfd):
    monkeypatch.delitem(sys.modules, "defectguard.agent.server", raising=False)
    monkeypatch.setitem(sys.modules, "mcp.server.mcpserver", None)
    assert main(["mcp"]) == 2
    assert 'pip install ".[agent]"' in capfd.readouterr().err
