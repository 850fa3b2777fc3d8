import shutil

import pypdfium2
import pytest
from typer.testing import CliRunner

from defectguard.cli.app import make_app

PATIENCE_MS = 60_000  # only a failing test waits this long, so a slow machine fails none
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("there is no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)


@pytest.fixture
def project(busy_repo, function):
    script = "function show(x) {\n  return x ? 1 : 2;\n}\n" * 30
    files = {
        "web/ui/view.js": script,
        "web/ui/Menu.js": f"// menu\n{script}",
        "web/serve.py": function("serve", 30),
    }
    busy_repo.commit("Add the site", files)
    return busy_repo.path


@pytest.fixture
def judged(make_project, tmp_path):
    """A repository with enough fixes for a backtest's verdict."""
    repo = make_project(tmp_path / "judged", seed=1)
    repo.git("remote", "add", "origin", "git@github.com:o/r.git")
    return repo.path


@pytest.fixture
def run():
    def invoke(*arguments):
        done = CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return invoke


@pytest.fixture
def open_report(browser, run, tmp_path):
    """Opens a command's page. The test fails on any console message, dialog or request."""
    context, trouble = browser.new_context(viewport={"width": 1280, "height": 900}), []
    context.set_default_timeout(PATIENCE_MS)
    report = tmp_path / "report.html"
    context.on("console", lambda message: trouble.append(message.text))
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda request: request.url == report.as_uri() or trouble.append(request.url))

    def open_page(*arguments, view=""):
        run(*arguments, "--output", report)
        page = context.new_page()
        page.goto(report.as_uri() + view)
        return page

    yield open_page
    context.close()
    assert trouble == []


@pytest.fixture
def printed():
    def sheets(page, paper="A4"):
        """Each sheet's text and pixels, printed from the dark theme."""
        page.get_by_role("button", name="Dark theme").click()
        with pypdfium2.PdfDocument(page.pdf(format=paper)) as pdf:
            return [
                (
                    sheet.get_textpage().get_text_bounded(),
                    sheet.render(2, rev_byteorder=True).to_numpy().copy(),
                )
                for sheet in pdf
            ]

    return sheets


@pytest.fixture
def traces():
    return lambda page, chart: page.evaluate("id => document.getElementById(id).data", chart)


@pytest.fixture
def fits_a_phone():
    def fits(page):
        page.set_viewport_size({"width": 340, "height": 700})
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        areas = "[document.documentElement, ...document.querySelectorAll('.scroller, .content')]"
        return page.evaluate(f"{areas}.every(each => each.scrollWidth <= each.clientWidth)")

    return fits
