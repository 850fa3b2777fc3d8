"""What `check` says of the fixes that a change undoes or rewrites."""

import pytest

from defectguard import Settings, check
from defectguard.api.check import open_checker, trips_gate

BUGGY = """\
import math

LIMIT = 10


def mean(items, weights):
    total = sum(items) * weights.scale
    log("averaging", total)
    return total / len(items)


def report(items):
    print(mean(items, DEFAULT), LIMIT)
"""
GUARD = "    if not items:\n        return math.nan\n"
FIXED = BUGGY.replace("    total =", GUARD + "    total =")
TESTS = "def test_mean():\n    assert mean([2], ONE) == 2\n"
REGRESSION = "\n\ndef test_mean_of_nothing():\n    assert math.isnan(mean([], ONE))\n"


@pytest.fixture
def fixed(repo):
    repo.commit("Start", {"stats.py": BUGGY, "tests/test_stats.py": TESTS, "other.py": "x = 1\n"})
    repo.fix = repo.commit(
        "Fix crash on no items", {"stats.py": FIXED, "tests/test_stats.py": TESTS + REGRESSION}
    )
    repo.edit("Raise x", "other.py", "1", "2")
    return repo


def kinds(repo, **options):
    return [each.kind for each in check(repo.path, **options).findings]


def test_deleting_a_fix_is_named_with_its_subject_date_lines_and_test(fixed):
    fixed.write({"stats.py": BUGGY})
    result = check(fixed.path)
    [finding] = result.findings
    assert (finding.kind, finding.level, finding.path, finding.line) == (
        "undoes-fix",
        "medium",
        "stats.py",
        7,
    )
    assert (finding.fix, finding.test) == (fixed.fix, "tests/test_stats.py")
    assert finding.message == (
        f'mean undoes a fix: {fixed.fix[:7]} "Fix crash on no items" (2020-09-15); '
        "this removes what it added (old lines 7-8). "
        "Keep the fix, unless its test still passes without it: test_mean_of_nothing in tests/test_stats.py."
    )
    assert trips_gate(result, "medium") and not trips_gate(result, "high") and not result.plain
    assert kinds(fixed, settings=Settings(history=False)) == []
    with open_checker(fixed.path) as checker:
        assert checker.check_text("stats.py", BUGGY.encode()) == [finding]


@pytest.mark.parametrize("tests", [TESTS, None])
def test_it_says_so_if_the_test_goes_too(fixed, tests):
    fixed.write({"stats.py": BUGGY, "tests/test_stats.py": tests})
    [finding] = check(fixed.path).findings
    assert finding.evidence[-1] == "its test, test_mean_of_nothing in tests/test_stats.py, is removed too"
    assert finding.next_step.endswith(f"git show {fixed.fix[:7]}")


@pytest.mark.parametrize(
    ("old", "new", "function"),
    [
        pytest.param("len(items)", "max(len(items), 1)", "mean", id="replaced"),
        pytest.param('    log("averaging", total)\n', "", "mean", id="only deleted"),
        pytest.param("LIMIT)\n", "LIMIT)\n    flush()\n", "report", id="at the end"),
        pytest.param("LIMIT = 10", "LIMIT = 100", "(top level)", id="outside functions"),
        pytest.param(
            '    total = sum(items) * weights.scale\n    log("averaging", total)\n',
            '    log("averaging", total)\n    total = sum(items) * weights.scale\n',
            "mean",
            id="reordered",
        ),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_shape_of_fix_is_seen_to_be_undone(repo, old, new, function, line_end):
    buggy, mended = (text.replace("\n", line_end) for text in (BUGGY, BUGGY.replace(old, new)))
    repo.commit("Start", {"stats.py": buggy})
    fix = repo.commit("Fix the crash", {"stats.py": mended})
    repo.commit("Tidy", {"stats.py": buggy})
    found = check(repo.path, commit="HEAD").findings
    assert [(each.kind, each.function, each.fix) for each in found] == [("undoes-fix", function, fix)]
    assert any(check(repo.path, commit=each).regions for each in (fix, "HEAD"))
    assert 1 <= found[0].line <= BUGGY.count("\n")


def test_a_stale_copy_is_seen_through_later_work_and_a_rename(fixed):
    second = fixed.edit("Fix the limit", "stats.py", "LIMIT = 10", "LIMIT = 64")
    fixed.commit("Move", {"stats.py": None, "pkg/stats.py": fixed.read("stats.py")})
    extra = "\n\ndef median(items):\n    if len(items) > 2:\n        return sorted(items)[1]\n"
    fixed.write({"pkg/stats.py": BUGGY + extra})
    assert {each.fix for each in check(fixed.path).findings} == {fixed.fix, second}


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"stats.py": FIXED.replace("not items", "len(items) == 0")}, id="reworded"),
        pytest.param(
            {"stats.py": FIXED.replace(GUARD, "    if is_empty(items):\n        return NOTHING\n")},
            id="replaced",
        ),
        pytest.param(
            {"stats.py": BUGGY.replace("    print(", GUARD + "    print(")}, id="moved to the caller"
        ),
        pytest.param(
            {"stats.py": BUGGY, "other.py": f"def safe(items):\n{GUARD}"}, id="moved to another file"
        ),
        pytest.param({"stats.py": BUGGY[: BUGGY.index("def mean")]}, id="function removed"),
        pytest.param({"stats.py": None}, id="file removed"),
        pytest.param({"stats.py": FIXED.replace("items", "values")}, id="renamed"),
    ],
)
def test_logic_that_lives_on_or_leaves_with_its_feature_is_not_undone(fixed, files):
    fixed.write(files)
    assert "undoes-fix" not in kinds(fixed)


def test_a_fix_that_leaves_with_a_feature_defined_elsewhere_is_not_undone(repo):
    buggy = BUGGY.replace("LIMIT = 10", "LIMIT = legacy_mode() or 10")
    repo.commit("Start", {"stats.py": buggy, "legacy.py": "def legacy_mode():\n    return 1\n"})
    repo.edit(
        "Fix the old mode", "stats.py", "    log(", "    if legacy_mode():\n        total += 1\n    log("
    )
    repo.write({"stats.py": buggy})
    assert kinds(repo) == ["undoes-fix"]
    repo.write({"legacy.py": None})
    assert kinds(repo) == []


def test_a_fix_whose_helper_gives_way_to_another_is_not_undone(repo):
    helper = "\n\ndef blank(text):\n    if text is None:\n        return True\n    return not text.strip()\n"
    repo.commit("Start", {"stats.py": BUGGY})
    repo.commit("Fix blanks", {"stats.py": BUGGY.replace("sum(items)", "sum(filter(blank, items))") + helper})
    repo.write({"stats.py": BUGGY.replace("sum(items)", "sum(filter(str.isspace, items))")})
    assert "undoes-fix" not in kinds(repo)


def test_a_declared_revert_is_quiet_before_and_after_its_commit(fixed):
    start = fixed.git("rev-parse", "HEAD")
    fixed.git("revert", "--no-commit", fixed.fix)
    assert kinds(fixed, staged=True) == []
    fixed.git("commit", "-q", "--no-edit")
    fixed.edit("Raise x again", "other.py", "2", "3")
    assert kinds(fixed, base=start) == kinds(fixed, commit="HEAD~") == []


def test_the_revert_of_something_else_excuses_nothing(fixed):
    start = fixed.git("rev-parse", "HEAD")
    fixed.git("revert", "--no-edit", "HEAD")
    fixed.commit("Tidy", {"stats.py": BUGGY})
    assert kinds(fixed, base=start) == ["undoes-fix"]


def test_a_bad_merge_is_named_in_its_pull_request(fixed):
    fixed.git("checkout", "-q", "-b", "topic", f"{fixed.fix}^")
    fixed.edit("Log more", "stats.py", "LIMIT)", "LIMIT, len(items))")
    fixed.git("merge", "-q", "-s", "ours", "--no-edit", "main")
    assert kinds(fixed, base="main") == ["undoes-fix"]


def test_one_fix_in_two_files_is_one_finding_and_can_be_silenced(repo):
    repo.commit("Start", {"a.py": BUGGY, "b.py": BUGGY.replace("mean", "average")})
    repo.commit("Fix crash", {"a.py": FIXED, "b.py": FIXED.replace("mean", "average")})
    repo.git("checkout", "HEAD~", "--", ".")
    [finding] = check(repo.path).findings
    assert (finding.path, finding.evidence[-1]) == ("a.py", "likewise in b.py")
    repo.write({"a.py": BUGGY.replace("def mean", "# defectguard: ignore\ndef mean")})
    result = check(repo.path, settings=Settings(ignore=("b.py::average",)))
    assert (result.findings, result.silenced) == ([], 2)


def test_rewriting_a_fix_names_what_broke_and_its_test(fixed):
    fixed.write({"stats.py": FIXED.replace("math.nan", "0")})
    [finding] = check(fixed.path).findings
    assert (finding.kind, finding.line) == ("fix-prone", 8)
    assert finding.message == (
        f'mean changes what a fix wrote: old line 8 came from {fixed.fix[:7]} "Fix crash on no items" '
        "(2020-09-15). Run the fix's test: test_mean_of_nothing in tests/test_stats.py."
    )


@pytest.mark.parametrize(("old", "new"), [("nan", "nan(strict=weights.strict)"), ("items", "values")])
def test_a_fixed_line_that_only_follows_a_new_name_or_argument_gets_no_advice(fixed, old, new):
    fixed.write({"stats.py": FIXED.replace(old, new).replace("weights.scale", "weights.scale or 1")})
    assert kinds(fixed) == []


@pytest.mark.parametrize(
    ("subject", "new", "speaks"),
    [
        ("Return a default", "FALLBACK * 2", True),
        ("refactor: use the constant", "FALLBACK * 2", False),
        ("Simplify mean", "FALLBACK * 2", False),
        ("refactor: use a number", "0", True),
        ("Fix the mean of nothing", "0", False),
        ("Return zero\n\n" + "Callers add these up. " * 4, "0", False),
        ("Return zero\n\n" + "Reviewed-by: Ada King <ada@example.com>\n" * 4, "0", True),
        ("feat: give nothing a mean", "0", False),
    ],
)
def test_advice_depends_on_what_the_commit_says_of_itself(fixed, subject, new, speaks):
    fixed.edit(subject, "stats.py", "math.nan", new)
    assert kinds(fixed, commit="HEAD") == ["fix-prone"] * speaks


@pytest.mark.parametrize(("joint", "speaks"), [("and", True), ("or", False)])
def test_narrowing_a_fix_gets_advice_and_widening_it_does_not(fixed, joint, speaks):
    fixed.write({"stats.py": FIXED.replace("not items", f"not items {joint} weights.lax")})
    assert kinds(fixed) == ["fix-prone"] * speaks


@pytest.mark.parametrize(("number", "speaks"), [("#12", False), ("#123", True)])
def test_the_follow_up_of_a_fix_gets_no_advice(repo, number, speaks):
    repo.commit("Start", {"stats.py": BUGGY})
    repo.commit("Fix crash on no items (#12)", {"stats.py": FIXED})
    repo.edit(f"Return zero\n\nFollows {number}.", "stats.py", "math.nan", "0")
    assert kinds(repo, commit="HEAD") == ["fix-prone"] * speaks


@pytest.mark.parametrize(
    ("files", "speaks"),
    [
        pytest.param({"tests/test_stats.py": TESTS + REGRESSION.replace("math.isnan", "not ")}, False),
        pytest.param({"tests/test_stats.py": TESTS}, True),
        pytest.param({"tests/test_zero.py": "assert mean([], ONE) == 0\n"}, False),
        pytest.param(
            {"tests/test_stats.py": TESTS + REGRESSION.replace("of_nothing", "of_none") + TESTS}, False
        ),
        pytest.param({f"new{n}.py": f"x = {n}\n" for n in range(4)}, True),
        pytest.param({f"new{n}.py": f"x = {n}\n" for n in range(5)}, False),
    ],
    ids=["test rewritten", "test removed", "test added", "test renamed", "five files", "six files"],
)
def test_a_change_that_brings_tests_or_is_broad_gets_no_advice(fixed, files, speaks):
    fixed.write({"stats.py": FIXED.replace("math.nan", "0"), **files})
    assert kinds(fixed) == ["fix-prone"] * speaks


def test_a_function_with_a_revert_in_its_past_gets_advice_but_landing_again_undoes_nothing(fixed):
    fixed.edit("Cache the total", "stats.py", "sum(items)", "cached_sum(items, key=id(items))")
    fixed.git("revert", "--no-edit", "HEAD")
    revert = fixed.git("rev-parse", "HEAD")
    fixed.git("checkout", "HEAD~", "--", ".")
    assert [(each.kind, each.fix) for each in check(fixed.path).findings] == [("fix-prone", revert)]
    fixed.write({"stats.py": FIXED.replace("total / len(items)", "100 * total / len(items)")})
    [finding] = check(fixed.path).findings
    assert finding.headline == "has had a change reverted"
    assert 'Revert "Cache the total"' in finding.evidence[0]
    fixed.git("stash", "-q")
    fixed.commit("Much later", days=100)
    fixed.git("stash", "pop", "-q")
    assert kinds(fixed) == []
    fixed.git("checkout", f"{revert}~", "--", ".")
    assert kinds(fixed) == ["fix-prone"]


def test_a_tested_change_of_a_fix_is_only_a_reason_to_read(fixed):
    fixed.write({"stats.py": FIXED.replace("math.nan", "0"), "tests/test_zero.py": "assert not mean([])\n"})
    result = check(fixed.path)
    assert result.findings == []
    assert result.read_first[0].reasons[0] == f"line 8 rewrites the fix {fixed.fix[:7]}"


@pytest.mark.parametrize(
    ("subject", "speaks"),
    [
        ("Remove `math.nan` results", False),
        ("chore: drop --nan", False),
        ("Add a dropdown for `math.nan`", True),
        ("Drop the `items` column", True),
        ("Remove `weights`", True),
        ("Document `math.nan`", True),
        ("Remove dead items", True),
    ],
)
def test_a_commit_that_is_titled_as_removing_the_fixs_code_undoes_nothing(fixed, subject, speaks):
    fixed.commit(subject, {"stats.py": BUGGY})
    assert kinds(fixed, commit="HEAD") == ["undoes-fix"] * speaks


def test_work_on_the_same_ticket_excuses_nothing(repo):
    repo.commit("Start", {"stats.py": BUGGY})
    repo.commit("Fix crash on no items (#12)", {"stats.py": FIXED})
    repo.commit("Add an export, part of #12", {"stats.py": BUGGY})
    assert kinds(repo, commit="HEAD") == ["undoes-fix"]


def test_a_fix_whose_test_gets_another_expectation_is_undone_knowingly(fixed):
    tests = TESTS + REGRESSION.replace("math.isnan", "raises")
    fixed.write({"stats.py": BUGGY, "tests/test_stats.py": tests})
    assert kinds(fixed) == []


def test_an_edit_of_another_test_excuses_nothing(repo):
    first, second = (text.replace("    assert", "    start()\n    assert") for text in (TESTS, REGRESSION))
    repo.commit("Start", {"stats.py": BUGGY, "test_stats.py": first})
    repo.commit("Fix crash on no items", {"stats.py": FIXED, "test_stats.py": first + second})
    repo.write({"stats.py": BUGGY, "test_stats.py": first.replace("start()", "start(2)") + second})
    assert kinds(repo) == ["undoes-fix"]


def test_a_test_that_was_reworded_since_is_still_seen_to_go(fixed):
    fixed.edit("Rename", "tests/test_stats.py", "mean([], ONE)", "mean([], UNIT)")
    fixed.write({"stats.py": BUGGY, "tests/test_stats.py": None})
    [finding] = check(fixed.path).findings
    assert finding.evidence[-1].endswith("is removed too")


def test_a_test_without_a_name_is_not_called_removed_where_it_is_only_altered(repo):
    repo.commit("Start", {"stats.py": BUGGY, "test_stats.py": TESTS})
    repo.commit("Fix crash on no items", {"stats.py": FIXED, "test_stats.py": TESTS.replace("2", "3")})
    repo.git("checkout", "HEAD~", "--", ".")
    [finding] = check(repo.path).findings
    assert finding.kind == "undoes-fix" and "removed too" not in finding.message


@pytest.mark.parametrize(
    ("others", "old", "new", "speaks"),
    [
        (5, BUGGY, FIXED, True),
        (
            1,
            "for row in ROWS:\n    n += row\n",
            "for row in ROWS:\n    if not row: continue\n    n += row\n",
            True,
        ),
        (1, BUGGY, BUGGY.replace("= 10", "= 64"), False),
    ],
    ids=["in a function", "in a script", "only its constant"],
)
def test_one_file_of_a_fix_counts_if_it_held_logic(repo, others, old, new, speaks):
    repo.commit("Start", {"stats.py": old} | {f"m{n}.py": f"x = {n}\n" for n in range(others)})
    repo.commit("Fix crash", {"stats.py": new} | {f"m{n}.py": f"x = -{n}\n" for n in range(others)})
    repo.write({"stats.py": old})
    assert kinds(repo) == ["undoes-fix"] * speaks


def test_a_message_that_is_joined_and_moved_lives_on(repo):
    parts = ['"There are no items at all. "', '"Pass some to get their mean."']
    block = "    if not items:\n        notes.last = (\n" + "\n".join(parts) + ")\n"
    repo.commit("Start", {"stats.py": BUGGY})
    repo.commit(
        "Fix silence on no items", {"stats.py": BUGGY.replace("    return t", block + "    return t")}
    )
    joined = f"    warn_if_empty({parts[0][:-1]}{parts[1][1:]})\n"
    repo.write({"stats.py": BUGGY.replace("    total =", joined + "    total =")})
    assert "undoes-fix" not in kinds(repo)


@pytest.mark.parametrize(("users", "speaks"), [(4, True), (5, False)])
def test_a_fix_that_goes_in_a_sweep_is_not_undone(repo, users, speaks):
    others = {f"m{n}.py": f"x = use({n}, shared_scope)\n" for n in range(users)}
    repo.commit("Start", {"stats.py": BUGGY} | others)
    repo.edit("Fix the scope", "stats.py", "sum(items)", "sum(items, shared_scope)")
    repo.write(
        {"stats.py": BUGGY} | {path: text.replace(", shared_scope", "") for path, text in others.items()}
    )
    assert kinds(repo) == ["undoes-fix"] * speaks


@pytest.mark.parametrize(
    ("subject", "comment"),
    [("Fix crash", "    # FIXME: make callers pass items\n"), ("Temporarily work around the crash", "")],
)
def test_the_end_of_a_stopgap_undoes_nothing(repo, subject, comment):
    repo.commit("Start", {"stats.py": BUGGY})
    repo.commit(f"fix: {subject}", {"stats.py": FIXED.replace(GUARD, comment + GUARD)})
    repo.write({"stats.py": BUGGY})
    assert kinds(repo) == []


@pytest.mark.parametrize(("number", "speaks"), [("8u", False), ("9", True)])
def test_the_type_of_a_number_is_not_its_value(repo, number, speaks):
    source = "int bits(long mask) {{\n  return {} * sizeof(mask);\n}}\n"
    repo.commit("Start", {"a.c": source.format(4)})
    repo.commit("Fix the count", {"a.c": source.format(8)})
    repo.write({"a.c": source.format(number)})
    assert kinds(repo) == ["fix-prone"] * speaks


def test_a_wide_fix_that_is_undone_whole_is_no_sweep(repo):
    views = {f"view{n}.py": f"def show{n}(text):\n    return page({n}, text)\n" for n in range(7)}
    repo.commit("Start", views)
    repo.commit(
        "Fix XSS", {path: text.replace(", text", ", escape_html(text)") for path, text in views.items()}
    )
    repo.write(views)
    assert kinds(repo) == ["undoes-fix"]


def test_a_later_todo_makes_no_stopgap_of_a_fix(fixed):
    fixed.edit("Note", "stats.py", GUARD, f"    # TODO: log this\n{GUARD}")
    fixed.write({"stats.py": BUGGY})
    assert kinds(fixed) == ["undoes-fix"]


@pytest.mark.parametrize(("subject", "speaks"), [("Tidy", True), ("Fix the limit again", False)])
def test_a_later_fix_may_take_back_a_part_of_an_earlier_one(repo, subject, speaks):
    repo.commit("Start", {"stats.py": BUGGY})
    repo.commit("Fix crash", {"stats.py": FIXED + "    flush()\n"})
    repo.commit(subject, {"stats.py": BUGGY + "    flush()\n"})
    assert [each.headline for each in check(repo.path, commit="HEAD").findings] == [
        "undoes part of a fix"
    ] * speaks
