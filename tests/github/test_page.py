"""The reviewer's page: which changes get a comment, and what it holds."""

import pytest

from defectguard import check
from defectguard.report.formats import terminal
from defectguard.report.layouts import lay_out
from defectguard.report.layouts.check import in_brief


@pytest.fixture
def long_but_simple(function):
    return {"pkg/mod09.py": "".join(function(f"part{index}", 4) for index in range(20))}


def test_a_risky_change_with_no_finding_gets_its_comment_and_a_notice(
    runner, host, busy_repo, long_but_simple
):
    busy_repo.commit("Test", {"tests/test_mod09.py": "def test_it():\n    assert run()\n"})
    merge, event = host.pull_request(long_but_simple)
    runner.checkout(merge)
    run = runner.run(event, comment="true", fail_on="low")
    [comment], [notice] = host.comments, run.commands
    assert (notice["name"], run.outputs["findings"]) == ("notice", "0")
    assert notice["message"].startswith("This change is riskier than")
    assert run.summary.startswith("This change is riskier than") and run.summary in comment["body"]
    parts = ["No findings", "Read first", "Tests to run or extend", "tests/test_mod09.py"]
    assert sorted(parts, key=run.summary.index) == parts
    assert (
        f"{host.url}/team/project/blob/{event['pull_request']['head']['sha']}/pkg/mod09.py#L" in run.summary
    )


def test_a_small_plain_change_gets_no_comment_and_one_line_from_the_hook(runner, host, busy_repo):
    files = {"pkg/mod01.py": busy_repo.read("pkg/mod01.py").replace("value > 1", "value > 2")}
    merge, event = host.pull_request(files)
    clone = runner.checkout(merge)
    run = runner.run(event, comment="true")
    assert (host.comments, run.commands) == ([], [])
    shown = terminal.render(lay_out(in_brief(check(clone.path, commit="HEAD"))))
    assert shown.plain == f"No findings in the commit {merge[:7]} (1 file)"


def test_the_comment_keeps_to_a_screen_and_the_summary_has_the_rest(runner, host, busy_repo, function):
    merge, event = host.pull_request({f"pkg/new{at}.py": function(f"new{at}", 40 + at) for at in range(8)})
    runner.checkout(merge)
    run = runner.run(event, comment="true")
    [comment] = host.comments
    assert (comment["body"].count("is new and complex"), run.summary.count("is new and complex")) == (5, 8)
    assert "And 3 more. The job summary has them." in comment["body"]
