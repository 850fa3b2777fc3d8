import pytest
from lsprotocol import types

from defectguard.api.check import check


@pytest.fixture
def project(repo, function):
    repo.commit("Start", {"app/core.py": function("solve", 12), "tests/test_core.py": "pass\n"})
    return repo


def test_an_unsaved_buffer_gets_the_findings_of_check_until_it_is_committed(project, function, start):
    editor, name = start(project.path, "--stdio"), "app/core.py"
    editor.open(name)
    assert editor.diagnostics(name) == []
    for branches in range(13, 21):  # faster than the server answers
        editor.type(name, function("solve", branches))
    [shown] = editor.diagnostics(name)
    assert project.read(name) == function("solve", 12)

    editor.save(name)
    project.write({"tests/test_core.py": "assert True\n"})
    [finding] = check(project.path).findings
    assert shown.message == f"{finding.level}: {finding.message}" and "complexity 13 -> 21" in shown.message
    assert shown.range.start == types.Position(finding.line - 1, 4)
    assert (shown.source, shown.code) == ("defectguard", "risky-function-worsened")
    assert shown.severity == types.DiagnosticSeverity.Warning

    project.commit("Grow")
    editor.until(lambda: editor.diagnostics(name) == [])
    editor.type(name, function("solve", 30))
    assert "complexity 21 -> 31" in editor.diagnostics(name)[0].message
    editor.close(name)
    assert editor.diagnostics(name) == []


def test_advice_is_information(busy_repo, start):
    editor, name = start(busy_repo.path), "pkg/mod08.py"
    editor.open(name, busy_repo.read(name).replace("task8_0_step_0 +", "task8_0_step_0 -", 1))
    [shown] = editor.diagnostics(name)
    assert shown.message.startswith("advice: task8_0 ")
    assert shown.severity == types.DiagnosticSeverity.Information


def test_broken_syntax_and_odd_documents_leave_the_server_working(project, function, start):
    editor, name, risky = start(project.path), "app/core.py", function("solve", 20)
    editor.open(name)
    for broken in ("", "def (:\n", 'def solve(value):\n    """', "\0\1\2", "x = '\ud83d'\n", "(" * 5000):
        editor.type(name, broken)
        assert editor.diagnostics(name) == []
        editor.lenses(name)
        assert editor.hover(name, 10_000) is None
    for other in ("untitled:Untitled-1", "README.md"):
        editor.open(other, risky)
        editor.type(other, risky * 2)
        assert (editor.lenses(other), editor.hover(other, 0)) == ({}, None)
    project.write({".gitignore": "out/\n", "out/made.py": risky})
    for left_out in ("tests/test_core.py", "out/made.py"):
        editor.open(left_out, risky)
        assert editor.diagnostics(left_out) == []
    editor.open("new folder/größe #1.py", risky)  # never saved
    assert "solve is new and complex" in editor.diagnostics("new folder/größe #1.py")[0].message
    editor.type(name, risky)
    assert len(editor.diagnostics(name)) == 1


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 1), ("utf-16", 2), ("utf-32", 4)])
def test_positions_are_in_the_editors_units_and_lines(repo, function, start, encoding, width):
    head = "\f\n# a\u2028b\x85c\n"  # none of these ends a line
    repo.commit("Start", {"größe.py": head + function("größe", 12)})
    line = "    if value == '😀é漢' or a or b or c or d:"
    editor = start(repo.path, encoding=encoding)
    text = head + function("größe", 12).replace(
        "    return", f"{line}\n        value = 1\n" * 3 + "    return"
    )
    editor.open("größe.py", text.replace("\n", "\r\n"))
    [shown] = editor.diagnostics("größe.py")
    end = len(line.encode(encoding if width == 1 else f"{encoding}-le")) // width
    assert shown.range == types.Range(types.Position(27, 4), types.Position(27, end))
    editor.lenses("größe.py")
    assert "`größe`" in editor.hover("größe.py", 2).contents.value


def test_a_file_outside_git_is_scored_alone_until_it_has_a_repository(tmp_path, make_repo, function, start):
    (tmp_path / "lone.py").write_text(function("solve", 40))
    (tmp_path / "other.py").write_text(function("other"))
    (tmp_path / "empty.py").write_text("")
    editor = start(tmp_path)
    for name in ("lone.py", "empty.py", "unsaved.py"):
        editor.open(name, function("solve", 40))
        assert editor.diagnostics(name) == []
        editor.lenses(name)
    shown = editor.hover("lone.py", 0).contents.value
    assert "complexity 41" in shown and "ranked 1 of 1 file" in shown

    make_repo(tmp_path)
    editor.save("lone.py")
    assert "is new and complex" in editor.until(lambda: editor.diagnostics("lone.py"))[0].message


def test_each_repository_has_its_own_settings(tmp_path, make_repo, function, start):
    make_repo(tmp_path / "one").commit("Start", {"a.py": "pass\n"})
    make_repo(tmp_path / "two").commit("Start", {"a.py": "pass\n", "defectguard.toml": 'ignore = ["a.py"]'})
    editor = start(tmp_path, "--exclude", "b.py")
    for name, count in (("one/a.py", 1), ("two/a.py", 0), ("two/c.py", 1), ("one/b.py", 0)):
        editor.open(name, function("solve", 20))
        assert len(editor.diagnostics(name)) == count


def test_a_fault_in_the_settings_is_shown_once_and_mending_it_needs_no_restart(project, function, start):
    project.write({"defectguard.toml": "histroy = false\n"})
    editor, name = start(project.path), "app/core.py"
    editor.open(name)
    for branches in (19, 20):
        editor.type(name, function("solve", branches))
        editor.save(name)
        assert (editor.diagnostics(name), editor.lenses(name)) == ([], {})
    project.write({"defectguard.toml": "history = false\n"})
    editor.until(lambda: editor.diagnostics(name))
    [error] = editor.errors
    assert "unknown setting 'histroy'; did you mean 'history'?" in error
    assert editor.leave() == (0, "")


def test_opening_a_file_is_no_edit_whatever_its_encoding(repo, start):
    def source(limit):
        return f'def greet(name):\n    if len(name) > {limit}:\n        return "Grüße"\n    return name\n'

    encodings = ("latin-1", "utf-16", "utf-8-sig")
    for limit in range(5):
        repo.commit("Fix the greeting", {f"{each}.py": source(limit).encode(each) for each in encodings})
    editor = start(repo.path)
    for each in encodings:
        editor.open(f"{each}.py", source(4))
        assert editor.diagnostics(f"{each}.py") == [], each
        editor.type(f"{each}.py", source("4 and name"))
        assert [shown.range.start.line for shown in editor.diagnostics(f"{each}.py")] == [1], each


def test_undoing_a_fix_at_the_end_of_a_file_is_shown_on_a_line_that_exists(repo, start):
    before = "def close(stream):\n    stream.flush()\n"
    repo.commit("Start", {"io.py": before})
    repo.commit("Fix leak of the lock on close", {"io.py": before + "    stream.lock.release(force=True)\n"})
    editor = start(repo.path)
    editor.open("io.py", before.rstrip())
    [shown] = editor.diagnostics("io.py")
    assert "Fix leak of the lock" in shown.message and shown.range.start.line == 1
    [action] = editor.actions("io.py", shown.range)
    editor.apply("io.py", action)
    assert editor.diagnostics("io.py") == []
