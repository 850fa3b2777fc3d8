import os
import re
from itertools import pairwise

import numpy as np
from playwright.sync_api import expect

import defectguard
from defectguard.report.phrases import chance, score
from defectguard.risk.levels import Bounds

PATHS = "#files .path"
# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def point_at(page, name):
    """Moves the mouse onto the tile with this label."""
    label = page.locator("#labels").get_by_text(name, exact=True)
    label.scroll_into_view_if_needed()
    box = label.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 8, steps=2)


def click_tile(page, name):
    point_at(page, name)
    page.mouse.down()
    page.mouse.up()


def column(page, table, number):
    return page.locator(f"{table} td:nth-child({number})").all_text_contents()


def show_all(page, table):
    while page.locator(f"{table} .more").is_visible():
        page.click(f"{table} .more")


def test_the_table_lists_sorts_and_filters_the_scan(open_report, project):
    files, page = defectguard.scan(project).files, open_report("scan", project)
    expect(page).to_have_title("project: defectguard scan")
    expect(page.locator("#blocked")).to_have_count(0)
    show_all(page, "#files")
    assert page.locator(PATHS).all_text_contents() == [file.path for file in files]
    assert column(page, "#files", 3) == [score(file.risk) + file.level for file in files]
    assert column(page, "#files", 8) == [str(file.history.fixes) for file in files]

    lines = sorted(str(file.metrics["lines"]).zfill(3) for file in files)
    for expected in (lines[::-1], lines):
        page.get_by_role("button", name="Lines", exact=True).click()
        assert [cell.zfill(3) for cell in column(page, "#files", 5)] == expected[:15]
    page.get_by_role("button", name="File", exact=True).click()

    page.select_option("#folder", "web/")
    expect(page.locator(PATHS)).to_have_text(["web/serve.py", "web/ui/Menu.js", "web/ui/view.js"])
    page.select_option("#language", "JavaScript")
    expect(page.locator("#count")).to_have_text("2 of 43 files")
    page.fill("#search", " menu UI\\ ")
    expect(page.locator(PATHS)).to_have_text(["web/ui/Menu.js"])
    expect(page.locator("#labels span")).to_have_text(["ui/", "Menu.js"])
    page.fill("#search", "nowhere")
    expect(page.locator("#no-map")).to_be_visible()

    page.click("#clear")
    for level in ("high", "medium", "low"):
        page.select_option("#level", level)
        show_all(page, "#files")
        assert set(page.locator(PATHS).all_text_contents()) == {f.path for f in files if f.level == level}


def test_the_map_zooms_and_leads_to_a_files_evidence(open_report, project):
    page = open_report("scan", project)
    click_tile(page, "web/")
    expect(page.locator("#labels span")).to_have_text(["ui/", "serve.py", "Menu.js", "view.js"])
    expect(page.locator("#folder")).to_have_value("web/")
    page.get_by_role("button", name="All files").click()
    click_tile(page, "pkg/")
    expect(page.locator("#trail button")).to_have_text(["All files", "pkg"])

    explained = defectguard.explain(project / "pkg/mod09.py")
    point_at(page, "mod09.py")
    expect(page.locator("#tip")).to_contain_text(f"risk {score(explained.file.risk)}")
    click_tile(page, "mod09.py")
    expect(page.locator("#details-title")).to_have_text("pkg/mod09.py")
    expect(page.locator("#reasons li")).to_have_text(explained.file.reasons)
    expect(page.locator("#functions code")).to_have_text([each.name for each in explained.file.functions])
    show_all(page, "#fixes")
    assert column(page, "#fixes", 2) == [fix.commit[:7] for fix in explained.fixes]
    assert sum(page.evaluate("document.getElementById('timeline').data[0].y")) == len(explained.fixes) == 15
    expect(page.locator("#source")).to_contain_text("--embed-source")
    page.mouse.click(5, 300)
    expect(page.locator("#details")).to_be_hidden()


def test_everything_is_within_reach_of_the_keyboard(open_report, project):
    page = open_report("scan", project, "--embed-source")
    focused = page.locator(":focus")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("/", "w", "Tab", "ArrowDown", "ArrowDown")
    expect(page.locator("#search")).to_have_value("w")
    expect(page.locator("#trail button")).to_have_text(["All files", "web"])
    press(*["Tab"] * 4, "Enter")
    expect(page.locator("#trail button")).to_have_text(["All files"])
    press("Tab", "Enter")
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("File")
    press(*["Tab"] * 7, "Enter")
    expect(page.locator("#details-title")).to_have_text("web/serve.py")
    press("Tab", "Enter")
    expect(page.locator(".marked").first).to_have_text("def serve(value):")
    expect(page.locator(".marked").first).to_be_in_viewport()
    press("Escape")
    expect(focused).to_have_text("web/serve.py")

    press("/", "End", "Backspace")
    expect(page.locator("#review-result")).to_contain_text("all 43 files")
    page.focus("#download-list")
    press("Tab")
    for key, budget in (("Shift", 500), ("Home", 50), ("ArrowRight", 100), ("End", "100%")):
        press(key)
        review = defectguard.review(project, budget=budget)
        expect(focused).to_have_attribute("aria-valuetext", f"{review.budget_lines:,} lines")
        expect(page.locator("#review-result")).to_contain_text(f"read {review.lines:,} of")
    press("Tab", "Enter")
    expect(page.locator(".marked").first).to_have_text(f"def {page.inner_text('#place code')}(value):")


def test_users_text_stays_text(open_report, make_repo, tmp_path, function):
    repo = make_repo(tmp_path / "<i>&amp;$body")
    shown = {
        "<img src=x onerror=alert(1)>/<b>bold<br>.py": None,
        "<!--<script>/</script>.py": None,
        "__proto__/&lt;%{label}$$x$$##[error].py": None,
        "two\nlines\u202e.py": r"two\nlines\u202e.py",
        os.fsdecode(b"caf\xe9.py"): r"caf\xe9.py",
    }
    comment = "# </script><script>alert(2)</script>"
    subject = "Fix crash in <img src=x onerror=alert(3)></script> & ::more"
    repo.commit("Start", {path: f"{comment}\r\n{function(f'run{n}')}" for n, path in enumerate(shown)})
    repo.commit(
        subject, {path: repo.read(path).replace("> 1", ">= 1").replace("\n", "\r\n", 1) for path in shown}
    )

    page = open_report("scan", repo.path, "--embed-source")
    expect(page.locator("h1")).to_have_text(repo.path.name)
    expected = [spelled or path for path, spelled in shown.items()]
    assert sorted(page.locator(PATHS).all_text_contents()) == sorted(expected)
    for path in expected:
        name = path.rpartition("/")[2]
        point_at(page, name)
        expect(page.locator("#tip .path")).to_have_text(path)
        click_tile(page, name)
        expect(page.locator("#details-title")).to_have_text(path)
        expect(page.locator("#fixes")).to_contain_text(subject)
        assert page.locator(".line").first.text_content() == comment
        page.click("#close")
    expect(page.locator("img, i, br, a:not([href^='#'], [hidden])")).to_have_count(0)
    assert "##[" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_crowded_folder_outside_git_fits_a_phone(open_report, tmp_path, function):
    folder = tmp_path / "loose"
    folder.mkdir()
    for index in range(700):
        (folder / f"{'very_long_name' * 6}{index}.py").write_text(function("run", 1 + index % 3))
    page = open_report("scan", folder, "--top", 650)
    expect(page.locator("#count")).to_have_text("The 650 riskiest of 700 files")
    expect(page.locator("#trail")).to_have_text("The 650 riskiest of 700 files")
    expect(page.locator("#totals")).to_contain_text("not in a git repository")
    wide = page.locator(".slice").count()
    root, *inside = page.evaluate("document.getElementById('map').data[0].values")
    assert (
        root == sum(inside) == sum(file.metrics["lines"] for file in defectguard.scan(folder, top=650).files)
    )

    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator(".slice")).not_to_have_count(wide)
    assert page.locator(".slice").count() < wide < 650
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#files .link").last.click()
    expect(page.locator("#fixes")).to_contain_text("Unknown")


def test_risk_keeps_its_order_in_both_themes_for_every_kind_of_vision(open_report, project):
    page = open_report("scan", project)
    for theme, direction in (("Dark theme", 1), ("Light theme", -1)):
        page.get_by_role("button", name=theme).click()
        _, *ramp = page.evaluate("document.getElementById('map').data[0].marker.colorscale")
        linear = (np.array([re.findall(r"\d+", colour) for _, colour in ramp], float) / 255) ** 2.2
        for vision in VISIONS.values():
            lightness = np.cbrt((linear @ np.transpose(vision)).clip(0, 1) @ [0.2126, 0.7152, 0.0722])
            assert all(direction * (later - earlier) > 0.04 for earlier, later in pairwise(lightness))


def test_a_folder_too_small_to_open_shows_that_it_holds_high_risk(
    open_report, busy_repo, function, monkeypatch
):
    busy_repo.commit("Add tools", {"tiny/tool.py": function("tool", 1)})
    monkeypatch.setattr("defectguard.risk.files.scores.file_bounds", lambda _: Bounds(medium=0, high=0))
    page = open_report("scan", busy_repo.path)
    expect(page.locator(".spotted")).to_have_count(1)
    expect(page.locator("#spot-help")).to_be_visible()
    page.select_option("#folder", "tiny/")
    expect(page.locator("#spot-help")).to_be_hidden()


def test_one_uncommitted_line_makes_a_page(open_report, repo):
    repo.write({"notes.py": "LIMIT = 3\n"})
    page = open_report("scan", repo.path / "notes.py")
    expect(page.locator("#regions .link")).to_have_text(["notes.py outside functions"])
    click_tile(page, "notes.py")
    expect(page.locator("#functions")).to_have_text("This file has no functions.")


def test_search_takes_pasted_paths_and_points_outside_the_folder(open_report, project):
    page = open_report("scan", project, view="#folder=web/")
    page.fill("#search", "mod09")
    page.get_by_role("link", name="1 match outside web/").click()
    for pasted in (
        "./pkg/mod09.py",
        "/home/ci/pkg/mod09.py:3:",
        "pkg/mod09.py#L3-L4",
        ".\\pkg\\mod09.py:3:14",
    ):
        page.fill("#search", pasted)
        expect(page.locator(PATHS)).to_have_text(["pkg/mod09.py"])
    page.click("#files .link")
    expect(page.locator("#place")).to_contain_text("task9_0 lines 3")


def test_the_map_follows_the_windows_height(open_report, project):
    page = open_report("scan", project)
    page.set_viewport_size({"width": 1280, "height": 660})
    height = page.evaluate("document.getElementById('map').clientHeight")
    expect(page.locator("#map svg").first).to_have_attribute("height", str(height))


def test_a_phone_keeps_every_column_and_has_a_slider_for_a_thumb(open_report, project):
    page = open_report("scan", project)
    page.set_viewport_size({"width": 340, "height": 700})
    for table in ("#files", "#regions"):
        for cell in page.locator(f"{table} tbody tr").first.locator("td:not(.rank)").all():
            box = cell.bounding_box()
            assert box["x"] + box["width"] <= 340
    assert page.locator("#budget").bounding_box()["height"] >= 44
    assert set(
        page.locator("#regions .lines").evaluate_all("all => all.map(e => e.getClientRects().length)")
    ) == {1}


def test_without_history_the_page_says_so_and_raises_no_alarm(open_report, project):
    looks = []
    for options in ([], ["--no-history"]):
        page = open_report("scan", project, *options)
        red, _, blue = page.evaluate(
            "getComputedStyle(document.querySelector('.dot.high')).backgroundColor.match(/\\d+/g).map(Number)"
        )
        is_chance = "Risk: the chance" in page.inner_text("#files .terms")
        looks.append((red > blue, is_chance, page.is_visible("#size-only")))
    assert looks == [(True, True, False), (False, False, True)]


def test_figures_and_levels_agree_with_their_legends(open_report, project):
    scan = defectguard.scan(project)
    page = open_report("scan", project, view=f"#file={scan.files[0].path}")
    bounds = scan.level_bounds
    expect(page.locator("#legend")).to_have_text(f"lowmedium ≥ {bounds.medium:.2f}high ≥ {bounds.high:.2f}")
    for cell in column(page, "#files", 3):
        assert bounds.level(float(cell[:4])) == cell[4:]
    expect(page.locator("#functions .terms")).to_contain_text("own levels, medium from 10% and high from 25%")
    assert column(page, "#functions", 2) == [
        chance(each.risk) + each.level for each in scan.files[0].functions
    ]
