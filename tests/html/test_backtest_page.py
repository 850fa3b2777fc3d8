import pytest
from playwright.sync_api import expect

from defectguard.study.backtest.judging import backtest


@pytest.fixture
def project(make_project, tmp_path):
    return make_project(tmp_path / "fixed", seed=0)


def traces(page, chart):
    return page.evaluate("id => document.getElementById(id).data", chart)


def test_the_charts_hold_the_backtests_figures(open_report, project):
    result, page = backtest(project.path), open_report("backtest", project.path)
    expect(page.locator("#verdict")).to_have_text(result.verdict)
    expect(page.locator("#gain .legendtext")).to_have_text(
        ["defectguard", "size", "churn", "past fixes", "chance"]
    )
    for curve, ranking in zip(traces(page, "gain"), result.rankings, strict=False):
        caught = dict(zip(curve["x"], curve["y"], strict=True))
        assert (caught[0], caught[1]) == (0, 1)
        assert caught[0.05] == ranking.measures["recall5"].value
        assert caught[0.2] == ranking.measures["recall20"].value
    page.hover("#gain", force=True)
    expect(page.locator("#gain .hoverlayer")).to_contain_text("defectguard")

    dots = traces(page, "calibration")[0]
    assert list(zip(dots["x"], dots["y"], strict=True)) == [
        (each.predicted, each.observed) for each in result.calibration.bins
    ]
    page.click("summary")
    expect(page.locator("#bin-table tbody tr")).to_have_count(len(result.calibration.bins))
    expect(page.locator("#top .path")).to_have_text([top.path for top in result.top_files])
    size = page.locator("#measures tbody tr").nth(1)
    expect(size).to_contain_text(f"size{result.rankings[1].measures['auc'].value:.2f}")


def test_a_short_period_has_curves_but_no_calibration(open_report, project):
    page = open_report("backtest", project.path, "--at", "HEAD~60")
    expect(page.locator("#notices")).to_contain_text("no calibration figure")
    expect(page.locator("#calibration")).to_be_hidden()
    expect(page.locator("#gain .scatterlayer .trace")).to_have_count(5)


def test_without_fixes_only_the_verdict_shows(open_report, repo, function):
    repo.commit("Start", {"app.py": function("run")})
    repo.commit("Extend", {"app.py": function("run", 3)}, days=400)
    page = open_report("backtest", repo.path)
    expect(page.locator("#verdict")).to_contain_text("too few")
    expect(page.locator("#evidence")).to_be_hidden()
