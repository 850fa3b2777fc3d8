import csv
import io

import pytest
from markdown_it import MarkdownIt

from defectguard import review
from defectguard.report.formats import markdown
from defectguard.report.formats.csv import render as as_csv
from defectguard.report.layouts import lay_out, sheet


def by_function(result):
    return {entry.function: entry for entry in result.entries}


@pytest.mark.parametrize("budget", [50, 700, "100%"])
def test_entries_hold_the_lines_of_the_regions_with_one_entry_a_function(busy_repo, budget):
    result = review(busy_repo.path, budget=budget)
    assert len(by_function(result)) == len(result.entries) == result.total_entries
    assert sorted(
        (entry.path, entry.function, line)
        for entry in result.entries
        for start, end in entry.hot_lines
        for line in range(start, end + 1)
    ) == sorted(
        (r.path, r.function, line) for r in result.regions for line in range(r.start_line, r.end_line + 1)
    )
    assert sum(entry.fix_share for entry in result.entries) == pytest.approx(result.expected_fix_share)
    short = review(busy_repo.path, budget=budget, top=2)
    assert (short.entries, short.regions) == (result.entries[:2], result.regions)


@pytest.fixture
def mixed(repo, function):
    switch = "def pick(kind):\n    match kind:\n"
    switch += "".join(f"        case {n}:\n            return name_{n}\n" for n in range(20))
    source = function("bare", 5) + function("covered", 5) + function("tangle", 20) + switch
    repo.commit(
        "Start", {"app.py": source, "tests/test_app.py": "assert 1\n", "tests/test_other.py": "assert 1\n"}
    )
    repo.edit("Fix a crash in bare", "app.py", "bare_step_1", "bare_step_1 + 1")
    repo.write({"tests/test_app.py": "assert 1\nassert covered(2)\n"})
    repo.edit("Fix a wrong total", "app.py", "covered_step_1", "covered_step_1 + 1")
    return repo


def test_the_next_step_fits_the_function(mixed):
    found = by_function(review(mixed.path))
    assert {name: entry.action for name, entry in found.items()} == {
        "bare": "test",
        "covered": "read",
        "tangle": "split",
        "pick": "read",
    }
    assert mixed.git("rev-parse", "HEAD~")[:7] in found["bare"].next_step
    covered = found["covered"]
    assert (covered.fixes, covered.last_fix.subject) == (1, "Fix a wrong total")
    assert covered.tests == ["tests/test_app.py"]


def test_an_old_fix_without_a_test_is_no_task(mixed):
    mixed.commit("Add a limit", {"limits.py": "LIMIT = 1\n"}, days=900)
    assert by_function(review(mixed.path))["bare"].action == "read"


def test_a_list_of_work_goes_into_a_ticket_and_a_spreadsheet(mixed):
    result = review(mixed.path)
    text = markdown.render(lay_out(result))
    assert text.count("\n- [ ] `app.py:") == 4
    assert "<li>Tests: <code>tests/test_app.py</code></li>" in MarkdownIt().render(text)
    rows = {row["function"]: row for row in csv.DictReader(io.StringIO(as_csv(*sheet(result))))}
    assert (rows["bare"]["hot_lines"], rows["bare"]["action"]) == ("lines 1-12", "test")
    assert rows["covered"]["last_fix_subject"] == "Fix a wrong total"


@pytest.mark.parametrize("budget", [40, "100%"])
def test_busy_boilerplate_does_not_lead(busy_repo, budget):
    flags = [
        f'    parser.add("--flag-{n}", default=lookup(env, "FLAG_{n}"), help=text({n}))\n' for n in range(9)
    ]
    for step in range(8):
        flags[step] = flags[step].replace("default", "fallback")
        busy_repo.commit("Fix a wrong default", {"pkg/flags.py": "def flags(parser):\n" + "".join(flags)})
    result = review(busy_repo.path, budget=budget)
    assert "flags" not in {each.function for each in [*result.entries[:10], *result.regions[:10]]}


def test_a_flat_switch_comes_after_logic(mixed):
    assert [entry.function for entry in review(mixed.path).entries][-1] == "pick"
