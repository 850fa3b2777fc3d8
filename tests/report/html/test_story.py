import pytest
from playwright.sync_api import expect

import defectguard


@pytest.fixture
def grown(repo, function):
    def files(branches):
        tests = f"def test_grow():\n    assert grow({branches})\n"
        return {"pkg/b.py": function("calm") + function("grow", branches), "tests/test_b.py": tests}

    repo.commit("Start", files(2) | {"pkg/a.py": function("first") + function("second")})
    repo.commit("Add cases", files(5), days=100)
    repo.commit("Fix a missed case", files(6), days=100)
    repo.edit("Fix a wrong limit", "pkg/b.py", "> 5", ">= 5", days=100)
    return repo


def test_the_panel_tells_the_story_that_explain_does(open_report, grown, traces, fits_a_phone):
    story = defectguard.explain(grown.path / "pkg/b.py", function="grow").story
    page = open_report("scan", grown.path, view="#file=pkg/b.py&function=grow")
    [points] = traces(page, "versions-chart")
    assert points["y"] == [*(each.cyclomatic for each in story.complexity), 7] == [3, 6, 7, 7, 7]
    expect(page.locator("#story-notes")).to_have_text("Tests that usually change with it: tests/test_b.py")
    notes = page.locator("#fixes td p")
    expect(notes).to_contain_text(["changed no test file", "with tests/test_b.py"])
    assert "Coverage" not in page.inner_text("body")
    assert fits_a_phone(page)
    page.get_by_role("link", name="(whole file)").click()
    expect(page.locator("#story")).to_be_hidden()


def test_only_the_leading_functions_cost_a_story_and_the_others_name_the_command(
    open_report, grown, monkeypatch
):
    monkeypatch.setattr("defectguard.api.browsable.scan._MOST_STORIES", 1)
    page = open_report("scan", grown.path)
    page.locator("#regions .link").first.click()
    expect(page.locator("#growth")).to_be_visible()
    page.evaluate("location.hash = 'file=pkg/a.py&function=second'")
    expect(page.locator("#story-notes")).to_contain_text("defectguard explain pkg/a.py:9")
    expect(page.locator("#growth")).to_be_hidden()


def test_coverage_shows_wherever_a_report_has_it_and_unknown_is_not_zero(open_report, grown, tmp_path):
    report = tmp_path / "lcov.info"
    report.write_text("SF:pkg/b.py\nDA:2,0\nDA:9,1\nDA:10,1\nDA:11,0\nend_of_record\n")
    page = open_report("scan", grown.path, "--coverage", report, "--embed-source")
    for _ in ("falling", "rising"):
        page.get_by_role("button", name="Coverage").click()
        expect(page.locator("#files td[data-title=Coverage]")).to_have_text(["50%", "-"])
    expect(page.locator("#regions tr", has_text="calm")).to_contain_text("no test runs it")
    page.locator("#regions .link", has_text="grow").click()
    expect(page.locator("#story-facts")).to_contain_text("Coverage66%")
    expect(page.locator("#story-notes")).to_contain_text("Lines that no test runs: 11")
    expect(page.locator(".line.uncovered")).to_have_text(["if value > 0:", "value += grow_step_0"])
