"""Which change is judged: the work tree, the index, a range, a merge or an editor's buffer."""

import os
import shutil
import subprocess
import sys

import pytest
from msgspec.structs import replace

from defectguard.api.check import check, open_checker
from defectguard.api.commits import commits
from defectguard.api.settings import Settings
from defectguard.errors import DefectGuardError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX file names and a shell")


def names(place, **options):
    return sorted(each.function for each in check(place, **options).findings)


@pytest.fixture
def started(repo, function):
    repo.commit("Start", {"app.py": function("solve", 20), "lib/util.py": function("helper")})
    return repo


def test_staged_means_the_index_and_not_the_work_tree(started, function):
    started.write({"a.py": function("staged", 20)})
    started.git("add", "a.py")
    started.write({"a.py": function("edited", 20), "b.py": function("untracked", 20)})
    started.write({".gitignore": "c.py\n", "c.py": function("ignored", 20)})
    assert names(started.path, staged=True) == ["staged"]
    assert names(started.path / "lib") == ["edited", "untracked"]


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_first_commit_can_be_judged(tmp_path, make_repo, function, object_format):
    repo = make_repo(tmp_path / "new", f"--object-format={object_format}")
    repo.write({"a.py": function("solve", 20)})
    repo.git("add", "-A")
    result = check(repo.path, staged=True)
    assert (result.base, result.percentile, result.history.state) == (None, None, "none")
    assert [each.level for each in result.findings] == ["high"]


def test_a_touched_file_is_no_change(started):
    os.utime(started.path / "app.py", (1, 1))
    result = check(started.path)
    assert (result.files, result.risk, result.findings, result.skipped) == (0, 0, [], [])


def test_the_index_that_a_hook_names_is_read_but_only_for_its_own_repository(
    started, function, tmp_path, make_repo, monkeypatch
):
    other = make_repo(tmp_path / "other")
    other.write({"a.py": function("elsewhere", 20)})
    other.git("add", "-A")
    shutil.copy(started.path / ".git/index", started.path / ".git/next-index")
    monkeypatch.chdir(started.path / "lib")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    started.write({"a.py": function("temporary", 20)})
    started.git("add", "a.py")
    assert names(".", staged=True) == ["temporary"]
    assert names(other.path, staged=True) == ["elsewhere"]
    monkeypatch.delenv("GIT_INDEX_FILE")
    assert names(".", staged=True) == []


@pytest.fixture
def forked(started, function):
    """`topic` is checked out. Both branches added a risky function, and both changed `helper`."""
    util = started.read("lib/util.py")
    started.git("branch", "topic")
    started.commit("Theirs", {"lib/util.py": function("theirs", 20) + util.replace("> 0", "> 5")})
    started.git("checkout", "-q", "topic")
    started.commit("Ours", {"lib/util.py": util.replace("> 0", "> 7") + function("ours", 20)})
    return started


def test_a_base_counts_from_the_merge_base(forked, function):
    forked.write({"dirty.py": function("dirty", 20)})
    assert names(forked.path, base="main") == ["ours"]
    assert names(forked.path, base="topic", head="main") == ["theirs"]
    assert check(forked.path, base="main").base == forked.git("merge-base", "main", "topic")


def test_a_merge_is_judged_on_lines_new_to_both_parents(forked, function):
    with pytest.raises(AssertionError, match="CONFLICT"):
        forked.git("merge", "main")
    assert [each.reason for each in check(forked.path, staged=True).skipped] == ["unmerged: it has conflicts"]
    resolved = function("theirs", 20) + function("helper").replace("> 0", "> 6") + function("ours", 20)
    forked.write({"lib/util.py": resolved})
    assert names(forked.path) == []
    assert check(forked.path).reasons[0] == "+1 -0 lines in 1 file"

    forked.write({"lib/util.py": resolved + function("slipped_in", 20)})
    forked.git("add", "-A")
    assert names(forked.path, staged=True) == ["slipped_in"]
    merge = forked.commit("Merge")
    ranked = {each.commit: each for each in commits(forked.path).commits}
    assert ranked[merge].reasons[0].startswith("+4") and len(ranked) == 4
    # A pull request's merge commit stands for the whole branch.
    assert names(forked.path, base="main") == ["ours", "slipped_in"]


def test_a_push_is_not_blamed_for_published_work_that_it_merged(forked, function):
    pushed = forked.git("rev-parse", "HEAD")
    forked.git("update-ref", "refs/remotes/origin/main", "main")
    forked.git("merge", "-X", "theirs", "main")
    forked.commit("More", {"more.py": function("more", 20)})
    assert names(forked.path, base=pushed) == ["more", "theirs"]
    assert names(forked.path, base=pushed, unpushed=True) == ["more"]
    forked.git("update-ref", "refs/remotes/origin/topic", "HEAD")
    assert names(forked.path, base=pushed, unpushed=True) == []


def test_mistakes_are_named(started, tmp_path):
    started.git("update-ref", "refs/remotes/origin/next", "HEAD")
    lone = started.git("commit-tree", "-m", "Unrelated", "HEAD^{tree}")
    (tmp_path / "plain").mkdir()
    for place, options, words in [
        (started.path, {"base": "next"}, "did you mean origin/next"),
        (started.path, {"base": "--output=x"}, "is not a commit"),
        (started.path, {"base": lone}, "no commit in common"),
        (started.path, {"base": "main", "staged": True}, "give one of them"),
        (tmp_path / "plain", {}, "not in a git repository"),
    ]:
        with pytest.raises(DefectGuardError, match=words):
            check(place, **options)


@posix_only
def test_odd_names_links_and_pipes(started, function):
    odd = ["with space.py", "é.py", "-dash.py", 'quo"te\\.py', "new\nline.py", ":(top)*.py"]
    started.write({name: function(f"f{index}", 20) for index, name in enumerate(odd)})
    (started.path / "link.py").symlink_to("é.py")
    started.git("add", "-A")
    for staged in (False, True):
        assert {each.path for each in check(started.path, staged=staged).findings} == set(odd)
    (started.path / "app.py").unlink()
    os.mkfifo(started.path / "app.py")
    assert "app.py" not in {each.path for each in check(started.path).findings}


@posix_only
def test_no_program_from_the_settings_ever_runs(started, function, tmp_path):
    started.commit("Attributes", {".gitattributes": "*.py filter=a=b diff=odd\nlib/* filter=long\n"})
    started.write({"new.py": function("fresh", 20)})
    started.git("add", "-A")
    os.utime(started.path / ".git/index", (1, 1))  # every file now looks too new for git to trust its date
    ran = tmp_path / "ran"
    keys = "filter.a=b.clean filter.a=b.smudge filter.long.process diff.odd.textconv diff.odd.command"
    for key in [*keys.split(), "diff.external", "core.fsmonitor", "core.pager"]:
        started.git("config", key, f"touch {ran}; cat")
    started.git("config", "filter.a=b.required", "true")

    assert names(started.path) == names(started.path, staged=True) == ["fresh"]
    assert names(started.path, base="HEAD~") == []
    assert commits(started.path).total == 2
    assert not ran.exists()
    started.git("config", "--remove-section", "filter.long")
    started.git("-c", "core.fsmonitor=false", "diff-index", "HEAD")
    assert ran.exists()  # so the trap was armed


def test_line_ends_that_git_converts_are_no_change(started):
    started.git("config", "core.autocrlf", "true")
    started.write({"app.py": started.read("app.py").replace("> 3:", "> 33:").replace("\n", "\r\n")})
    assert check(started.path).reasons[0] == "+1 -1 lines in 1 file"


@pytest.mark.parametrize(
    ("option", "state"),
    [("--depth=1", "shallow"), ("--filter=blob:none", "partial"), ("--filter=tree:0", "partial")],
)
def test_incomplete_clones_are_judged_with_a_notice(started, function, tmp_path, option, state):
    for step in range(3):
        started.edit(f"Fix {step}", "app.py", f"step_{step}\n", f"step_{step} + 1\n")
    started.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    started.git("clone", "-q", option, started.path.as_uri(), str(clone))
    (clone / "app.py").write_text(
        started.read("app.py").replace("step_1 + 1", "step_1 + 2") + function("fresh", 20)
    )
    result = check(clone)
    assert (result.history.state, len(result.notices), names(clone)) == (state, 1, ["fresh"])

    completion = ["fetch", "--unshallow"] if state == "shallow" else ["log", "-p"]
    subprocess.run(["git", *completion], cwd=clone, check=True, capture_output=True)
    assert (check(clone).history.state, names(clone)) == ("complete", ["fresh", "solve"])


def test_an_editor_gets_the_same_findings_and_follows_head(started, function):
    started.write({"tests/test_app.py": "pass\n"})
    worse = function("solve", 30)
    with open_checker(started.path) as checker:
        unsaved = checker.check_text(started.path / "app.py", worse.encode())
        assert checker.check_text("app.py", worse.replace("\n", "\r\n").encode()) == unsaved
        assert [each.kind for each in checker.check_text("not yet.py", worse.encode())] == ["added"]
        for elsewhere in ("tests/test_new.py", "notes.txt", "../outside.py"):
            assert checker.check_text(elsewhere, worse.encode()) == []

        started.write({"app.py": worse})
        assert len(unsaved) == 1 and check(started.path).findings == unsaved
        started.commit("Worse")
        assert checker.check_text("app.py", worse.encode()) == []


def test_a_change_scores_the_same_before_and_after_it_is_committed(busy_repo, function):
    name = "pkg/mod08.py"
    busy_repo.write(
        {name: None, "pkg/moved.py": busy_repo.read(name).replace("> 1", "> 11") + function("new", 9)}
    )
    busy_repo.write({"tests/test_new.py": function("test_new")})
    uncommitted = check(busy_repo.path)
    busy_repo.git("add", "-A")
    assert replace(check(busy_repo.path, staged=True), compared=uncommitted.compared) == uncommitted
    assert uncommitted.percentile > 99
    assert uncommitted.reasons[1].startswith("that file had 15 fixes in ")

    busy_repo.commit("Add")
    [commit] = commits(busy_repo.path, "HEAD~..").commits
    assert commit.risk == check(busy_repo.path, base="HEAD~").risk == uncommitted.risk


def test_a_model_folder_is_used_and_checked(started, tmp_path):
    def with_weights(weights):
        part = f'{{"examples": 1, "positives": 1, "intercept": 0, "weights": {weights}}}'
        (tmp_path / "changes.json").write_text(
            f'{{"format_version": 1, "commits": {part}, "functions": {part}}}'
        )
        return check(started.path, settings=Settings(model=str(tmp_path)))

    started.write({"a.py": "x = 1\n"})
    assert with_weights("{}").risk == 0.5
    with pytest.raises(DefectGuardError, match="damaged: unknown signal 'moon'"):
        with_weights('{"moon": 1}')
