import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from defectguard.study.backtest.judging import backtest
from defectguard.study.backtest.results import Calibration, CalibrationBin, Estimate


def test_the_charts_hold_the_backtests_figures(open_report, traces, judged):
    result, page = backtest(judged), open_report("backtest", judged)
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


def test_a_short_period_has_curves_but_no_calibration(open_report, judged):
    page = open_report("backtest", judged, "--at", "HEAD~60")
    expect(page.locator("#notices")).to_contain_text("no calibration figure")
    expect(page.locator("#calibration")).to_be_hidden()
    expect(page.locator("#gain .scatterlayer .trace")).to_have_count(5)


def test_too_few_fixes_show_no_figures(open_report, repo, function):
    repo.commit("Start", {"app.py": function("run"), "other.py": function("other", 9)})
    repo.edit("Fix a wrong total", "app.py", "> 1", ">= 1", days=400)
    result, page = backtest(repo.path), open_report("backtest", repo.path)
    assert (result.outcome, result.fixed_files) == ("too few fixes", 1)
    expect(page.locator("#verdict")).to_have_text(result.verdict)
    assert "%" not in page.inner_text("body")
    expect(page.locator("#evidence")).to_be_hidden()


@pytest.mark.parametrize(("observed", "direction"), [(0.1, "too high"), (0.5, "too low")])
def test_real_leads_stand_apart_and_an_error_has_a_direction(
    open_report, judged, monkeypatch, observed, direction
):
    result = backtest(judged)
    ends = {"auc": (-0.1, 0.2), "top10": (0, 0.2), "recall5": (-0.2, -0.1), "recall20": (0.1, 0.2)}
    result.rankings[1].lead.update({key: Estimate(sum(each) / 2, *each) for key, each in ends.items()})
    error = Estimate(abs(observed - 0.3), 0, 1)
    result = replace(result, calibration=Calibration(error, [CalibrationBin(0.3, 0.4, 60, 0.3, observed)]))
    monkeypatch.setattr("defectguard.study.backtest.judging.backtest", lambda *_, **__: result)
    page = open_report("backtest", judged)
    for part in ("#totals", "#measures"):
        expect(page.locator(f"{part} .level")).to_have_text(["within noise"] * 2 + ["behind", "real lead"])
    expect(page.locator("#calibration-error")).to_contain_text(f"{direction}: they foretold a fix in 30%")


def test_terms_are_explained_files_are_linked_and_intervals_stay_whole(open_report, judged):
    result, page = backtest(judged), open_report("backtest", judged)
    expect(page.locator("#totals > div").first).to_contain_text("Guessing gives 0.50")
    expect(page.locator(".baselines").first).to_contain_text("churn: those with the most lines")
    address = f"https://github.com/o/r/blob/{result.commit}/{result.top_files[0].path}"
    expect(page.locator("#top a").first).to_have_attribute("href", address)
    page.set_viewport_size({"width": 340, "height": 700})
    boxes = [each.bounding_box() for each in page.locator("#measures td p").all()]
    assert len(boxes) == 20
    assert all(0 < box["height"] < 25 and box["x"] + box["width"] < 340 for box in boxes)
