import subprocess
import sys

import pytest
from playwright.sync_api import expect

import defectguard
from defectguard.errors import DefectGuardError
from defectguard.report.layouts.check import how_risky

HOME = "https://github.com/o/r"
BUGGY = "def mean(items):\n    total = sum(items) * SCALE\n    return total / len(items)\n"
FIXED = BUGGY.replace("    total =", "    if not items:\n        return math.nan\n    total =")
TEST = "def test_mean():\n    assert mean([2]) == 2\n"
UNDOING = [
    ["kept", "1", "def mean(items):"],
    ["removed", "", "    if not items:"],
    ["removed", "", "        return math.nan"],
    ["kept", "2", "    total = sum(items) * SCALE"],
    ["kept", "3", "    return total / len(items)"],
]
MARKUP = '    return "</script><img src=x onerror=alert(1)>"'


@pytest.fixture
def changed(repo, function):
    """Its work tree undoes a fix, and adds a function."""
    repo.git("remote", "add", "origin", "git@github.com:o/r.git")
    repo.commit("Start", {"stats.py": BUGGY, "tests/test_stats.py": TEST, "app.py": function("private", 9)})
    more = f"{TEST}\n\ndef test_nothing():\n    assert math.isnan(mean([]))\n"
    repo.fix = repo.commit("Fix <b>crash</b> on no items", {"stats.py": FIXED, "tests/test_stats.py": more})
    added = function("start", 3).replace("    return start_result(value)", MARKUP)
    repo.write({"stats.py": BUGGY, "app.py": repo.read("app.py") + added})
    return repo


def shown(listing):
    lines = "lines => lines.map(line => [line.classList[1], line.dataset.number, line.textContent])"
    return listing.locator(".line").evaluate_all(lines)


def test_a_commits_page_says_what_check_does_and_leads_to_the_code(open_report, changed, tmp_path):
    head = changed.commit("Tidy up")
    result = defectguard.check(changed.path, commit="HEAD")
    page = open_report("check", "-C", changed.path, "--commit", "HEAD")
    expect(page.locator("#verdict")).to_have_text(how_risky(result))
    [finding], [first, *_] = result.findings, result.read_first
    entry = page.locator("#findings .entry")
    expect(entry).to_contain_text('"Fix <b>crash</b> on no items"')
    expect(entry).to_contain_text(finding.next_step)
    assert entry.locator("a.web").evaluate_all("links => links.map(link => link.href)") == [
        f"{HOME}/blob/{head}/stats.py#L{finding.line}-L{finding.line}",
        f"{HOME}/commit/{changed.fix}",
    ]
    start, end = first.hot_lines[0]
    lines = page.locator("#reading .lines a").first
    expect(lines).to_have_attribute("href", f"{HOME}/blob/{head}/app.py#L{start}-L{end}")
    expect(page.locator("#tests a.web")).to_have_text(["tests/test_stats.py"])
    expect(page.locator("#partners-title")).to_be_hidden()
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "start_step_1" not in text
    assert len(text) < 100_000  # no plotting library


def test_uncommitted_lines_open_in_the_editor_and_not_on_the_host(open_report, changed):
    page = open_report("check", "-C", changed.path)
    expect(page.locator("#link-caveat")).to_contain_text("not committed")
    expect(page.locator(".entry a[href*=blob]")).to_have_count(0)
    expect(page.locator("#tests a[href*=blob]")).to_have_count(1)
    page.get_by_role("button", name="Open in editor").click()
    page.get_by_label("Full path of your clone").fill("/code")
    page.keyboard.press("Enter")
    expect(page.locator("#findings .in-editor")).to_have_attribute("href", "vscode://file/code/stats.py:2")


@pytest.mark.parametrize("chosen", [[], ["--staged"], ["--commit", "HEAD"]])
def test_embedded_source_is_the_judged_diff_near_each_entry(open_report, changed, tmp_path, chosen):
    if chosen:
        changed.git("add", "-A")
        if "--commit" in chosen:
            changed.commit("Tidy up")
        changed.write({"stats.py": "later = 1\n"})
    page = open_report("check", "-C", changed.path, *chosen, "--embed-source")
    assert shown(page.locator("#findings")) == UNDOING
    source, reading = changed.read("app.py").split("\n"), shown(page.locator("#reading"))
    assert ["added", "30", MARKUP] in reading
    assert all(source[int(number) - 1] == text for _, number, text in reading if number)
    assert "private_step_0" not in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_other_line_ends_keep_their_numbers(open_report, repo, function, end):
    repo.commit("Start", {"app.py": function("run", 6).replace("\n", end)})
    repo.write({"app.py": function("run", 40).replace("\n", end)})
    lines = shown(open_report("check", "-C", repo.path, "--embed-source").locator("#findings"))
    assert lines[1:3] == [["kept", "13", "        value += run_step_5"], ["added", "14", "    if value > 6:"]]


def test_a_renamed_file_shows_only_its_edit_as_new(open_report, repo, function):
    before = function("run", 6)
    repo.commit("Start", {"old.py": before})
    repo.write({"old.py": None, "new.py": before.replace("value > 3", "value > 3 and ready(value)")})
    page = open_report("check", "-C", repo.path, "--embed-source")
    assert [line for line in shown(page.locator("#reading")) if line[0] != "kept"] == [
        ["removed", "", "    if value > 3:"],
        ["added", "8", "    if value > 3 and ready(value):"],
    ]


def test_lines_that_no_test_runs_are_named_and_marked(open_report, changed, tmp_path):
    report = tmp_path / "lcov.info"
    report.write_text("SF:app.py\nDA:23,1\nDA:24,1\nDA:25,0\nend_of_record\n")
    page = open_report("check", "-C", changed.path, "--coverage", report, "--embed-source")
    expect(page.locator("#reading")).to_contain_text("no test runs line 25")
    expect(page.locator(".line.uncovered")).to_have_text("value += start_step_0")
    expect(page.locator(".uncovered-key")).to_be_visible()


def test_an_entry_has_an_address_and_the_page_fits_phone_and_paper(
    open_report, changed, fits_a_phone, printed
):
    page = open_report("check", "-C", changed.path, "--embed-source")
    assert fits_a_phone(page)
    page.locator("#reading h3 a").first.click()
    other = page.context.new_page()
    other.set_viewport_size({"width": 340, "height": 300})
    other.goto(page.url)
    expect(other.locator("#reading h3").first).to_be_in_viewport()
    text = "".join(text for text, _ in printed(page))
    assert all(part in text for part in ("undoes a fix", "return math.nan", "start_step_1", "test_stats.py"))
    assert "Copy link" not in text


def test_a_change_that_could_not_be_judged_does_not_look_clean(open_report, repo):
    repo.write({"blob.py": b"\0\1\2" * 50})
    page = open_report("check", "-C", repo.path, "--embed-source")
    expect(page.locator("#title")).to_contain_text("No file could be judged")
    expect(page.locator("#unjudged")).to_contain_text("blob.py")
    expect(page.locator("main h2:visible")).to_have_count(2)


def test_the_page_needs_no_extra_or_numpy_and_the_gate_still_trips(run, changed, tmp_path):
    without = (
        "import runpy, sys; sys.modules.update(plotly=None, numpy=None); "
        "runpy.run_module('defectguard', run_name='__main__')"
    )
    arguments = ["check", "-C", changed.path, "--fail-on", "low", "--output", tmp_path / "change.html"]
    assert subprocess.run([sys.executable, "-c", without, *arguments], check=False).returncode == 1
    assert "undoes a fix" in (tmp_path / "change.html").read_text(encoding="utf-8")
    with pytest.raises(DefectGuardError, match="--embed-source is for the HTML report"):
        run("check", "-C", changed.path, "--embed-source")
