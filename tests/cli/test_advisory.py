"""Whatever goes wrong, the hook blocks only where it was asked to."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import pytest

from defectguard.cli.hook_stage import means_all_files

COMMITTING = {"GIT_INDEX_FILE": ".git/index"}


@pytest.mark.parametrize(
    ("settings", "options", "environment", "cause"),
    [
        ("exlude = []", [], {}, "unknown setting"),
        ("", ["--colour"], {}, "--colour"),
        ("", [], {"PRE_COMMIT_FROM_REF": "gone", "PRE_COMMIT_TO_REF": "HEAD"}, "'gone' is not a commit"),
        ("", [], {"PATH": ""}, "git"),
    ],
)
def test_an_error_is_shown_and_blocks_only_the_gate(cli, small_repo, settings, options, environment, cause):
    small_repo.write({"defectguard.toml": settings})
    for level in ([], ["--fail-on", "high", "--fail-on=never"]):
        told = cli.run("hook", *level, *options, env=COMMITTING | environment).stderr
        assert cause in told and "not judged" in told
    cli.run("hook", "--fail-on", "high", *options, env=COMMITTING | environment, status=2)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ("1 / 0", "this is a bug"),
        pytest.param(
            "os.kill(os.getpid(), 9)",
            "signal 9",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="needs fork"),
        ),
    ],
)
def test_a_crash_does_not_block(small_repo, failure, cause):
    program = (
        "import os, defectguard.api.check as api, defectguard.cli.main as cli\n"
        f"api.check = lambda **_: {failure}\n"
        "raise SystemExit(cli.main())"
    )
    environment = os.environ | COMMITTING | {"PYTHONPATH": str(Path(__file__).parents[2])}
    for options, blocks in (([], False), (["--fail-on", "high"], True)):
        command = [sys.executable, "-c", program, "hook", *options]
        done = subprocess.run(command, cwd=small_repo.path, env=environment, capture_output=True, text=True)
        assert bool(done.returncode) == blocks
        assert blocks or cause in done.stderr


@pytest.mark.parametrize(
    "word",
    [
        "--all-files",
        "--all-f",
        "--all",
        "--a",
        "-a",
        "-av",
        "-vva",
        "-acx.yaml",
        "-v",
        "-ca",
        "--verb",
        "all",
    ],
)
def test_all_files_is_recognised_as_pre_commit_reads_it(word):
    from pre_commit.main import _add_config_option, _add_run_options

    parser = argparse.ArgumentParser()
    _add_config_option(parser)
    _add_run_options(parser)
    assert means_all_files(word) == parser.parse_args([word]).all_files
