"""Which edits get a finding, and what it says."""

import json

import pytest

from defectguard.api.changes import judged_functions
from defectguard.api.check import check, trips_gate, under_gate
from defectguard.api.settings import Settings
from defectguard.errors import DefectGuardError
from tests.conftest import varied


def found(repo, **options):
    return [(each.function, each.kind, each.level) for each in check(repo.path, **options).findings]


def change(repo, name, old, new):
    assert old in repo.read(name)
    repo.write({name: repo.read(name).replace(old, new)})


@pytest.fixture
def fragile(repo, function):
    """`solve` is complex and was fixed three times; `calm` never was."""
    source = function("calm") + function("solve", 24).replace("return solve", "return 'x', min(1), solve")
    repo.commit("Start", {"app.py": "import os\n\n\n" + source + function("last") + "max(2)\n"})
    repo.fixes = [
        repo.edit(f"Fix case {step}", "app.py", f"solve_step_{step}\n", f"solve_step_{step} + 1\n")
        for step in (3, 9, 20)
    ]
    return repo


@pytest.mark.parametrize(
    ("branches", "level"), [(10, None), (11, "medium"), (18, "medium"), (19, "high"), (60, "high")]
)
def test_a_new_function_is_judged_by_its_complexity(fragile, function, branches, level):
    fragile.write({"new.py": function("fresh", branches)})
    assert found(fragile) == [("fresh", "added", level)] * bool(level)


@pytest.mark.parametrize(
    ("before", "more", "level"),
    [(30, 4, None), (30, 5, "medium"), (30, 7, "medium"), (30, 8, "high"), (60, 5, None), (200, 8, "high")],
)
def test_an_old_function_is_judged_by_what_it_gained(repo, function, before, more, level):
    repo.commit("Start", {"app.py": function("solve", before)})
    repo.write({"app.py": function("solve", before + more)})
    assert found(repo) == [("solve", "worsened", level)] * bool(level)


def test_a_finding_sits_on_a_changed_line_with_evidence_and_a_step(repo, function):
    repo.commit("Start", {"app.py": function("solve", 13)})
    block = "    for item in value:\n" + "".join(
        f"        if item == {n}:\n            go({n})\n" for n in range(8)
    )
    change(repo, "app.py", "    if value > 5:\n", f"    start()\n{block}    if value > 5:\n")
    [finding] = check(repo.path).findings
    assert (finding.path, finding.line, finding.start_line, finding.end_line) == ("app.py", 13, 1, 46)
    assert finding.message == (
        "solve grew more complex: complexity 14 -> 23; 46 lines. "
        "The 8 branches in lines 14-28 repeat a pattern: fold them into a loop or a table."
    )
    assert finding.evidence == ["complexity 14 -> 23", "46 lines"]


def test_one_more_case_of_a_switch_is_no_finding_but_the_same_branches_elsewhere_are(repo):
    def checks(name):
        return "".join(f"if bad{name}({step}) {{\nreturn\n}}\n" for step in range(5))

    def source(names, before=""):
        cases = "".join(f'case "{name}":\n{checks(name)}' for name in names)
        return f"package p\nfunc parse(key string) {{\n{before}switch key {{\n{cases}}}\n}}\n"

    repo.commit("Start", {"p.go": source("abc")})
    repo.write({"p.go": source("abdc")})
    assert found(repo) == []
    repo.write({"p.go": source("abc", before=checks("d"))})
    assert found(repo) == [("parse", "worsened", "medium")]


def plain(count, indent="    "):
    return "".join(f"{indent}step_{len(indent)}_{step}()\n" for step in range(count))


def test_what_is_complex_by_the_numbers_alone_is_a_finding_only_under_its_gate(repo):
    repo.commit("Start", {"app.py": f"def solve(value):\n{varied(30)}"})
    repo.write({"app.py": f"def solve(value):\n{varied(40)}", "new.py": f"def fresh(value):\n{varied(16)}"})
    result = check(repo.path)
    assert result.findings == [] and trips_gate(result, "high")
    assert [(each.function, each.level) for each in result.over_limit] == [
        ("solve", "high"),
        ("fresh", "medium"),
    ]
    for level, count in ((None, 0), ("never", 0), ("high", 1), ("MEDIUM", 2)):
        gated = under_gate(result, level)
        assert (gated.findings, gated.over_limit) == (result.over_limit[:count], result.over_limit[count:])


def test_a_function_far_over_the_limit_is_never_plain(repo):
    repo.commit("Start", {"app.py": "x = 1\n"})
    for branches, is_plain in ((16, True), (19, False)):
        repo.write({"new.py": f"def fresh(value):\n{varied(branches)}"})
        assert check(repo.path).plain == is_plain
    [finding] = check(repo.path).over_limit
    assert finding.next_step == "Split it into named steps, starting with the branches in lines 2-38."


@pytest.mark.parametrize(
    ("others", "length", "steps"),
    [
        (60, 30, ["Move lines 2-31 (6 branches) into a new function."]),
        (60, 29, []),
        (50, 30, []),
    ],
    ids=["sizeable", "small block", "short function"],
)
def test_a_block_is_named_if_it_is_sizeable_and_its_function_long(repo, others, length, steps):
    rest = varied(8, first=10) + plain(others)
    repo.commit("Start", {"app.py": f"def solve(value):\n{rest}"})
    block = varied(5, " " * 8) + plain(length - 11, " " * 8)
    repo.write({"app.py": f"def solve(value):\n    if ready:\n{block}{rest}"})
    result = check(repo.path)
    assert [each.next_step for each in result.findings] == steps
    assert trips_gate(result, "medium")


@pytest.mark.parametrize(("name", "speaks"), [("listTest", False), ("testimonial", True)])
def test_a_test_driver_in_c_gets_no_advice(repo, name, speaks):
    checks = "".join(f"  if (x == {n}) go({n});\n" for n in range(14))
    repo.write({"list.c": f"void {name}(int x) {{\n{checks}}}\n"})
    assert found(repo) == [(name, "added", "medium")] * speaks


def test_deep_nesting_is_named_even_in_a_short_function(repo):
    repo.commit("Start", {"app.py": f"def solve(value):\n{varied(12)}"})
    nest = (
        "".join(f"{'    ' * depth}if f({'a, ' * depth}):\n" for depth in range(1, 9)) + f"{'    ' * 9}go()\n"
    )
    repo.write({"app.py": f"def solve(value):\n{nest}{varied(12)}"})
    assert [each.next_step for each in check(repo.path).findings] == [
        "Move lines 2-10 (8 branches) into a new function."
    ]


def test_branches_that_differ_in_their_names_cannot_be_folded(repo):
    checks = "".join(f"    if given.{name}:\n        set_{name}()\n" for name in "abcdefghijklmn")
    repo.write({"app.py": f"def copy(given):\n{checks}"})
    result = check(repo.path)
    assert (len(result.findings), len(result.over_limit)) == (0, 1)


@pytest.mark.parametrize("word", ["if", "elif"])
def test_copies_of_a_branch_are_to_be_folded(repo, function, word):
    repo.write({"app.py": function("solve", 14).replace("if", word).replace(word, "if", 1)})
    [finding] = check(repo.path).findings
    count, first = (14, 2) if word == "if" else (13, 4)
    assert finding.next_step == (
        f"The {count} branches in lines {first}-28 repeat a pattern: fold them into a loop or a table."
    )


@pytest.mark.parametrize("new", ["if bad{0}:\n        raise Wrong({0})", "elif odd{0}:\n        value = {0}"])
def test_a_few_guards_or_links_of_an_else_if_chain_are_no_worsening(repo, function, new):
    source = function("solve", 13).replace("if value > 4", "elif value > 4")
    repo.commit("Start", {"app.py": source})
    added = "".join(f"    {new.format(step)}\n" for step in range(3))
    change(repo, "app.py", "    if value > 7:", f"{added}    if value > 7:")
    assert found(repo) == []


@pytest.mark.parametrize(("failed", "speaks"), [("err != nil", False), ("err > 0", True)])
def test_the_error_checks_of_go_are_no_worsening(repo, failed, speaks):
    def source(checks):
        old = "".join(f"if x > {step} {{\nx++\n}}\n" for step in range(12))
        new = "".join(f"if err := step{step}(); {failed} {{\nlog(err)\n}}\n" for step in range(checks))
        return f"package p\nfunc run(x int) {{\n{new}{old}}}\n"

    repo.commit("Start", {"p.go": source(0)})
    repo.write({"p.go": source(6)})
    assert found(repo) == [("run", "worsened", "medium")] * speaks


def test_a_clause_more_in_many_conditions_is_no_finding(repo):
    source = f"def solve(value):\n{varied(30)}"
    repo.commit("Start", {"app.py": source})
    repo.write({"app.py": source.replace("if value", "if ready and value", 9)})
    assert found(repo) == []


def test_an_edit_of_what_a_fix_wrote_is_advice(fragile):
    change(fragile, "app.py", "solve_step_9 + 1", "solve_step_9 + 2")
    result = check(fragile.path)
    [finding] = result.findings
    fix = fragile.fixes[1]
    assert (finding.kind, finding.level, finding.advice_only, finding.fix) == ("fix-prone", "low", True, fix)
    assert fragile.read("app.py").splitlines()[finding.line - 1] == "        value += solve_step_9 + 2"
    assert finding.evidence == [
        f'old line {finding.line} came from {fix[:7]} "Fix case 9" (2020-09-16)',
        "fixed 3 times within a year",
    ]
    assert finding.next_step.endswith(f"add a test: git show {fix[:7]}")
    assert not any(trips_gate(result, level) for level in ("low", "medium", "high"))
    assert found(fragile, settings=Settings(history=False)) == []
    assert found(fragile, settings=Settings(not_fix_patterns=("case",))) == []


@pytest.mark.parametrize(
    ("new", "speaks"), [("- 1", True), ("+ 1 and ready", True), ("+ 1 + extra", False), ("+ ONE", False)]
)
def test_of_a_fix_with_no_test_only_another_value_or_a_narrowing_is_named(fragile, new, speaks):
    change(fragile, "app.py", "solve_step_3 + 1", f"solve_step_3 {new}")
    assert found(fragile) == [("solve", "fix-prone", "low")] * speaks


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("    if value > 7:\n", "    # if a or b\n    if value > 7:  # why\n", id="comments"),
        pytest.param("def solve(value):\n", 'def solve(value):\n    """If so."""\n', id="docstring"),
        pytest.param("if value > 7:", "if (\n        value > 7\n    ):", id="wrapping"),
        pytest.param("'x'", '"x"', id="quotes"),
        pytest.param("    ", "\t", id="tabs"),
        pytest.param("\n", "\r\n", id="line ends"),
        pytest.param("value", "amount", id="renamed variable"),
        pytest.param("solve", "resolve", id="renamed function and names"),
        pytest.param("    if value > 7:\n        value += solve_step_7\n", "", id="deleted branch"),
        pytest.param("value > 12", "value >= 12", id="a line that no fix wrote"),
        pytest.param("value += solve_step_9", "total += solve_step_9", id="the rest of a fixed line"),
        pytest.param(
            "solve_step_9 + 1", "(\n            solve_step_9 + 1\n        )", id="fixed line wrapped"
        ),
        pytest.param(
            "    if value > 7:\n        value += solve_step_7\n", "    value = f(7)\n", id="simpler"
        ),
        pytest.param("calm_step_1", "calm_step_1 * 2", id="the neighbour"),
        pytest.param("import os", "import os, sys", id="outside functions"),
    ],
)
@pytest.mark.parametrize("staged", [False, True])
def test_harmless_edits_get_no_finding(fragile, old, new, staged):
    change(fragile, "app.py", old, new)
    fragile.git("add", "-A")
    assert found(fragile, staged=staged) == []


@pytest.mark.parametrize(
    ("one", "other", "findings"),
    [
        ('"to be"', '"to "\n        "be"', 0),
        ('"to be"', '"to " \\\n        "be"', 0),
        ('f"{value} to be {value}"', 'f"{value} to "\n        f"be {value}"', 0),
        ('f"to be {value}"', '"to "\n        f"be {value}"', 0),
        ('"to be"', '"to "\n        "do"', 1),
    ],
)
def test_joining_or_splitting_a_string_is_formatting(fragile, one, other, findings):
    start = fragile.git("rev-parse", "HEAD")
    for old, new in ((one, other), (other, one)):
        fragile.git("reset", "-q", "--hard", start)
        fragile.write({"test_app.py": "check_message()\n"})
        fragile.edit("Fix the message", "app.py", "'x'", f"say({old})")
        change(fragile, "app.py", old, new)
        assert len(found(fragile)) == findings


def test_moved_renamed_and_deleted_code_gets_no_finding(fragile):
    source = fragile.read("app.py")
    solve = source[source.index("def solve") : source.index("def last")]
    rest = source.replace(solve, "")
    method = "class Solver:\n" + "".join(f"    {line}" for line in solve.splitlines(keepends=True))
    for files in (
        {"app.py": rest + solve},
        {"app.py": rest, "other.py": solve},
        {"app.py": rest, "other.py": method},
        {"app.py": rest, "other.py": solve.replace("solve", "settle").replace("value", "total")},
        {"app.py": None, "other.py": source},
        {"app.py": None},
    ):
        fragile.write(files)
        assert found(fragile) == [], files
        fragile.git("reset", "-q", "--hard")
        fragile.git("clean", "-qf")


def test_splitting_a_function_is_no_new_risk_even_with_new_names(repo, function):
    repo.commit("Start", {"app.py": function("solve", 40)})
    moved = "".join(function("solve", 40).splitlines(keepends=True)[31:])
    part = f"def part(value):\n{moved}".replace("value", "n").replace("solve", "part")
    repo.write({"app.py": function("solve", 15) + part})
    assert found(repo) == []


@pytest.mark.parametrize(("call", "findings"), [("part(value)", 0), ("other(value)", 1)])
def test_extracting_into_another_file_is_no_new_risk(repo, function, call, findings):
    repo.commit("Start", {"app.py": function("solve", 40)})
    rest = function("solve", 15).replace("return ", f"return {call}, ")
    repo.write({"app.py": rest, "parts.py": function("part", 25).replace("value", "n")})
    assert found(repo) == [("part", "added", "high")] * findings


def test_what_a_caller_lost_excuses_only_as_much(repo, function):
    repo.commit("Start", {"app.py": function("solve", 40)})
    parts = (function("one", 25) + function("two", 25)).replace("value", "n")
    rest = function("solve", 15).replace("return ", "return one(), two(), ")
    repo.write({"app.py": rest, "parts.py": parts})
    assert found(repo) == [("two", "added", "high")]


@pytest.mark.parametrize(
    ("guards", "body", "level"),
    [(3, "return None", "medium"), (3, "raise Bad", "medium"), (4, "return", "high"), (3, "go()", "high")],
)
def test_three_guards_with_long_conditions_are_never_high(repo, function, guards, body, level):
    repo.commit("Start", {"app.py": function("solve", 24)})
    checks = "".join(f"    if a{n} is None or b{n} < 0 or c{n}:\n        {body}\n" for n in range(guards))
    change(repo, "app.py", "def solve(value):\n", f"def solve(value):\n{checks}")
    assert found(repo) == [("solve", "worsened", level)]


def test_a_function_that_moves_is_still_judged_on_what_it_gained(repo, function):
    repo.commit("Start", {"a.py": function("solve", 20) + function("stays", 30)})
    repo.write({"a.py": function("stays", 30), "b.py": function("solve", 25)})
    [finding] = check(repo.path).findings
    assert (finding.path, finding.line, finding.evidence[0]) == ("b.py", 42, "complexity 21 -> 26")


def test_a_fix_is_followed_through_renames_and_fades_after_two_years(fragile):
    fragile.commit("Rename", {"app.py": None, "pkg/core.py": fragile.read("app.py")}, days=665)
    change(fragile, "pkg/core.py", "solve_step_3 + 1", "solve_step_3 + 2")
    assert found(fragile) == [("solve", "fix-prone", "low")]
    fragile.commit("Later", days=65)
    change(fragile, "pkg/core.py", "solve_step_9 + 1", "solve_step_9 + 2")
    assert found(fragile) == []


def test_the_fix_that_wrote_a_function_is_not_on_its_record(repo, function):
    repo.commit("Start", {"app.py": function("old")})
    repo.commit("Fix the crash with a helper", {"app.py": function("old") + function("helper")})
    repo.edit("Fix the helper", "app.py", "helper_step_0", "helper_step_0 + 1")
    change(repo, "app.py", "helper_step_1", "-helper_step_1")
    assert found(repo) == []


@pytest.mark.parametrize(("files", "findings"), [(3, 1), (4, 0)])
def test_only_focused_fixes_make_a_record(repo, function, files, findings):
    for step, subject in enumerate(["Start", "Fix all", "Fix all again"]):
        source = function("solve").replace("> 0", f"> {step}0")
        repo.commit(subject, {f"mod{index}.py": source for index in range(files)})
    change(repo, "mod0.py", "> 20", ">= 20")
    assert len(found(repo)) == findings


def test_overloads_are_told_apart(repo):
    def method(parameter, branches):
        body = "".join(f"    if (x == {n}) {{ use{parameter}({n}); }}\n" for n in range(branches))
        return f"  void run({parameter} x) {{\n{body}  }}\n"

    repo.commit("Start", {"A.java": f"class A {{\n{method('int', 1)}{method('long', 25)}}}\n"})
    repo.write({"A.java": f"class A {{\n{method('char', 2)}{method('int', 1)}{method('long', 26)}}}\n"})
    assert found(repo) == []


def test_a_callback_is_named_after_its_holder_and_a_flat_switch_is_let_be(repo):
    branches = "".join(f"    if (x === {n}) go({n});\n" for n in range(12))
    cases = "".join(f"    case {n}: return {n};\n" for n in range(30))
    repo.write(
        {
            "a.js": f"function serve(list) {{\n  list.forEach((x) => {{\n{branches}  }});\n}}\n",
            "b.c": f"int name(int x) {{\n  switch (x) {{\n{cases}  }}\n}}\n",
        }
    )
    assert found(repo) == [("(anonymous) in serve", "added", "medium")]


def test_rust_tests_in_the_same_file_count_as_tests(repo):
    code = "fn solve(x: u8) {\n" + "".join(f"    if x == {n} {{ go({n}); }}\n" for n in range(12)) + "}\n"
    repo.write({"src/lib.rs": code})
    assert not check(repo.path).tests_changed
    repo.write({"src/lib.rs": code + "#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {}\n}\n"})
    assert check(repo.path).tests_changed


def test_notebooks_and_utf16_keep_their_lines_on_disk(repo, function):
    def files(branches):
        source = function("solve", branches)
        cell = {"cell_type": "code", "source": source.splitlines(keepends=True)}
        return {"a.ipynb": json.dumps({"cells": [cell]}, indent=1), "b.py": source.encode("utf-16")}

    repo.commit("Start", files(12))
    repo.write(files(17))
    assert {(each.path, each.line) for each in check(repo.path).findings} == {("a.ipynb", 31), ("b.py", 26)}


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ("def one(value):", "def one(value):  # defectguard: ignore", ["two"]),
        ("def two(", "# DefectGuard:ignore - a table\n@cache\ndef two(", ["one"]),
        ("    return two", "    # defectguard: ignore\n    return two", ["one"]),
        ("def two(", "# defectguard: ignore-file\n\n\ndef two(", []),
        ("    return two", '    say("# defectguard: ignore")\n    return two', ["one", "two"]),
        ("def two(", "# defectguard: ignore\n\ndef two(", ["one", "two"]),
    ],
)
def test_a_comment_silences_its_function(repo, function, old, new, left):
    repo.write({"app.py": (function("one", 20) + function("two", 20)).replace(old, new)})
    result = check(repo.path)
    assert (sorted(each.function for each in result.findings), result.silenced) == (left, 2 - len(left))


@pytest.mark.parametrize(
    ("pattern", "left"),
    [("legacy/", ["two"]), ("*::o?e", ["two"]), ("app.py::two", ["one"]), ("app.py::one", ["one", "two"])],
)
def test_settings_silence_paths_and_functions(repo, function, pattern, left):
    repo.write({"legacy/a.py": function("one", 20), "app.py": function("two", 20)})
    repo.write({"defectguard.toml": f'ignore = ["{pattern}"]'})
    assert sorted(name for name, _, _ in found(repo)) == left


@pytest.mark.parametrize("pattern", ["::solve", "app.py::", ""])
def test_half_an_ignore_pattern_is_refused(pattern):
    with pytest.raises(DefectGuardError, match="must be PATH or PATH::FUNCTION"):
        Settings(ignore=(pattern,))


def test_findings_come_by_level_and_the_gate_follows_it(repo, function):
    repo.write({"a.py": function("small", 12)})
    assert [trips_gate(check(repo.path), level) for level in ("low", "MEDIUM", "high")] == [True, True, False]
    repo.write({"b.py": function("large", 20) + function("largest", 40)})
    assert [name for name, _, _ in found(repo)] == ["largest", "large", "small"]
    assert trips_gate(check(repo.path), "high")


def test_what_is_not_product_code_or_cannot_be_measured_is_listed(repo, function):
    risky = function("solve", 20)
    repo.commit("Start", {".gitattributes": "gen/* linguist-generated\n", "locked.py": b"\0GITCRYPT\0secret"})
    repo.write(dict.fromkeys(["tests/test_a.py", "gen/a.py", "vendor/a.py", "locked.py"], risky))
    repo.write({"huge.c": "int x;\n" * 700_000, "broken.c": "int f() {\n"})
    result = check(repo.path)
    assert (result.findings, result.files) == ([], 0)
    assert {each.path: each.reason.partition(":")[0] for each in result.skipped} == {
        "tests/test_a.py": "test",
        "gen/a.py": "generated",
        "vendor/a.py": "vendored",
        "locked.py": "old version unreadable",
        "huge.c": "too large",
        "broken.c": "unmeasurable",
    }


def test_past_the_limit_the_largest_edits_are_judged(repo, function, monkeypatch):
    monkeypatch.setattr(judged_functions, "MOST_FILES", 1)
    repo.write({"a.py": function("small", 12), "b.py": function("large", 20)})
    result = check(repo.path)
    assert [each.path for each in (*result.findings, *result.skipped)] == ["b.py", "a.py"]


def test_ignored_revisions_are_on_no_record(fragile):
    change(fragile, "app.py", "solve_step_3 + 1", "solve_step_3 + 2")
    assert found(fragile) == [("solve", "fix-prone", "low")]
    fragile.write({".git-blame-ignore-revs": fragile.git("rev-list", "HEAD")})
    assert found(fragile) == []
