from playwright.sync_api import expect

import defectguard


def is_followed(link):
    """Whether the page lets a click through to the browser. The test stops it there."""
    link.page.evaluate("void (onclick = event => { followed = !event.defaultPrevented; return false })")
    link.click()
    return link.page.evaluate("followed")


def test_the_panel_takes_the_scrolling_and_gives_back_the_place(open_report, project):
    page = open_report("scan", project, "--embed-source")
    page.click("#files .more")
    link = page.get_by_role("link", name="web/ui/view.js", exact=True)
    link.click()
    place = page.evaluate("scrollY")
    assert place > 0
    page.mouse.move(20, 300)
    page.mouse.wheel(0, -400)
    page.keyboard.press("PageDown")
    expect(page.locator("#facts")).not_to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == place
    assert "file=" not in page.url


def test_a_double_click_is_one_click(open_report, project):
    page = open_report("scan", project)
    page.locator("#files .link").first.dblclick()
    expect(page.locator("#details")).to_be_visible()
    page.click("#close")
    folder = page.locator("#labels").get_by_text("web/", exact=True)
    folder.scroll_into_view_if_needed()
    box = folder.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 8, steps=2)
    page.mouse.dblclick(box["x"] + 10, box["y"] + 8, delay=50)
    expect(page.locator("#folder")).to_have_value("web/")
    expect(page.locator("#details")).to_be_hidden()


def test_there_is_a_way_from_the_source_back_to_the_functions(open_report, project):
    page = open_report(
        "scan", project, "--embed-source", view="#file=web/ui/view.js&function=show&lines=88-90"
    )
    expect(page.locator("#functions-title")).not_to_be_in_viewport()
    page.get_by_role("button", name="Functions").click()
    expect(page.locator("#functions-title")).to_be_in_viewport()
    expect(page.locator("#functions tr:has([aria-current])")).to_contain_text("show 88-90")


def test_fixes_from_before_a_function_moved_are_listed(open_report, repo, function):
    repo.commit("Start", {"old.py": function("stay", 20) + function("move", 8)})
    fix = repo.edit("Fix a wrong total", "old.py", "move_step_1", "move_step_1 + 1")
    stays, moves = repo.read("old.py").split("def move")
    repo.commit("Split the module", {"old.py": stays, "new.py": f"def move{moves}"})
    page = open_report("scan", repo.path, view="#file=new.py")
    expect(page.locator("#facts")).to_contain_text("1 before code moved here")
    expect(page.locator("#fixes")).to_contain_text(
        f"{fix[:7]}Fix a wrong totalin move · before the code moved"
    )


def test_lines_and_commits_link_to_the_host_without_credentials(open_report, project, busy_repo, tmp_path):
    busy_repo.git("remote", "add", "origin", "https://ci:s3cret@gitlab.com/o/r.git")
    busy_repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    head = busy_repo.commit("Add a name to escape", {"a b/#1.py": "LIMIT = 3\n"})
    windows = busy_repo.read("pkg/mod09.py").replace("\n", "\r\n")
    busy_repo.write({"pkg/mod09.py": windows, "web/serve.py": f"# new\n{busy_repo.read('web/serve.py')}"})
    page = open_report("scan", project, view="#file=pkg/mod09.py&lines=2-4")
    assert "s3cret" not in (tmp_path / "report.html").read_text(encoding="utf-8")

    home, link = "https://gitlab.com/o/r/-", page.get_by_role("link", name="Open on GitLab")
    expect(link).to_have_attribute("href", f"{home}/blob/{head}/pkg/mod09.py#L2-4")
    assert is_followed(link)
    fix = defectguard.explain(project / "pkg/mod09.py").fixes[0].commit
    expect(page.locator("#fixes a").first).to_have_attribute("href", f"{home}/commit/{fix}")
    expect(page.locator("#link-caveat")).to_contain_text(f"once {head[:7]} is pushed")
    page.evaluate("location.hash = 'file=a+b/%231.py'")
    expect(link).to_have_attribute("href", f"{home}/blob/{head}/a%20b/%231.py")
    page.evaluate("location.hash = 'file=web/serve.py'")
    expect(page.locator("#link-caveat")).to_contain_text("uncommitted changes")
    expect(page.locator("#details a[href*=blob]")).to_have_count(0)


def test_the_reader_names_their_clone_once_for_editor_links(open_report, project):
    page = open_report("scan", project, view="#file=web/serve.py&lines=7")
    for control, folder, start in (
        ("Open in editor", "/home/me/my code/", "vscode://file/home/me/my%20code"),
        ("change", '"C:\\work"', "vscode://file/C:/work"),
    ):
        page.locator("#in-editor").get_by_role("button", name=control).click()
        page.get_by_label("Full path of your clone").fill(folder)
        page.keyboard.press("Enter")
        expect(page.locator("#in-editor a")).to_have_attribute("href", f"{start}/web/serve.py:7")
    page.reload()
    expect(page.locator("#in-editor a")).to_have_text("Open in VS Code")
