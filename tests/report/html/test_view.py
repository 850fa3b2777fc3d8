from playwright.sync_api import expect

import defectguard


def test_the_view_survives_a_reload_a_copied_link_and_back(open_report, project):
    page = open_report("scan", project, "--embed-source")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.select_option("#folder", "pkg/")
    page.locator("#search").press_sequentially("mod1")
    page.get_by_role("button", name="Lines", exact=True).click()
    page.press("#budget", "Home")
    page.get_by_role("link", name="pkg/mod12.py", exact=True).click()
    page.locator("#functions").get_by_role("link", name="task12_1").click()
    page.click("#details .copy-link")
    expect(page.locator("#details .copy-link")).to_have_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")

    page.reload()
    other = page.context.new_page()
    other.goto(link)
    for each in (page, other):
        expect(each.locator(".marked").first).to_have_text("def task12_1(value):")
        expect(each.locator(".marked").first).to_be_in_viewport()
        expect(each.locator("#budget-lines")).to_have_text("50 lines")
        expect(each.locator("th[aria-sort=descending]")).to_have_text("Lines")
        expect(each.locator("#count")).to_have_text("10 of 43 files")
        expect(each.locator("#trail button")).to_have_text(["All files", "pkg"])
    other.close()

    for part, before in (
        ("#place", ""),
        ("#budget-lines", "50 lines"),
        ("#budget-lines", f"{min(500, sum_of_lines(project))} lines"),
        ("th[aria-sort]", "Risk"),
        ("#count", "40 of 43 files"),
        ("#count", "43 files"),
    ):
        page.go_back()
        expect(page.locator(part)).to_have_text(before)
    expect(page.locator("#details")).to_be_hidden()
    page.go_forward()
    expect(page.locator("#folder")).to_have_value("pkg/")


def sum_of_lines(project):
    return defectguard.review(sorted(project.glob("pkg/mod1?.py"))).total_lines


def test_a_link_opens_on_its_section_and_a_stale_one_says_what_is_missing(open_report, project):
    page = open_report("scan", project, view="#at=review&budget=x&sort=nothing&file=gone.py&lines=%")
    expect(page.locator("#review-title")).to_be_in_viewport()
    expect(page.locator("#missing")).to_have_text("This report has no file gone.py.")
    expect(page.locator("#budget-lines")).to_have_text("500 lines")
    page.get_by_role("link", name="Map").click()
    expect(page.locator("#map-title")).to_be_in_viewport()
    page.get_by_role("link", name="What to read first").click()
    expect(page.locator("#review-title")).to_be_in_viewport()


def test_copying_works_without_the_clipboard_interface_as_over_plain_http(open_report, project):
    page = open_report("scan", project, view="#level=low")
    page.evaluate("delete Navigator.prototype.clipboard")
    page.click(".toolbar .copy-link")
    expect(page.locator(".toolbar .copy-link")).to_have_text("Copied")
    link = page.url
    page.press("#search", "ControlOrMeta+v")
    expect(page.locator("#search")).to_have_value(link)
