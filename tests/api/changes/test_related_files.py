"""The tests and the partners that `check` names."""

import os

import pytest

from defectguard import Settings, check
from defectguard.api.check import trips_gate
from defectguard.risk.changes import likely_tests


def grow(paths, times):
    """Commits that each add a line to all these files."""
    return [
        (f"Extend {step}", "Ada", {path: "x += 1\n" * step + f"x = {path!r}\n" for path in paths})
        for step in range(times)
    ]


def edit(repo, *paths):
    repo.write({path: repo.read(path) + "y = 0\n" for path in paths})


@pytest.fixture
def project(repo):
    tests = dict.fromkeys(["tests/test_engine.py", "tests/test_wheels.py"], "a = 1\n")
    others = dict.fromkeys(["src/wheel.py", "src/horn.py"], "b = 1\n")
    commits = grow(["src/engine.py", "tests/test_driving.py", "tests/conftest.py"], 6)
    repo.commit_quickly([("Plan", "Ada", tests), ("Start", "Ada", others), *commits], days=1)
    return repo


def named(repo, **options):
    return [(each.path, each.reason) for each in check(repo.path, **options).tests]


def test_tests_come_from_shared_changes_and_from_names(project):
    edit(project, "src/engine.py")
    assert named(project) == [
        ("tests/test_driving.py", "came with 6 of the last 6 changes to engine.py that had tests"),
        ("tests/test_engine.py", "named after engine.py"),
    ]
    assert named(project, settings=Settings(history=False)) == [
        ("tests/test_engine.py", "named after engine.py")
    ]


@pytest.mark.parametrize(("body", "is_named"), [("LEVEL = {}", False), ("def test_level(): go({})", True)])
def test_a_python_module_among_the_tests_is_named_only_if_it_holds_tests(repo, body, is_named):
    for step in range(3):
        repo.commit("Extend", {"app.py": f"x = {step}\n", "tests/default_settings.py": body.format(step)})
    edit(repo, "app.py")
    assert [path for path, _ in named(repo)] == ["tests/default_settings.py"] * is_named


def test_the_namesake_of_another_package_is_not_named(repo):
    repo.commit(
        "Test", dict.fromkeys(["pkg/kube/client_test.go", "pkg/registry/client_test.go"], "var a = 1\n")
    )
    repo.write({"pkg/kube/client.go": "var b = 1\n"})
    assert named(repo) == [("pkg/kube/client_test.go", "named after client.go")]


def test_a_test_that_is_new_with_its_file_is_named(project):
    project.write({"src/brake/index.ts": "let a = 1\n", "src/brake/index.test.ts": "let b = 1\n"})
    [test] = check(project.path).tests
    assert (test.path, test.reason, test.changed) == (
        "src/brake/index.test.ts",
        "named after brake/index.ts",
        True,
    )


def test_the_test_of_the_edited_function_comes_before_its_files_usual_one(repo, function):
    repo.commit("Start", {"app.py": function("rare") + function("busy")})
    for step, name in enumerate(["rare"] * 3 + ["busy"] * 4):
        repo.write({f"tests/test_{name}.py": f"check({step})\n"})
        repo.edit("Extend", "app.py", f"{name}_step_0", f"{name}_step_0 + {step}")
    repo.write({"app.py": repo.read("app.py").replace("rare_step_1", "rare_step_1 * 2")})
    assert named(repo)[0] == (
        "tests/test_rare.py",
        "came with 3 of the last 3 changes to rare that had tests",
    )


def test_three_at_most_and_none_for_a_file_that_no_test_goes_with(project):
    edit(project, "src/horn.py")
    assert named(project) == []
    project.commit("Test more", {"tests/unit/test_wheel.py": "b = 1\n"})
    edit(project, "src/engine.py", "src/wheel.py")
    assert len(named(project)) == 3


def test_a_test_is_named_where_it_is_now_and_not_once_it_is_deleted(project):
    project.git("mv", "tests/test_driving.py", "tests/test_engine.py", "src")
    project.git("mv", "src", "car")
    project.commit("Move")
    edit(project, "car/engine.py")
    project.write({"car/test_engine.py": None})
    assert [path for path, _ in named(project)] == ["car/test_driving.py"]
    edit(project, "car/test_driving.py")
    assert [each.changed for each in check(project.path).tests] == [True]


def test_a_new_timestamp_is_no_change_to_a_test(project):
    project.commit("Add data", {"tests/data/feed.xml": "<a/>\n"})
    edit(project, "src/engine.py")
    os.utime(project.path / "tests/data/feed.xml", (1, 1))
    assert not check(project.path).tests_changed
    project.write({"tests/data/feed.xml": "<b/>\n"})
    assert check(project.path).tests_changed


@pytest.mark.parametrize(("times", "partners"), [(12, ["src/decode.py"]), (5, [])])
def test_a_partner_is_named_only_after_many_shared_changes_and_never_gates(repo, times, partners):
    repo.commit_quickly(grow(["src/encode.py", "src/decode.py", "tests/test_codec.py"], times), days=1)
    edit(repo, "src/encode.py")
    result = check(repo.path)
    assert [each.path for each in result.partners] == partners
    assert result.plain == (not partners) and not trips_gate(result, "low")
    edit(repo, "src/decode.py")
    assert check(repo.path).partners == []


@pytest.mark.parametrize("loner", ["src/encode.py", "src/decode.py"])
def test_files_are_no_partners_if_either_lately_changed_alone(repo, loner):
    alone = [(f"Tune {step}", "Ada", {loner: f"z = {step}\n"}) for step in range(5)]
    repo.commit_quickly([*grow(["src/encode.py", "src/decode.py"], 12), *alone], days=1)
    edit(repo, "src/encode.py")
    assert check(repo.path).partners == []


@pytest.fixture
def two_namesakes(repo):
    source = "def stop_wheel(wheel):\n    wheel.speed = 0\n\n\nLIMITS = dict(top_speed=9)\n"
    tests = {"tests/test_wheel_a.py": "spin(1)\n", "tests/test_wheel_b.py": "spin(2)\n"}
    repo.commit("Start", {"wheel.py": source})
    repo.commit("Test", tests)
    return repo


@pytest.mark.parametrize(
    ("old", "new", "test_code", "reason"),
    [
        ("speed = 0", "speed = -1", "stop_wheel(one)", "mentions stop_wheel; named after wheel.py"),
        ("top_speed=9", "top=9", "assert LIMITS['top_speed']", "named after wheel.py"),
    ],
)
def test_the_test_that_mentions_what_is_edited_comes_first(two_namesakes, old, new, test_code, reason):
    two_namesakes.commit("Test more", {"tests/test_wheel_b.py": f"{test_code}\n"})
    two_namesakes.write({"wheel.py": two_namesakes.read("wheel.py").replace(old, new)})
    assert named(two_namesakes)[0] == ("tests/test_wheel_b.py", reason)


@pytest.mark.parametrize(("other", "mention"), [("spin(1)", "mentions wait; "), ("wait(1)", "")])
def test_a_plain_word_is_given_as_a_reason_only_if_one_test_has_it(repo, other, mention):
    repo.commit("Start", {"wheel.py": "def wait(time):\n    sleep(time)\n"})
    repo.commit("Test", {"tests/test_wheel_a.py": "wait(2)\n", "tests/test_wheel_b.py": f"{other}\n"})
    repo.write({"wheel.py": "def wait(time):\n    sleep(time + 1)\n"})
    assert named(repo)[0] == ("tests/test_wheel_a.py", f"{mention}named after wheel.py")


def test_a_mention_is_found_in_utf16(two_namesakes):
    two_namesakes.commit("Test more", {"tests/test_wheel_b.py": "stop_wheel(one)\n".encode("utf-16")})
    two_namesakes.write({"wheel.py": two_namesakes.read("wheel.py").replace("= 0", "= -1")})
    assert named(two_namesakes)[0] == ("tests/test_wheel_b.py", "mentions stop_wheel; named after wheel.py")


def test_part_of_a_longer_name_is_no_mention(two_namesakes):
    two_namesakes.commit("Test more", {"tests/test_wheel_b.py": "stop_wheels(all)\n"})
    two_namesakes.write({"wheel.py": two_namesakes.read("wheel.py").replace("= 0", "= -1")})
    assert named(two_namesakes) == [(f"tests/test_wheel_{each}.py", "named after wheel.py") for each in "ab"]


def test_a_test_that_the_change_edits_is_read_as_it_is_now(two_namesakes):
    source = two_namesakes.read("wheel.py").replace("= 0", "= -1")
    two_namesakes.write({"wheel.py": source, "tests/test_wheel_b.py": "stop_wheel(one)\n"})
    assert named(two_namesakes)[0] == ("tests/test_wheel_b.py", "mentions stop_wheel; named after wheel.py")


def test_a_test_that_is_named_after_what_the_lines_say_comes_first(two_namesakes):
    two_namesakes.commit("Test more", {"tests/test_wheel_speed.py": "spin(3)\n"})
    two_namesakes.write({"wheel.py": two_namesakes.read("wheel.py").replace("= 0", "= -1")})
    assert named(two_namesakes)[0] == ("tests/test_wheel_speed.py", "named after wheel.py")


def test_a_name_that_is_everywhere_is_looked_for_by_its_folder(repo, monkeypatch):
    monkeypatch.setattr(likely_tests, "_MOST_USES", 3)
    repo.commit(
        "Test", {f"tests/{part}/test_models.py": "a = 1\n" for part in ("shop", "blog", "mail", "chat")}
    )
    repo.write({"shop/models.py": "b = 1\n"})
    assert named(repo) == [("tests/shop/test_models.py", "named after models.py")]
