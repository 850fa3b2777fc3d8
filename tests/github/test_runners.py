"""Runners as teams have them: reused workspaces, containers, an older git, and GitLab."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from defectguard.cli.main import main
from defectguard.github.trust import trust

ROOT = Path(__file__).parents[2]
NEW_BRANCH = {"ref": "refs/heads/topic", "before": "0" * 40}


def script(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)
    return str(file)


@pytest.fixture
def reused(runner, busy_repo, function):
    """Since an old job left origin/main here, main has gained a risky function. The branch adds none."""
    old = busy_repo.git("rev-parse", "HEAD")
    clone = runner.checkout(old)
    clone.git("update-ref", "refs/remotes/origin/main", old)
    clone.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    clone.git("tag", "nightly", old)
    busy_repo.commit("Their work", {"pkg/theirs.py": function("theirs", 40)})
    busy_repo.git("tag", "nightly")
    busy_repo.git("checkout", "-q", "-b", "topic")
    clone.git(
        "fetch", "--no-tags", "--depth=1", "origin", busy_repo.commit("Mine", {"pkg/mine.py": "a = 1\n"})
    )
    clone.git("checkout", "-q", "FETCH_HEAD")
    return clone


@pytest.mark.parametrize("base", ["", "origin/main", "nightly", "HEAD^"])
def test_what_an_old_job_left_is_not_taken_for_the_base(runner, reused, base):
    run = runner.run(NEW_BRANCH, "push", fail_on="high", base=base)
    assert run.commands == []
    assert "0 findings in 1 changed file" in run.log


def test_a_name_that_an_earlier_step_made_is_a_base(runner, reused):
    reused.git("branch", "made-here", "origin/main")
    assert runner.run(NEW_BRANCH, "push", base="made-here").outputs["findings"] == "1"


def test_out_of_reach_of_origin_the_checkouts_branch_serves_with_a_warning(runner, reused, host):
    reused.git("fetch", "--unshallow", "origin", "main", "topic")
    reused.git("config", "--unset", f"http.{host.url}/.extraheader")
    run = runner.run(NEW_BRANCH, "push", token="expired", fail_on="high")
    assert run.messages("warning")[0].startswith("main could not be fetched")
    assert run.outputs["findings"] == "0"


def test_a_filtered_checkout_of_another_user_with_an_old_git(runner, host, busy_repo, function, tmp_path):
    # git 2.35 knows no --refetch, and up to 2.37 it ignores a safe.directory in the environment.
    script(
        tmp_path / "old/git",
        'case " $* " in *" --refetch "*) exit 129;; esac\n'
        '[ "$GIT_CONFIG_KEY_0" = safe.directory ] && export GIT_CONFIG_KEY_0=ignored.setting\n'
        f'exec {shlex.quote(shutil.which("git"))} "$@"',
    )
    merge, event = host.pull_request({"pkg/parser.py": function("parse", 40)})
    runner.checkout(merge, "--filter=blob:none", depth=0, keep_credentials=False)
    env = {"PATH": f"{tmp_path / 'old'}:{os.environ['PATH']}", "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    run = runner.run(event, env=env)
    assert (run.messages("warning"), run.outputs["findings"]) == ([], "1")
    assert json.loads(Path(run.outputs["json-file"]).read_text())["history"]["state"] == "complete"


def test_trusting_a_checkout_keeps_the_users_git_settings(repo, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    monkeypatch.setenv("HOME", str(tmp_path))
    repo.git("config", "--global", "http.proxy", "the-proxy")
    before = (tmp_path / ".gitconfig").read_text()
    trust(repo.path, tmp_path)
    assert repo.git("config", "http.proxy") == "the-proxy"
    assert (tmp_path / ".gitconfig").read_text() == before


def test_a_failure_that_is_no_refusal_is_not_blamed_on_permissions(runner, host, busy_repo):
    merge, event = host.pull_request({"pkg/mine.py": "a = 1\n"})
    runner.checkout(merge, depth=2).git("remote", "remove", "origin")
    (warning,) = runner.run(event).messages("warning")
    assert "could not be fetched" in warning
    assert "contents: read" not in warning


@pytest.fixture
def container(runner, repo, tmp_path):
    """Runs the Action with a real install, where PATH holds git, an old python3 and the given folders."""
    runner.checkout(repo.commit("Start", {"a.py": "def f(a):\n    return a\n"}))
    old = "import sys, ssl, venv, importlib.metadata; sys.version_info = (3, 9); exec(sys.argv[3])"
    script(tmp_path / "bin/python3", f'exec {shlex.quote(sys.executable)} -c {shlex.quote(old)} "$@"')
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))

    def run(*folders):
        path = os.pathsep.join(map(str, [tmp_path / "bin", *folders]))
        return runner.run({}, "schedule", install=True, env={"PATH": path})

    return run


def test_a_containers_own_python_serves_even_without_pip(runner, container, tmp_path):
    runner.set_up_python = script(tmp_path / "toolcache/python", "echo GLIBC_2.38 not found; exit 1")
    venv.create(tmp_path / "own", symlinks=True)
    assert "a.py" in container(tmp_path / "own/bin").summary


def test_without_a_suitable_python_one_is_set_up(container):
    assert "a.py" in container().summary


@pytest.mark.parametrize("merged_results", [False, True])
def test_the_gitlab_example_blames_only_the_merge_request(
    host, busy_repo, function, monkeypatch, merged_results
):
    theirs = {"pkg/theirs.py": function("theirs", 40)}
    merge, event = host.pull_request({"pkg/mine.py": function("mine", 40)}, then_on_main=theirs)
    variables = {
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": event["pull_request"]["base"]["sha"],
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": busy_repo.git("rev-parse", "main") if merged_results else "",
    }
    busy_repo.git("checkout", "-q", merge if merged_results else event["pull_request"]["head"]["sha"])
    example = re.search(r"# \.gitlab-ci\.yml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)[1]
    job = YAML(typ="safe").load(example)["defectguard"]
    _, *arguments = subprocess.check_output(
        ["sh", "-c", f"echo {job['script'][-1]}"], env=os.environ | variables, text=True
    ).split()
    monkeypatch.chdir(busy_repo.path)
    assert main(arguments) == 0
    report = json.loads(Path(job["artifacts"]["reports"]["codequality"]).read_text())
    assert [each["location"]["path"] for each in report] == ["pkg/mine.py"]
