import pytest

OWNERS = "* @org/all\n/pay/ @org/pay\n"


@pytest.fixture
def teams(repo, function):
    """Two folders with a fix or two, and a staged change that tangles a function in each."""
    files = {"pay/a.py": function("charge", 4), "ship/b.py": function("send", 4)}
    repo.commit("Start", files | {".github/CODEOWNERS": OWNERS})
    repo.edit("Fix crash in charge", "pay/a.py", "> 0", ">= 0")
    repo.edit("Fix crash in send", "ship/b.py", "> 0", ">= 0")
    repo.edit("Fix overflow in send", "ship/b.py", "> 1", ">= 1")
    for path, name in (("pay/a.py", "refund"), ("ship/b.py", "track")):
        repo.write({path: repo.read(path) + function(name, 25)})
    repo.git("add", "-A")
    return repo


def found(result):
    return [each["path"] for each in result["findings"]]


@pytest.mark.parametrize("part", [["pay"], ["--owner", "@org/pay"]])
def test_each_command_counts_only_the_part(cli, teams, part):
    whole, checked = cli.json("check"), cli.json("check", *part)
    assert checked["findings"] == [each for each in whole["findings"] if each["path"] == "pay/a.py"] != []
    assert {each["path"] for each in checked["regions"]} == {"pay/a.py"}
    assert (checked["files"], whole["files"], whole["history"]["fixes"]) == (1, 2, 3)
    assert checked["risk"] < whole["risk"]
    ranked = cli.json("commits", *(["--path", *part] if len(part) == 1 else part))
    assert sorted(each["subject"] for each in ranked["commits"]) == ["Fix crash in charge", "Start"]
    trend = cli.json("trend", *part)
    assert sum(each["fixes"] for each in trend["periods"]) == 1
    for result in (checked, ranked, trend, cli.json("scan", *part)):
        assert (result["history"]["changes"], result["history"]["fixes"]) == (2, 1)


def test_paths_start_where_check_is_run_but_do_not_default_to_it(cli, teams):
    assert len(found(cli.json("check", cwd=teams.path / "pay"))) == 2
    assert found(cli.json("check", ".", cwd=teams.path / "pay")) == ["pay/a.py"]
    assert found(cli.json("check", "-C", "pay", "../ship")) == ["ship/b.py"]
    assert "pai: no such file" in cli.run("check", "pai", status=2).stderr
    assert "outside the repository" in cli.run("check", "..", status=2).stderr


def test_the_hook_blocks_only_for_its_paths_even_if_they_are_deleted(cli, teams):
    assert "ship/b.py" not in cli.run("hook", "--fail-on", "medium", "pay", status=1).stdout
    teams.git("rm", "-rqf", "pay")
    assert "staged changes to pay" in cli.run("hook", "--fail-on", "medium", "pay").stdout


def test_a_hook_run_by_hand_does_not_scan_when_the_change_is_elsewhere(cli, teams):
    teams.git("reset", "-q", "pay")
    assert cli.run("hook", "pay").stdout == "No product code to judge in the staged changes to pay\n"


def test_code_that_moves_into_the_part_is_not_new(cli, teams, function):
    teams.commit("Add both")
    teams.write({"pay/a.py": teams.read("pay/a.py") + function("track", 25)})
    teams.write({"ship/b.py": teams.read("ship/b.py").replace(function("track", 25), "")})
    assert found(cli.json("check", "pay")) == []


def test_a_branch_cannot_give_away_the_files_that_it_edits(cli, teams):
    teams.commit("Tangle", {".github/CODEOWNERS": "* @org/all\n/docs/ @org/pay\n"})
    assert found(cli.json("check", "--base", "HEAD~", "--owner", "@org/pay")) == ["pay/a.py"]


@pytest.mark.parametrize("command", ["scan", "check", "trend"])
def test_settings_that_do_nothing_get_a_note(cli, teams, command):
    teams.write(
        {
            "pay/defectguard.toml": 'exclude = ["a.py"]',
            "ship/pyproject.toml": "[project]\nname = 'ship'\ndependencies = ['defectguard']",
            "defectguard.toml": 'exclude = ["legacy/", ".github/"]\nignore = ["pay/::x", "shop/::y"]',
        }
    )
    notices = cli.json(command)["notices"]
    assert [each.split(" matches")[0].split(" are")[0] for each in notices] == [
        "The settings in pay/defectguard.toml",
        "exclude: 'legacy/'",
        "ignore: 'shop/::y'",
    ]


def test_a_backtest_takes_several_paths(cli, busy_repo):
    result = cli.json("backtest", "pkg/mod08.py", "pkg/mod09.py")
    assert result["files"] == 2
    assert 0 < result["history"]["fixes"] <= 22
