import csv
import re

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

import defectguard


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download-list")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_filter_spends_the_budget_as_review_does_with_one_entry_a_function(open_report, project):
    page = open_report("scan", project)
    for folder, budget in (("", 500), ("pkg/", 300), ("web/", 50)):
        page.evaluate("view => location.hash = view", f"folder={folder}&budget={budget}")
        expect(page.locator("#budget-lines")).to_have_text(f"{budget} lines")
        review, rows = defectguard.review(project / folder, budget=budget), downloaded(page)
        assert {(row["path"], row["function"] or None, row["ranges"]) for row in rows} == {
            (entry.path, entry.function, " ".join(f"L{start}-{end}" for start, end in entry.hot_lines))
            for entry in review.entries
        }
        shares = [entry.fix_share for entry in review.entries]
        assert [float(row["fix_share"]) for row in rows] == pytest.approx(shares, abs=1e-5)
        steps = {(row["path"], row["function"]): row["next_step"].rstrip(".") for row in rows}
        assert all(entry.next_step.startswith(steps[entry.path, entry.function]) for entry in review.entries)
        outcome = rf"^{len(rows)} entr\w+: read {review.lines} of {review.total_lines:,} lines"
        expect(page.locator("#review-result")).to_have_text(re.compile(outcome))
    page.fill("#search", "nowhere")
    expect(page.locator("#regions")).to_have_text("No file matches these filters.")


def test_every_entry_leads_to_its_function_and_top_leaves_the_other_files_out(
    open_report, project, busy_repo
):
    busy_repo.git("remote", "add", "origin", "git@github.com:o/r.git")
    page = open_report("scan", project, "--top", 3, view="#budget=100")
    rows = downloaded(page)[:5]
    listed = {file.path for file in defectguard.scan(project, top=3).files}
    assert len(rows) == 5
    assert set(re.findall(r"pkg/mod\d+\.py|web/[\w/]+\.\w+", page.content())) == listed
    expect(page.locator("#review-result")).to_contain_text("of the expected fixes in the 3 listed files")
    for row, entry in zip(rows, page.locator("#regions .link").all(), strict=False):
        entry.click()
        expect(page.locator("#details-title")).to_have_text(row["path"])
        expect(page.locator("#functions [aria-current]")).to_have_text(row["function"])
        expect(page.locator("#story-title")).to_be_in_viewport()
        expect(page.locator("#on-host a")).to_have_attribute("href", row["link"])
        expect(page.locator("#step")).to_have_text(row["next_step"])
        page.click("#close")
    page.fill("#search", "view.js")
    expect(page.locator("#elsewhere")).to_contain_text("Not searched: the 40 files that --top left out")


def test_paths_stay_text_in_a_ticket_and_a_spreadsheet(open_report, repo, function):
    path = '=1+`x`,"y"](z).py'
    repo.git("remote", "add", "origin", "git@github.com:o/r.git")
    repo.commit("Start", {path: function("run")})
    page = open_report("scan", repo.path)
    [row] = downloaded(page)
    assert row["path"] == f"'{path}"
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#copy-list")
    expect(page.locator("#copy-list")).to_have_text("Copied")
    *_, item = (
        each for each in MarkdownIt().parse(page.evaluate("navigator.clipboard.readText()")) if each.children
    )
    assert [each.content for each in item.children if each.type == "code_inline"] == [f"{path}:1-6", "run"]
    assert [each.attrs["href"] for each in item.children if each.type == "link_open"] == [row["link"]]
