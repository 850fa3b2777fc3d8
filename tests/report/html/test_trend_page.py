import pytest
from playwright.sync_api import expect

from defectguard.api.trend import trend


@pytest.fixture
def drifting(repo, function):
    """Over two years, core/ turns from features to fixes, and a function in it grows. web/ stays calm."""
    repo.git("remote", "add", "origin", "git@github.com:o/r.git")
    commits = [("Start", "Ada", {"core/grow.py": function("grow", 3)})]
    for step in range(220):
        folder = "web" if step % 3 == 0 else "core"
        message = "Fix a crash" if folder == "core" and step > 125 else "Add an option"
        commits.append((message, "Ada", {f"{folder}/a.py": f"def run():\n    return call({step})\n"}))
    commits.append(("Add cases", "Ada", {"core/grow.py": function("grow", 25)}))
    repo.commit_quickly(commits, days=4)
    return repo


def test_the_charts_hold_the_trends_figures_and_an_unfinished_quarter_is_set_apart(
    open_report, drifting, traces
):
    result, page = trend(drifting.path), open_report("trend", drifting.path)
    periods = result.periods
    assert (result.outcome, periods[-1].unfinished) == ("worse", True)
    expect(page.locator("#verdict")).to_have_text(result.verdict)
    expect(page.locator("#verdict-title .level")).to_have_text("worse")
    fixes, others = traces(page, "work")
    assert list(zip(fixes["y"], others["y"], strict=True)) == [
        (each.fixes, each.changes - each.fixes) for each in periods
    ]
    assert [each < 1 for each in fixes["marker"]["opacity"]] == [each.unfinished for each in periods]
    dots, _, recent = traces(page, "share")
    assert dots["y"] == [each.fix_share for each in periods[:-1]]
    assert recent["y"][0] == result.comparison.recent.fixes / result.comparison.recent.changes
    assert traces(page, "complex")[0]["y"] == [each.complex_lines for each in periods]
    assert traces(page, "size")[0]["y"] == [each.lines for each in periods]
    page.click("summary")
    expect(page.locator("#quarters tbody tr").last).to_contain_text(f"{periods[-1].name} (unfinished)")
    address = f"https://github.com/o/r/blob/{result.history.head}/core/grow.py#L1-L1"
    expect(page.locator("#worse a.web")).to_have_attribute("href", address)
    expect(page.locator("#worse .number").last).to_have_text("4 → 26")


def test_a_folder_is_a_view_with_its_own_verdict(open_report, drifting, traces):
    page = open_report("trend", drifting.path)
    [web] = [each for each in trend(drifting.path).folders if each.path == "web"]
    page.locator("#folders").get_by_role("link", name="web").click()
    expect(page.locator("#verdict")).to_be_in_viewport()
    page.reload()
    expect(page.locator("#verdict-title")).to_contain_text("in web too few to tell")
    assert traces(page, "work")[1]["y"] == [each.changes for each in web.periods]
    assert len(traces(page, "share")) == 1  # no comparison is drawn from too few fixes
    expect(page.locator("#worse")).to_have_text("None stands out.")
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("Getting worse")
    page.evaluate("location.hash = 'folder=gone'")
    expect(page.locator("#missing")).to_have_text("This report has no folder gone.")


def test_the_page_fits_phone_and_paper(open_report, drifting, fits_a_phone, printed):
    page = open_report("trend", drifting.path)
    assert fits_a_phone(page)
    sheets = [text for text, _ in printed(page)]
    for title, legend in (("Share of changes that", "a quarter"), ("Changes and fixes", "other changes")):
        assert [legend in text for text in sheets if title in text] == [True]
    assert "grow.py" in "".join(sheets)


def test_a_young_repository_gets_no_comparison(open_report, repo, function):
    repo.commit("Start", {"a/app.py": function("run"), "b/app.py": function("other")})
    page = open_report("trend", repo.path)
    expect(page.locator("#verdict")).to_contain_text("not yet two finished quarters")
    expect(page.locator("#shifts")).to_be_hidden()
    assert not {"null", "undefined", "NaN"} & set(page.inner_text("body").split())
