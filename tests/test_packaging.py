import json
import os
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import defectguard

ROOT = Path(__file__).parents[1]
PACKAGED = ["pyproject.toml", "README.md", "LICENSE", "defectguard", "pretrained"]


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_from_sdist(source):
    python("-m", "build", "--no-isolation", cwd=source.path)
    (wheel,) = source.path.glob("dist/*.whl")
    return wheel


def git_url(source):
    return f"git+{source.path.as_uri()}"


def test_the_version_is_the_same_everywhere():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert defectguard.__version__ == version
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text()
    assert json.loads((ROOT / "editors/vscode/package.json").read_text())["version"] == version


def test_the_extensions_lock_file_names_no_registry():
    packages = json.loads((ROOT / "editors/vscode/package-lock.json").read_text())["packages"]
    assert packages and not [name for name, package in packages.items() if "resolved" in package]


def test_the_oldest_rich_that_we_allow_is_one_that_typer_allows():
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (oldest,) = (each.removeprefix("rich>=") for each in ours if each.startswith("rich"))
    (theirs,) = (each for each in map(Requirement, requires("typer")) if each.name == "rich")
    assert oldest in theirs.specifier


@pytest.mark.parametrize("requirement", [wheel_from_sdist, git_url])
def test_an_install_scans_without_the_checkout(tmp_path, make_repo, repo, function, requirement):
    source, site = make_repo(tmp_path / "source"), tmp_path / "site"
    for name in PACKAGED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source.path / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, source.path)
    source.commit("Release")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    python("-m", "pip", "install", *offline, "--target", site, requirement(source))
    repo.commit("Start", {"app.py": function("run")})

    outside = {"cwd": repo.path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert python("-c", "import defectguard; print(defectguard.__file__)", **outside).startswith(str(site))
    report = json.loads(python(site / "bin/defectguard", "scan", "--format", "json", **outside))
    assert [file["path"] for file in report["files"]] == ["app.py"]
    assert (site / "defectguard/py.typed").exists()
    installed, source = (
        {file.name for file in root.glob("pretrained/*")} for root in (site / "defectguard", ROOT)
    )
    assert installed == source
