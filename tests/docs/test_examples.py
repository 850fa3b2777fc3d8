"""The docs' commands run, and their output is real. `REFRESH_DOCS=1 pytest tests/docs` rewrites it."""

import os
import re
import shlex
from pathlib import Path

import pytest

from defectguard.cli.main import main

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAMPLE = re.compile(r"```console\n(\$ defectguard (.*?)(?: \| head -(\d+))?)\n(?s:.*?)```")


def commands_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    lines = re.findall(r"^defectguard (.*)", "".join(blocks), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def with_pages(having):
    return pytest.mark.parametrize("page", list(filter(having, MANUAL)), ids=lambda page: page.name)


@with_pages(lambda page: "```console" in page.read_text("utf-8"))
def test_the_output_on_a_page_is_real(shop, monkeypatch, capfd, page):
    def with_real_output(sample):
        prompt, command, most_lines = sample.groups()
        assert main(shlex.split(command)) == 0
        lines = capfd.readouterr().out.splitlines(keepends=True)
        shown = lines[: int(most_lines)] if most_lines else lines
        return f"```console\n{prompt}\n{''.join(shown)}```"

    monkeypatch.chdir(shop.path)
    real, samples = SAMPLE.subn(with_real_output, page.read_text("utf-8"))
    assert samples == real.count("```console")
    if os.environ.get("REFRESH_DOCS"):
        page.write_text(real, "utf-8")
    assert page.read_text("utf-8") == real, "to update the docs, run: REFRESH_DOCS=1 pytest tests/docs"


@with_pages(commands_of)
def test_the_commands_of_a_page_run(shop, make_project, monkeypatch, capfd, page):
    commands = commands_of(page)
    shop.write({"lcov.info": "SF:shop/refunds.py\nDA:5,1\nDA:6,0\nend_of_record\n"})
    shop.write({"CODEOWNERS": "/shop/billing/ @org/billing\n"})
    if any(command[0] == "train" for command in commands):
        shop.write({"bugs.csv": "loc,bug\n" + "".join(f"{10 + row},{row % 2}\n" for row in range(40))})
        make_project(shop.path / "~/clones/one", seed=1)
    monkeypatch.chdir(shop.path)
    for command in commands:
        assert main(command) == 0, (command, capfd.readouterr().err)


def test_the_benchmark_commands_run(tmp_path, made_up_sets, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made_up_sets.rename(tmp_path / "data")
    commands = [each for each in commands_of(ROOT / "docs/evidence/benchmark.md") if each[0] == "benchmark"]
    quickly = ["--datasets", "relink", "--methods", "coral,manualdown", "--repeats", "1"]
    assert commands
    for command in commands:
        assert main([*command, *quickly]) == 0
