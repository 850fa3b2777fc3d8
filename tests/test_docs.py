import re
import shlex
from pathlib import Path

import pytest

from defectguard.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "pretrained/README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def commands_of(page):
    blocks = re.findall(r"```(?:sh|console)\n(.*?)```", page.read_text(), re.DOTALL)
    lines = re.findall(r"^(?:\$ )?defectguard (.*)", "".join(blocks), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.fixture
def project(repo, make_project, function, tmp_path):
    """A repository with all that the examples name."""
    repo.time = 1_690_000_000
    repo.commit("Start", {"src/parser.py": function("parse", 9), "lib/url.c": "int f(int a) { return a; }\n"})
    repo.git("tag", "v2.0")
    for step in range(3):
        repo.edit("Fix crash", "src/parser.py", f"parse_step_{step}", "other", days=250)
    repo.write({"bugs.csv": "loc,bug\n" + "".join(f"{10 + row},{row % 2}\n" for row in range(40))})
    make_project(repo.path / "~/clones/one", seed=1)
    return repo


@pytest.mark.parametrize("name", ["README.md", "docs/commands.md", "docs/check.md", "docs/html.md"])
def test_the_commands_of_a_page_run(project, monkeypatch, capfd, name):
    monkeypatch.chdir(project.path)
    commands = commands_of(ROOT / name)
    assert commands
    for command in commands:
        assert main(command) == 0, (command, capfd.readouterr().err)


def test_the_benchmark_commands_run(tmp_path, made_up_sets, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made_up_sets.rename(tmp_path / "data")
    commands = [
        command for command in commands_of(ROOT / "docs/evidence/benchmark.md") if command[0] == "benchmark"
    ]
    assert commands
    for command in commands:
        assert (
            main([*command, "--datasets", "relink", "--methods", "coral,manualdown", "--repeats", "1"]) == 0
        )


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()}" not in readme] == []
