"""The gate blocks a tangled new function however it arrives, and no change that writes no logic."""

import re
from textwrap import indent

import pytest

from defectguard.api.check import check, trips_gate
from defectguard.api.settings import Settings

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
    result = check(repo.path, staged=True)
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
