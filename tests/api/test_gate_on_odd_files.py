"""The gate judges a file however it is saved, and never passes because a parser is broken."""

import json

import pytest

from defectguard.api.check import check, under_gate
from defectguard.cli.main import main
from defectguard.metrics.by_tree_sitter import parsing

PYTHON = "def load(a, b):\n" + "".join(
    f"    while a > {n}:\n        if a > {n} and b:\n            use(a)\n" for n in range(8)
)
BRACES = "".join(
    f"  while (a > {n}) {{\n    if (a > {n} && b) {{\n      use(a);\n    }}\n  }}\n" for n in range(8)
)
SCRIPT = f"function load(a, b) {{\n{BRACES}}}\n"
SMALL = "def small(a):\n    return a\n"


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})


def high(repo, files):
    repo.write(files)
    repo.git("add", "-A")
    return [
        each.function
        for each in under_gate(check(repo.path, staged=True), "high").findings
        if each.level == "high"
    ]


ARRIVALS = {
    "a Svelte script": ("a.svelte", "<script>\n</script>\n<p>a</p>\n", f"<script>\n{SCRIPT}</script>\n"),
    "a notebook on one line": ("a.ipynb", notebook("a = 1\n"), notebook(PYTHON)),
    "before a small function on one line": ("a.ipynb", notebook(SMALL), notebook(PYTHON, SMALL)),
    "after a small function on one line": ("a.ipynb", notebook(SMALL), notebook(SMALL, PYTHON)),
    "CR line ends": ("a.py", SMALL.replace("\n", "\r"), (SMALL + PYTHON + SMALL).replace("\n", "\r")),
    "Shift-JIS": (
        "a.c",
        "int a;\n",
        f"int load(int a) {{\n// 機能\nif (a) {{\n{BRACES}}}}}\n".encode("shift_jis"),
    ),
    "a small function on its first line": ("a.js", "a();\n", f"const b = () => 1; {SCRIPT}"),
    "one line with a small function": (
        "a.js",
        "a();\n",
        SCRIPT.replace("\n", "") + "function b() {}\n" + "c();\n" * 200,
    ),
}


@pytest.mark.parametrize("way", ARRIVALS)
def test_a_tangled_function_in_an_old_file_is_blocked(repo, way):
    path, before, after = ARRIVALS[way]
    repo.commit("Start", {path: before})
    assert high(repo, {path: after}) == ["load"]


@pytest.mark.parametrize("error", [ValueError, ImportError, OSError])
def test_a_broken_parser_is_exit_3_and_is_not_remembered(repo, monkeypatch, capsys, error):
    def throw(*_):
        raise error("broken")

    repo.commit("Start", {"k.c": "int a;\n"})
    repo.write({"a.py": PYTHON})
    repo.git("add", "-A")
    monkeypatch.chdir(repo.path)
    gate = ["check", "--staged", "--fail-on", "high"]
    with monkeypatch.context() as patch:
        patch.setattr(parsing, "_load", throw)
        assert main(gate) == main(["scan"]) == 3
    assert "broken" in capsys.readouterr().err
    assert main(gate) == 1
