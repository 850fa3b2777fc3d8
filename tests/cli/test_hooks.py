"""The hooks, installed by real pre-commit from a copy of this project, and run by real git."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHIPPED = (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE", "defectguard", "pretrained")
PRE_COMMIT = (sys.executable, "-m", "pre_commit")
IDENTITY = {
    f"GIT_{role}_{key}": "ada@example.com" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
}


def run(folder, *command, status=0):
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | IDENTITY,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Holds the project's copy and pre-commit's store, so that the environment is built only once."""
    folder = tmp_path_factory.mktemp("hooks")
    (folder / "source").mkdir()
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / "source" / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder / "source")
    return folder


@pytest.fixture
def install(shared, repo, make_repo, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(shared / "store"))
    source = make_repo(shared / "source")
    if not source.git("tag"):
        source.commit("Release")
        source.git("tag", "v0")

    def install(hook="defectguard-gate"):
        config = f"repos:\n- repo: {source.path.as_uri()}\n  rev: v0\n  hooks:\n  - id: {hook}\n"
        repo.write({".pre-commit-config.yaml": config})
        repo.git("add", ".pre-commit-config.yaml")
        run(repo.path, *PRE_COMMIT, "install", "--install-hooks", "-t", "pre-commit", "-t", "pre-push")

    return install


@pytest.fixture
def gated(repo, install, function):
    """A first commit that went through the gate."""
    install()
    repo.write({"app.py": function("solve"), "other.py": function("other")})
    repo.git("add", "-A")
    assert "No findings in the staged changes (2 files)" in commit(repo.path)
    return repo


def commit(folder, *options, status=0):
    return run(folder, "git", "commit", "-m", "Change", *options, status=status)


def test_advice_shows_on_a_first_commit_with_odd_names_and_the_environment_is_small(
    repo, install, function, shared
):
    install("defectguard")
    odd = ["with space.py", "é.py", "-dash.py"]
    repo.write({name: function(f"task{index}", 25) for index, name in enumerate(odd)})
    repo.git("add", "-A")
    output = commit(repo.path)
    assert "Passed" in output and all(f"high    {name}:1 " in output for name in odd)

    [environment] = (shared / "store").glob("repo*/py_env-*")
    assert sum(file.lstat().st_size for file in environment.rglob("*")) < 150 * 2**20


def test_the_gate_judges_what_each_kind_of_commit_would_hold(gated, function):
    gated.write({"app.py": function("solve", 3)})
    gated.git("add", "app.py")
    gated.write({"app.py": function("solve", 30), "other.py": function("other", 3)})
    output = commit(gated.path)
    assert "No findings in the staged changes (1 file)" in output and "first run" in output
    assert "app.py:8 solve grew more complex" in commit(gated.path, "-a", status=1)
    gated.git("add", "app.py")
    assert "first run" not in commit(gated.path, "other.py")
    assert "complexity 4 -> 31" in commit(gated.path, "--amend", status=1)


def test_a_linked_worktree_has_its_own_index_and_merges_are_not_blamed(gated, function, tmp_path):
    linked = tmp_path / "linked"
    gated.git("worktree", "add", "-q", "-b", "topic", str(linked))
    (linked / "app.py").write_text(function("solve", 30))
    assert "solve grew more complex" in commit(linked, "-a", status=1)
    commit(linked, "-a", "--no-verify")

    gated.git("merge", "--no-ff", "--no-commit", "topic")
    gated.write({"other.py": function("other", 30)})
    output = commit(gated.path, "-a", status=1)
    assert "other grew more complex" in output and "solve" not in output
    gated.write({"other.py": function("other")})
    assert "staged merge" in commit(gated.path, "-a")


def test_running_by_hand(gated, function):
    assert "Scanned 2 files" in run(gated.path, *PRE_COMMIT, "run", "--all-files")
    gated.write({"app.py": function("solve", 30)})
    gated.git("add", "-A")
    assert "solve grew more complex" in run(gated.path, *PRE_COMMIT, "run", status=1)
    if sys.platform == "linux":
        for option in ("--all-files", "--all", "-vva"):
            assert "Scanned 2 files" in run(gated.path, *PRE_COMMIT, "run", option)
    commit(gated.path, "--no-verify")
    output = run(gated.path, *PRE_COMMIT, "run", "--from-ref", "HEAD~", "--to-ref", "HEAD", status=1)
    assert "solve grew more complex" in output


def test_a_push_is_judged_on_the_branch_that_is_pushed(gated, function, make_repo, tmp_path):
    gated.git("remote", "add", "origin", str(make_repo(tmp_path / "remote", "--bare").path))
    assert "Scanned 2 files" in run(gated.path, "git", "push", "origin", "main")
    gated.git("checkout", "-q", "-b", "topic")
    gated.write({"app.py": function("solve", 30)})
    commit(gated.path, "-a", "--no-verify")
    gated.git("checkout", "-q", "main")
    assert "solve grew more complex" in run(gated.path, "git", "push", "origin", "topic", status=1)


def test_a_push_that_replaces_the_whole_history_passes(gated, make_repo, tmp_path):
    gated.git("remote", "add", "origin", str(make_repo(tmp_path / "remote", "--bare").path))
    gated.git("push", "-q", "--no-verify", "origin", "main")
    gated.git("checkout", "-q", "--orphan", "afresh")
    gated.git("commit", "-q", "--no-verify", "-m", "Start again")
    assert "Scanned 2 files" in run(gated.path, "git", "push", "--force", "origin", "afresh:main")


def test_the_project_runs_the_gate_that_it_ships():
    from pre_commit.clientlib import load_config, load_manifest

    [own] = load_config(ROOT / ".pre-commit-config.yaml")["repos"][0]["hooks"]
    shipped = next(hook for hook in load_manifest(ROOT / ".pre-commit-hooks.yaml") if hook["id"] == own["id"])
    for key in ("entry", "stages", "pass_filenames", "always_run", "verbose"):
        assert own[key] == shipped[key]
