"""The gate blocks a tangled new function however it arrives, and no change that writes no logic."""

import json
import re
from textwrap import dedent, indent

import pytest

from defectguard.api.check import check, trips_gate, under_gate
from defectguard.api.settings import Settings
from defectguard.cli.main import main

PLAIN = "".join(f"def plain{n}(x):\n    return x + {n}\n\n\n" for n in range(30))
CONFLICT = "<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> theirs\n"
HELPERS = "".join(
    f"def helper{n}(x):\n    if x is None or x < {n}:\n        return 0\n    return x\n\n\n"
    for n in range(12)
)


def steps(topic, numbers=range(8)):
    """Three branches for each number."""
    return "".join(
        f'    for item in rows.get("{topic}{n}"):\n'
        f"        if item > {n} and options.{topic}{n}:\n"
        f"            emit_{topic}(item)\n"
        for n in numbers
    )


def tangled(name, topic=None, numbers=range(8)):
    return f"def {name}(rows, options):\n{steps(topic or name, numbers)}\n\n"


def with_other_variables(source):
    return re.sub(r"\b(item|rows|options)\b", r"the_\1", source)


def blocked(repo, files):
    repo.write(files)
    repo.git("add", "-A")
    result = under_gate(check(repo.path, staged=True), "high")
    names = [each.function for each in result.findings if each.level == "high"]
    assert trips_gate(result, "high") == bool(names)
    return names


ARRIVALS = {
    "helpers are deleted": ({"a.py": HELPERS + PLAIN}, {"a.py": PLAIN + tangled("load")}),
    "helpers move out": ({"a.py": HELPERS + PLAIN}, {"a.py": PLAIN + tangled("load"), "util.py": HELPERS}),
    "a neighbour is simplified": (
        {"a.py": tangled("save") + PLAIN},
        {"a.py": tangled("save", numbers=[0]) + PLAIN + tangled("load")},
    ),
    "a namesake goes elsewhere": (
        {"a.py": PLAIN + tangled("load", "mail")},
        {"a.py": PLAIN, "b.py": tangled("load")},
    ),
    "one of the same size goes": (
        {"a.py": PLAIN + tangled("save")},
        {"a.py": PLAIN, "b.py": tangled("load")},
    ),
    "it takes the name of one that stays": (
        {"a.py": tangled("load", "mail") + PLAIN},
        {"a.py": tangled("load_mail", "mail") + PLAIN + tangled("load")},
    ),
    "it is a copy": ({"a.py": tangled("save")}, {"a.py": tangled("save") + tangled("load", "save")}),
    "it also holds moved code": (
        {"a.py": PLAIN + tangled("save", numbers=range(12))},
        {"a.py": PLAIN + tangled("save", numbers=[0]), "b.py": tangled("load") + steps("save", range(1, 12))},
    ),
    "the old version is broken": ({"a.py": PLAIN + "x = (\n"}, {"a.py": PLAIN + tangled("load")}),
    "the old version has conflicts": ({"a.py": CONFLICT + PLAIN}, {"a.py": PLAIN + tangled("load")}),
    "the old version is binary": ({"a.py": b"\0\1\2"}, {"a.py": tangled("load")}),
    "in a script that gains a suffix": (
        {"tool": PLAIN + tangled("save")},
        {"tool": None, "cli.py": PLAIN + tangled("save") + tangled("load")},
    ),
    "in a shop's vendors": ({"a.py": PLAIN}, {"shop/vendors/views.py": tangled("load")}),
    "in a cluster's pods": ({"a.py": PLAIN}, {"internal/pods/sync.py": tangled("load")}),
    "under prose on generated code": (
        {"a.py": PLAIN},
        {"b.py": "# Auto-generated code is skipped here.\n" + tangled("load")},
    ),
}


@pytest.mark.parametrize("way", ARRIVALS)
def test_a_tangled_new_function_is_blocked(repo, way):
    before, after = ARRIVALS[way]
    repo.commit("Start", before)
    assert blocked(repo, after) == ["load"]


def as_method(source):
    method = source.replace("(rows, options)", "(self, rows)").replace("options.", "self.options.")
    return "class Runner:\n" + indent(method, "    ")


SCRIPT = "".join(
    f"  for (const x of a['k{n}']) {{\n    if (x > {n} && b['o{n}']) {{\n      use(x)\n    }}\n  }}\n"
    for n in range(8)
)
PRETTIER = SCRIPT.replace("'", '"').replace("use(x)", "use(x);")
REWORKINGS = {
    "it becomes a method elsewhere": (
        {"a.py": PLAIN + tangled("load")},
        {"a.py": PLAIN, "b.py": as_method(tangled("load"))},
    ),
    "it becomes a method with another name and other variables": (
        {"a.py": PLAIN + tangled("load")},
        {"a.py": PLAIN, "b.py": as_method(tangled("run", "load")).replace("item", "entry")},
    ),
    "it moves and every variable is renamed": (
        {"a.py": PLAIN + tangled("load")},
        {"a.py": PLAIN, "b.py": with_other_variables(tangled("read", "load"))},
    ),
    "a wrapper keeps its name": (
        {"a.py": tangled("load") + PLAIN},
        {"a.py": "def load():\n    pass\n" + PLAIN, "b.py": with_other_variables(tangled("read", "load"))},
    ),
    "it is split in two": (
        {"a.py": PLAIN + tangled("load", numbers=range(16))},
        {
            "a.py": PLAIN,
            "b.py": with_other_variables(tangled("head", "load") + tangled("tail", "load", range(8, 16))),
        },
    ),
    "small functions are joined": (
        {"a.py": PLAIN + "".join(tangled(f"part{n}", "load", [n]) for n in range(8))},
        {"a.py": PLAIN, "b.py": with_other_variables(tangled("load"))},
    ),
    "a script gains a suffix": ({"bin/tool": tangled("load")}, {"bin/tool": None, "cli.py": tangled("load")}),
    "conflicts are resolved": ({"a.py": CONFLICT + tangled("load")}, {"a.py": "x = 3\n" + tangled("load")}),
    "it gets a readable encoding": ({"a.py": tangled("load").encode("utf-16-le")}, {"a.py": tangled("load")}),
    "jsx becomes tsx and is reformatted": (
        {"C.jsx": f"export default memo((a, b) => {{\n{SCRIPT}}})\n"},
        {"C.jsx": None, "C.tsx": f"export default memo((a: A, b: B) => {{\n{PRETTIER}}});\n"},
    ),
}


@pytest.mark.parametrize("way", REWORKINGS)
def test_a_change_that_writes_no_logic_gets_no_finding(repo, way):
    before, after = REWORKINGS[way]
    repo.commit("Start", before)
    repo.write(after)
    result = check(repo.path)
    assert result.files and result.findings == []


def test_a_reworked_function_is_judged_on_what_it_gained(repo):
    repo.commit("Start", {"a.py": PLAIN + tangled("load")})
    repo.write({"a.py": PLAIN, "b.py": as_method(tangled("run", "load", range(11)))})
    [finding] = check(repo.path).findings
    assert (finding.kind, finding.level, finding.evidence[0]) == ("worsened", "high", "complexity 25 -> 34")


@pytest.mark.parametrize(
    "simpler",
    [PLAIN, PLAIN + tangled("load", numbers=[0]), None],
    ids=["function deleted", "function simplified", "file deleted"],
)
@pytest.mark.parametrize("history", [True, False])
def test_a_revert_gets_no_finding(repo, simpler, history):
    repo.commit("Start", {"a.py": PLAIN + tangled("load")})
    dropped = repo.commit("Simplify", {"a.py": simpler})
    repo.commit("Go on", {"a.py": "import os\n" + simpler} if simpler else {"b.py": PLAIN})
    repo.git("revert", "-n", dropped)
    settings = Settings(history=history)
    staged = check(repo.path, staged=True, settings=settings)
    repo.commit("Bring it back")
    committed = check(repo.path, base="HEAD~", settings=settings)
    assert (staged.files, staged.findings, committed.findings) == (1, [], [])


@pytest.mark.parametrize(
    ("source", "name"),
    [
        pytest.param(tangled("load", "mail"), "load", id="other logic under the old name"),
        pytest.param(tangled("load") + tangled("save"), "save", id="another function beside it"),
        pytest.param(tangled("load", numbers=range(11)), "load", id="more branches than it had"),
    ],
)
def test_a_revert_excuses_only_what_it_brings_back(repo, source, name):
    repo.commit("Start", {"a.py": PLAIN + tangled("load")})
    repo.commit("Drop load", {"a.py": PLAIN})
    repo.write({"a.py": PLAIN + source})
    assert [each.function for each in check(repo.path).findings] == [name]


def test_a_huge_test_file_is_no_unjudged_product_file(repo):
    repo.write(dict.fromkeys(["tests/data.c", "table.c"], "int x;\n" * 700_000))
    assert [each.path for each in check(repo.path).unjudged] == ["table.c"]


def braced(variable="a"):
    return "".join(
        f"  while ({variable} > {n}) {{\n    if ({variable} < {n}0 && b.ready{n}) {{\n"
        f"      use({variable}, {n});\n    }}\n  }}\n"
        for n in range(8)
    )


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


RUBY = "".join(f"  while a > {n}\n    if a < {n}0 && b\n      use(a)\n    end\n  end\n" for n in range(8))
ODD_FILES = {
    "Program.cs": f'app.MapGet("/", (int a, int b) => {{\n{braced()}}});\n',
    "A.java": f"class A {{ static final F f = (a, b) -> {{\n{braced()}}}; }}\n",
    "A.kt": f"class A(val a: Int) {{\n  init {{\n{braced()}  }}\n}}\n",
    "lambda.cpp": f"auto f = [](int a) {{\n{braced() * 2}}};\n",
    "macro.rs": f"lazy_static! {{ static ref A: u8 = {{\n{braced()}1 }}; }}\n",
    "app.rb": f"get '/x' do\n{RUBY}end\n",
    "job.py": f'if __name__ == "__main__":\n{steps("load")}',
    "A.svelte": f"<script>\nfunction load(a, b) {{\n{braced()}}}\n</script>\n",
    "one_line.ipynb": notebook(tangled("load")),
    "one_line_of_cells.ipynb": notebook("def a():\n    pass", tangled("load"), "def b():\n    pass"),
    "cr.py": tangled("load").replace("\n", "\r"),
    "shift_jis.c": f"int f(int a) {{\n  // 機能\n  if (a) {{\n    g();\n  }}\n{braced()}}}\n".encode(
        "shift_jis"
    ),
}


@pytest.mark.parametrize("name", ODD_FILES)
def test_tangled_code_is_blocked_in_any_form_and_only_once(repo, name):
    repo.commit("Start", {"plain.py": PLAIN})
    content = ODD_FILES[name] if isinstance(ODD_FILES[name], bytes) else ODD_FILES[name].encode()
    assert len(blocked(repo, {name: content})) == 1
    repo.commit("Accept it")
    assert blocked(repo, {name: content.replace(b"use(", b"take(").replace(b"emit_", b"send_")}) == []


@pytest.mark.parametrize(
    ("suffix", "function", "method", "own"),
    [
        (".js", "function load(a, b) {\n%s}\n", "class R {\nrun(a) {\n%s}\n}\n", "this."),
        (".ts", "const load = (a, b) => {\n%s}\n", "class R {\nrun(a: A): void {\n%s}\n}\n", "this."),
        (
            ".java",
            "class A {\nvoid load(int a, B b) {\n%s}\n}\n",
            "class R {\nvoid run() {\n%s}\n}\n",
            "this.",
        ),
        (".cs", "class A {\nvoid Load(int a, B b) {\n%s}\n}\n", "class R {\nvoid Run() {\n%s}\n}\n", "this."),
        (".cpp", "void load(int a, B b) {\n%s}\n", "void R::run() {\n%s}\n", "this->"),
        (".rs", "fn load(a: u8, b: B) {\n%s}\n", "impl R {\nfn run(&self) {\n%s}\n}\n", "self."),
        (".kt", "fun load(a: Int, b: B) {\n%s}\n", "class R {\nfun run() {\n%s}\n}\n", "this."),
    ],
)
def test_a_function_may_become_a_method_in_any_language(repo, suffix, function, method, own):
    repo.commit("Start", {f"a{suffix}": function % braced()})
    repo.write({f"a{suffix}": None, f"b{suffix}": method % braced(f"{own}count")})
    assert check(repo.path).findings == []
    repo.git("checkout", "--", f"a{suffix}")
    assert [each.level for each in check(repo.path).findings] == ["high"]


def test_a_script_may_be_wrapped_in_a_function(repo):
    repo.commit("Start", {"job.py": dedent(steps("load"))})
    repo.write({"job.py": with_other_variables(tangled("main", "load"))})
    assert check(repo.path).findings == []


def test_an_unrelated_block_at_the_top_level_is_no_excuse(repo):
    repo.commit("Start", {"job.py": f"if mail:\n{steps('mail')}{PLAIN}"})
    assert len(blocked(repo, {"job.py": f"{PLAIN}if load:\n{steps('load')}"})) == 1


def test_a_broken_parser_fails_the_gate_as_a_bug(repo, monkeypatch):
    monkeypatch.setattr("defectguard.metrics.measure.read", lambda *_: 1 / 0)
    repo.write({"a.py": tangled("load")})
    assert main(["check", "-C", str(repo.path), "--fail-on", "high"]) == 3


def test_more_cases_of_a_flat_switch_are_no_finding(repo):
    def source(cases):
        switch = "".join(f"    case {n}: return name{n};\n" for n in range(cases))
        return {"a.js": f"function load(a, b) {{\n{braced()}  switch (a) {{\n{switch}  }}\n}}\n"}

    repo.commit("Start", source(2))
    repo.write(source(12))
    assert check(repo.path).findings == []
