"""The `run` steps of the real action.yml, after the commands of actions/checkout."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from defectguard.api.check import check
from defectguard.github import action


@pytest.fixture
def risky(function):
    return function("parse", 40)


@pytest.fixture
def pull(busy_repo, host, risky):
    """The trial merge and the event of a pull request that adds a risky function."""
    return host.pull_request({"pkg/parser.py": risky})


def report(run, kind="json"):
    return json.loads(Path(run.outputs[f"{kind}-file"]).read_text())


def test_a_real_install_with_no_inputs(runner, pull):
    merge, event = pull
    clone = runner.checkout(merge)
    run = runner.run(event, install=True)
    (finding,) = report(run)["findings"]
    assert run.places == [("pkg/parser.py", finding["line"])]
    assert [each["message"] for each in run.commands] == [finding["message"]]
    assert report(run)["history"]["state"] == "complete"
    assert (run.outputs["findings"], float(run.outputs["risk"])) == ("1", report(run)["risk"])
    assert f"riskier than {run.outputs['percentile']}% of recent commits" in run.summary
    assert "pkg/parser.py" in run.summary
    assert run.summary == Path(run.outputs["markdown-file"]).read_text()
    assert list((runner.temp / "defectguard-cache").iterdir())
    assert (runner.host.calls, clone.git("status", "--porcelain", "--ignored")) == ([], "")


def test_the_percentile_output_is_rounded_as_in_the_summary(busy_repo, tmp_path):
    result = replace(check(busy_repo.path, base="HEAD~"), percentile=53.9)
    files = {"summary_file": tmp_path / "summary", "output_file": tmp_path / "output"}
    job = SimpleNamespace(**files, temporary_folder=tmp_path, inputs=SimpleNamespace(sarif_file=None))
    log = SimpleNamespace(say=print, warnings=[])
    job.server_url, job.repository = "https://github.com", "octo/app"
    action._publish(job, result, result, log)
    assert "riskier than 53% of" in job.summary_file.read_text()
    assert "percentile=53\n" in job.output_file.read_text()


def test_annotations_have_the_tips_lines_and_sarif_the_merges(runner, host, busy_repo, risky):
    old = busy_repo.read("pkg/mod01.py")
    on_main = {"pkg/mod01.py": "import os\n" * 100 + old, "pkg/theirs.py": risky.replace("parse", "theirs")}
    merge, event = host.pull_request({"pkg/mod01.py": old + risky}, then_on_main=on_main)
    runner.checkout(merge)
    run = runner.run(event, sarif_file="reports/found.sarif")
    ((path, line),) = run.places
    assert path == "pkg/mod01.py"
    assert old.count("\n") < line <= (old + risky).count("\n")
    assert run.outputs["sarif-file"] == str(runner.workspace / "reports/found.sarif")
    (result,) = report(run, "sarif")["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == line + 100


def test_the_gate_fails_the_step_after_everything_is_reported(runner, host, pull):
    merge, event = pull
    runner.checkout(merge)
    run = runner.run(event, fail_on="high", comment="true", status=1)
    assert "adds risk at or above the level high" in run.messages("error")[0]
    assert (run.outputs["findings"], len(run.places)) == ("1", 1)
    assert [run.summary in comment["body"] for comment in host.comments] == [True]


@pytest.mark.parametrize(("level", "findings"), [("never", 0), ("high", 1)])
def test_a_function_over_the_limit_is_a_finding_where_it_fails_the_step(
    runner, host, busy_repo, flat_function, level, findings
):
    before = busy_repo.git("rev-parse", "HEAD")
    after = busy_repo.commit("Add a parser", {"pkg/parser.py": flat_function("parse", 19)})
    runner.checkout(after)
    run = runner.run({"ref": "refs/heads/main", "before": before}, "push", fail_on=level, status=findings)
    assert run.outputs["findings"] == str(findings)
    assert ("is new and complex" in run.summary) == bool(findings)


def test_a_harmless_push_is_silent_and_passes_the_gate(runner, host, busy_repo):
    before = busy_repo.git("rev-parse", "HEAD")
    runner.checkout(busy_repo.edit("Explain", "pkg/mod09.py", "def ", "# Sums up.\ndef "))
    run = runner.run({"ref": "refs/heads/main", "before": before}, "push", fail_on="low", comment="true")
    assert (run.commands, run.outputs["findings"], host.calls) == ([], "0", [])


def test_a_fork_with_many_findings_and_a_read_only_token(runner, host, busy_repo, function):
    files = {f"pkg/new{index}.py": function(f"new{index}", 40 + index) for index in range(12)}
    merge, event = host.pull_request(files)
    runner.checkout(merge)
    host.read_only = True
    run = runner.run(event, comment="true")
    assert "pull-requests: write" in run.messages("warning")[0]
    assert [each["name"] for each in run.commands] == ["warning"] * 10
    assert run.places == [(each["path"], each["line"]) for each in report(run)["findings"][:9]]
    assert all(path in run.summary for path in files)


def test_names_and_inputs_stay_text_and_the_checkouts_code_is_not_run(runner, host, busy_repo, function):
    names = ["a\n::error::x.py", "##[error]x.py", "$(touch ran) <img src=x> [a](b) @ada `|,%0A.py"]
    files = {name: function(f"new{index}", 40) for index, name in enumerate(names)}
    namesakes = dict.fromkeys(["defectguard.py", "numpy.py"], "open('ran', 'w')\n")
    merge, event = host.pull_request(files | namesakes)
    runner.checkout(merge)
    run = runner.run(event, sarif_file='$(touch ran)".sarif', env={"PYTHONPATH": "."})
    assert {each["name"] for each in run.commands} <= {"warning", "notice"}
    assert {path for path, _ in run.places} == {names[0], "##\\[error]x.py", names[2]}
    page = MarkdownIt().enable("table").render(run.summary)
    assert "<img" not in page
    assert page.count("<a ") == page.count(f"/blob/{report(run)['head']}/") > 0
    assert not (runner.workspace / "ran").exists()


def test_a_container_job_in_a_subfolder_that_kept_no_credentials(runner, host, pull):
    merge, event = pull
    runner.checkout(merge, keep_credentials=False, path="app")
    group = {"merge_group": {"base_sha": event["pull_request"]["base"]["sha"], "head_sha": merge}}
    run = runner.run(group, "merge_group", path="app", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert [path for path, _ in run.places] == ["pkg/parser.py"]
    left = [
        file for folder in (runner.workspace, runner.temp) for file in folder.rglob("*") if file.is_file()
    ]
    assert not [file for file in left for secret in host.secrets if secret.encode() in file.read_bytes()]


def test_without_history_the_change_is_still_judged(runner, pull):
    merge, event = pull
    runner.checkout(merge, depth=2, keep_credentials=False)
    run = runner.run(event, token="expired")
    (warning,) = run.messages("warning")
    assert "could not be fetched" in warning
    assert "could not be fetched" in run.summary
    assert report(run)["history"]["state"] == "shallow"
    assert run.outputs["findings"] == "1"


def test_without_a_base_advice_warns_and_a_gate_fails(runner, pull):
    merge, event = pull
    runner.checkout(merge, keep_credentials=False)
    run = runner.run(event, token="expired")
    assert "fetch-depth: 0" in run.messages("warning")[0]
    assert "The change was not judged" in run.messages("warning")[1]
    assert (run.places, run.outputs["risk"]) == ([], "")
    assert (
        "cannot be judged"
        in runner.run(event, token="expired", fail_on="high", status=2).messages("error")[0]
    )


def test_a_schedule_gets_a_scan_with_the_chosen_method(runner, busy_repo):
    runner.checkout(busy_repo.git("rev-parse", "HEAD"))
    run = runner.run({}, "schedule", method="dsl", source="RELINK", fail_on="low")
    assert (report(run)["method"], report(run)["sources"]) == ("dsl", ["relink"])
    assert report(run)["files"][0]["path"] in run.summary
    assert (run.commands, run.outputs["findings"], run.outputs["risk"]) == ([], "0", "")


def test_a_first_push_without_code_passes(runner, repo):
    runner.checkout(repo.commit("Start", {"README.md": "Soon.\n"}))
    run = runner.run({"ref": "refs/heads/main", "before": "0" * 40}, "push", fail_on="low")
    assert "was not scanned: no " in run.messages("warning")[0]
    assert (run.outputs["findings"], run.outputs["json-file"]) == ("0", "")


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [({}, "run actions/checkout first"), ({"fail_on": "true"}, "fail-on must be one of never, low, medium")],
)
def test_a_mistake_in_the_workflow_is_named(runner, inputs, cause):
    run = runner.run({}, status=2, **inputs)
    assert cause in run.messages("error")[0]
    assert "Traceback" not in run.log


def test_uncovered_lines_are_named_as_the_tip_has_them(runner, host, busy_repo, function):
    old = busy_repo.read("pkg/mod01.py")
    on_main = {"pkg/mod01.py": "import os\n" * 100 + old}
    merge, event = host.pull_request({"pkg/mod01.py": old + function("added")}, then_on_main=on_main)
    line = old.count("\n") + 3
    lcov = f"SF:/elsewhere/pkg/mod01.py\nDA:{line + 100},0\nend_of_record\n"
    runner.checkout(merge).write({"out/lcov.info": lcov})
    run = runner.run(event, coverage="out/lcov.info\nout/never written.xml\n")
    assert [each["uncovered_lines"] for each in report(run)["read_first"]] == [[line]]
    assert f"no test runs line {line}" in run.summary
    assert "never written.xml does not exist" in report(run)["notices"][0]


def test_each_team_is_judged_apart_and_keeps_its_own_comment(runner, busy_repo, host, function):
    busy_repo.commit("Name the owners", {"CODEOWNERS": "/ship/ @org/ship\n"})
    merge, event = host.pull_request({"pay/a.py": function("charge", 40), "ship/b.py": function("send", 40)})
    runner.checkout(merge)
    for inputs, judged in [
        ({"path": "pay"}, ["pay/a.py", "ship/b.py"]),  # it only locates the checkout
        ({"paths": "pay\npkg\n"}, ["pay/a.py"]),
        ({"owner": "@org/ship"}, ["ship/b.py"]),
    ]:
        run = runner.run(event, comment="true", **inputs)
        assert sorted(each["path"] for each in report(run)["findings"]) == judged
    assert ["pay/a.py" in each["body"] for each in host.comments] == [True, True, False]
