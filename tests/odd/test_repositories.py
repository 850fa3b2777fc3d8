import csv
import io
import os
import shutil

import pytest

from defectguard.cli.output import BACKTEST_FORMATS, CHECK_FORMATS, FORMATS, SCAN_FORMATS
from defectguard.repo.changes import diff_tree
from defectguard.repo.git.command import Git
from defectguard.repo.git.repository import find_repository

YEAR = 365 * 86_400


def commit_dated(repo, date):
    """By hand, since `git commit` refuses some dates that imported histories hold."""
    repo.write({"src/m1.py": repo.read("src/m1.py") + "total = 1\n"})
    repo.git("add", "src/m1.py")
    person = f"Ada <ada@example.com> {date} +0000"
    text = f"tree {repo.git('write-tree')}\nparent {repo.git('rev-parse', 'HEAD')}\n"
    text += f"author {person}\ncommitter {person}\n\nFix the total\n"
    name = repo.git("hash-object", "-w", "-t", "commit", "--literally", "--stdin", stdin=text.encode())
    repo.git("update-ref", "HEAD", name)


def skipped(found):
    return {each["path"]: each["reason"] for each in found["skipped"]}


@pytest.mark.parametrize("date", [9_000_000_000, 10**25, 0, -5000])
def test_an_impossible_date_on_head_counts_as_its_parents(project, reports, date):
    commit_dated(project, project.time)
    expected = reports()
    project.git("reset", "--soft", "HEAD~")
    project.git("checkout", "HEAD", "src/m1.py")
    commit_dated(project, date)
    found = reports()
    for command, each in found.items():
        assert each["history"]["summary"] == expected[command]["history"]["summary"]
    assert [file["risk"] for file in found["scan"]["files"]] == [f["risk"] for f in expected["scan"]["files"]]
    for command in ("scan", "check", "commits"):
        assert "cannot be right" in found[command]["notices"][0]


@pytest.mark.parametrize("dates", [[0], [9_000_000_000], [0] * 17, [9_000_000_000, 0]])
def test_impossible_dates_further_back_hide_nothing(project, report, dates):
    for date in [*dates, project.time + 86_400]:
        commit_dated(project, date)
    for command in ("scan", "check"):
        found = report(command)
        assert (found["history"]["commits"], found["notices"]) == (13 + len(dates), [])


def test_a_long_pause_and_a_wrong_clock_here_change_no_date(project, report, monkeypatch):
    expected = report("scan --no-cache")
    with monkeypatch.context() as patch:
        patch.setattr("time.time", lambda: 0.0)
        assert report("scan --no-cache") == expected
    commit_dated(project, project.time + 2 * YEAR)
    assert report("scan")["history"]["until"] == "2024-12-31"


def test_what_is_no_plain_file_is_listed_with_its_reason(project, make_repo, tmp_path, reports, function):
    library = make_repo(tmp_path / "library")
    library.commit("Start", {"inner.py": function("inner")})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "module.py")
    project.commit("Add", {"loop/a.py": "a = 1\n", "pipe.py": "b = 1\n"})
    shutil.rmtree("loop")
    project.write({"pipe.py": None})
    for name in ("loop", "self.py"):
        (project.path / name).symlink_to(name)
    for name in ("pipe.py", "pyproject.toml", ".git-blame-ignore-revs"):
        os.mkfifo(name)
    found = skipped(reports()["scan"])
    assert found.pop("loop/a.py").startswith("unreadable")
    assert found == {
        "module.py": "submodule",
        "pipe.py": "unreadable: not a regular file",
        "self.py": "symlink",
    }


def test_a_sparse_checkout_says_what_it_lacks_and_deletes_nothing(project, reports, function):
    project.commit("Add", {f"other/deep/m{index}.py": function("far") for index in range(3)})
    project.git("sparse-checkout", "set", "--cone", "--sparse-index", "src")
    found = reports()
    assert skipped(found["scan"]) == {"other": "outside the sparse checkout"}
    assert (found["check"]["files"], found["check"]["risk"]) == (0, 0)


@pytest.mark.parametrize("command", ["scan", "review", "backtest", "check", "commits"])
def test_a_place_without_a_work_tree_is_named(project, run, monkeypatch, tmp_path, command):
    project.git("clone", "-q", "--bare", ".", str(tmp_path / "bare"))
    for place in (tmp_path / "bare", project.path / ".git/refs"):
        monkeypatch.chdir(place)
        assert "in a bare repository or in git's own folder" in run(command, status=2).err


def test_a_wide_commit_takes_no_more_git_processes_than_a_narrow_one(project, report, monkeypatch):
    calls, output = [], Git.output
    monkeypatch.setattr(Git, "output", lambda *given, **named: calls.append(1) or output(*given, **named))
    project.commit("Import", {f"p{index}/__init__.py": "" for index in range(200)})
    assert report("commits --no-cache")["total"] == 13
    assert len(calls) < 30


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_diff_past_the_limit_counts_by_name(project, report, function, monkeypatch, encoding):
    monkeypatch.setattr(diff_tree, "LARGEST_PATCH_BYTES", 5000)
    project.write({"src/m1.py": function("wide", 200).encode(encoding)})
    found = report("check")
    assert (found["findings"], found["files"]) == ([], 0)
    assert skipped(found)["src/m1.py"].startswith("past the limit")
    fix = project.commit("Fix everything")
    found = report("scan")
    assert (found["history"]["state"], found["history"]["commits"]) == ("complete", 13)
    assert next(file for file in found["files"] if file["path"] == "src/m1.py")["history"]["last_fix"] == fix


def test_names_and_subjects_stay_text_in_every_format(project, run, function):
    names = ["\x1b[2J\x07.py", "line\nbreak.py", os.fsdecode(b"\xff\x9b.py"), "=1+1.py", "@SUM(1).py"]
    project.commit("Fix \x1b]0;title\x07\x9b", dict.fromkeys(names, function("odd", 30)), author="\x1b[1mA")
    project.commit("Fix \x1b[2J", dict.fromkeys(names, function("odd", 31)), days=400)
    project.write(dict.fromkeys(names, function("odd", 45)) | {names[0]: function("odd", 90)})
    formats = {"scan": SCAN_FORMATS, "check": CHECK_FORMATS, "backtest": BACKTEST_FORMATS}
    for command, *more in [["scan"], ["check"], ["backtest"], ["review"], ["commits"], ["explain", names[0]]]:
        for format in set(formats.get(command, FORMATS)) - {"html"}:
            written = run(command, *more, "--format", format)
            assert not set("\x1b\x07\x9b") & set(written.out + written.err), (command, format)
            # A backtest with so few fixes names no files.
            if command != "backtest" and format not in ("sarif", "markdown"):
                assert "[2J" in written.out.replace("\\", ""), (command, format)
    rows = list(csv.reader(io.StringIO(run("scan --format csv").out.lstrip("\ufeff"))))
    assert {"'=1+1.py", "'@SUM(1).py", r"line\nbreak.py", r"\xff\x9b.py"} <= {c for row in rows for c in row}


def test_a_huge_committed_file_is_never_held(repo):
    repo.commit("Dump", {"dump.py": b"a" * 2**24, "small.py": "b = 1\n"})
    with find_repository(repo.path).objects([".py"]) as objects:
        assert objects.contents([repo.git("rev-parse", f"HEAD:{name}.py") for name in ("dump", "small")]) == [
            None,
            b"b = 1\n",
        ]


@pytest.mark.parametrize("name", ["shallow", "MERGE_HEAD", "index"])
def test_a_damaged_file_of_gits_own_is_one_line(project, run, name):
    project.write({f".git/{name}": b"\xff junk\n"})
    assert run("check --base HEAD~" if name == "shallow" else "check", status=2).err.count("\n") == 1
