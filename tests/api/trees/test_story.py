from pathlib import Path

import pytest

from defectguard import DefectGuardError, Settings, explain
from defectguard.api.inputs.targets import Target, parse_target
from defectguard.report.formats import terminal
from defectguard.report.layouts import lay_out

SHAPES = """import math


class Circle:
    def area(self):
        return math.pi

    def scale(self, by):
        def step(x):
            return x * by

        return step(self)


class Square:
    def area(self):
        return 1
"""


def test_a_story_follows_a_function_through_renames(repo, function):
    other = function("other", 9)
    repo.commit("Start", {"old.py": other + function("total", 4), "tests/test_total.py": "assert 1\n"})
    repo.write({"tests/test_total.py": "assert 1\nassert total(9)\n"})
    tested = repo.commit("Fix a wrong total", {"old.py": other + function("total", 5)})
    repo.edit("Fix a crash elsewhere", "old.py", "other_step_1", "other_step_1 + 1")
    repo.commit("Move", {"new.py": repo.read("old.py"), "old.py": None})
    repo.edit("Give it a better name", "new.py", "def total(", "def sum_up(")
    bare = repo.edit(
        "Fix a crash on none",
        "new.py",
        "    return total_",
        "    if value is None:\n        fail()\n    return total_",
    )
    repo.write({"new.py": "LIMIT = 1\n" + repo.read("new.py")})

    result = explain(repo.path / "new.py", function="sum_up")
    story = result.story
    assert [(fix.commit, fix.tests) for fix in story.fixes] == [(bare, []), (tested, ["tests/test_total.py"])]
    assert story.function.history.fixes == 2
    assert [(each.name, each.cyclomatic) for each in story.complexity] == [
        ("total", 5),
        ("total", 6),
        ("sum_up", 6),
        ("sum_up", 7),
    ]
    assert story.tests == ["tests/test_total.py"]
    assert story.next_step.startswith(f"Add a test for the fix {bare[:7]}")
    assert explain(repo.path / "new.py", line=story.function.end_line).story == story
    text = terminal.render(lay_out(result)).plain
    assert "changed no test file" in text and "5 as total" in text and "crash elsewhere" not in text


def test_a_long_story_is_sampled_from_first_to_last(repo, function):
    commits = [("Extend", "Ada", {"a.py": function("run", size)}) for size in range(1, 30)]
    repo.commit_quickly(commits, days=1)
    sizes = [each.cyclomatic for each in explain(repo.path / "a.py", line=1).story.complexity]
    assert (len(sizes), sizes[0], sizes[-1]) == (7, 2, 30) and sizes == sorted(sizes)


@pytest.fixture
def shapes(tmp_path):
    (tmp_path / "shapes.py").write_text(SHAPES)
    return lambda **asked: explain(tmp_path / "shapes.py", settings=Settings(history=False), **asked)


@pytest.mark.parametrize(
    ("asked", "start"),
    [
        ({"line": 6}, 5),
        ({"line": 10}, 9),
        ({"line": 12}, 8),
        ({"function": "scale"}, 8),
        ({"function": "scale()"}, 8),
        ({"function": "Square.area"}, 16),
        ({"function": "Square::area"}, 16),
    ],
)
def test_finding_the_function(shapes, asked, start):
    result = shapes(**asked)
    assert result.story.function.start_line == start
    assert "Fixes" not in terminal.render(lay_out(result)).plain


@pytest.mark.parametrize(
    ("name", "message"),
    [("area", r"shapes.py:5 .*shapes.py:16"), ("scael", "did you mean Circle.scale"), ("x", "give a line")],
)
def test_a_name_that_picks_no_function_is_refused(shapes, name, message):
    with pytest.raises(DefectGuardError, match=message):
        shapes(function=name)


@pytest.mark.parametrize("line", [0, 1, 999])
def test_a_line_in_no_function_explains_the_file_and_says_so(shapes, line):
    result = shapes(line=line)
    assert result.story is None and result.notices[-1].startswith(f"Line {line} is in no function")


@pytest.mark.parametrize(
    ("text", "line", "name"),
    [
        ("", None, None),
        (":12", 12, None),
        (":12-30", 12, None),
        (":12:5:", 12, None),
        ("::A::b", None, "A::b"),
    ],
)
@pytest.mark.parametrize("path", ["src/a.cpp", r"C:\src\a.cpp"])
def test_targets_as_reports_and_compilers_give_them(path, text, line, name):
    assert parse_target(path + text) == Target(Path(path), line, name)
