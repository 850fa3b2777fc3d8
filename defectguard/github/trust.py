"""Letting git read a checkout that another user owns, as in a container job."""

import os
from pathlib import Path

from defectguard.repo.git.command import Git


def trust(checkout: Path, temporary_folder: Path) -> None:
    """For this process alone. The trust that actions/checkout gave has ended with its step.

    git before 2.38 takes safe.directory from global and system files only, so a file of ours stands in for
    the user's and includes them.
    """
    file = temporary_folder / "defectguard.gitconfig"
    file.unlink(missing_ok=True)
    add = ("config", "--file", str(file), "--add")
    git = Git.in_work_tree(temporary_folder)
    for own in _global_files():
        git.run(*add, "include.path", own.absolute().as_posix())
    git.run(*add, "safe.directory", checkout.as_posix())
    os.environ["GIT_CONFIG_GLOBAL"] = str(file)


def _global_files() -> list[Path]:
    if (named := os.environ.get("GIT_CONFIG_GLOBAL")) is not None:
        return [Path(named or os.devnull)]
    home = Path(os.environ.get("HOME") or Path.home())
    return [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git/config"), home / ".gitconfig"]
