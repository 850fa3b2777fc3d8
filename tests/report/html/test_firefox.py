"""The main path in Firefox. Playwright drives only its own build, so this uses Mozilla's Marionette."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

PATIENCE_SECONDS = 180


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("there is no Firefox on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = Marionette(
        bin=program,
        port=port,
        headless=True,
        prefs={"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)},
        gecko_log=str(tmp_path / "firefox.log"),
        startup_timeout=PATIENCE_SECONDS,
    )
    try:
        driver.start_session()
        driver.timeout.implicit = PATIENCE_SECONDS
        driver.set_window_rect(width=1280, height=900)
        yield driver
    finally:
        driver.cleanup()


def test_the_main_path(firefox, run, judged, function, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def wait_for(selector, text):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        Wait(firefox, PATIENCE_SECONDS).until(
            lambda _: text in firefox.execute_script(script, [selector]), message=f"{text!r} in {selector}"
        )

    scan, backtest = tmp_path / "scan.html", tmp_path / "backtest.html"
    run("scan", judged, "--embed-source", "--output", scan)
    run("backtest", judged, "--output", backtest)
    trend, change = tmp_path / "trend.html", tmp_path / "change.html"
    run("trend", judged, "--output", trend)
    (judged / "late.py").write_text(function("late", 4))
    run("check", "-C", judged, "--embed-source", "--output", change)

    firefox.navigate(scan.as_uri())
    folder = firefox.find_element(By.XPATH, "//*[@id='labels']//span[.='pkg1/']")
    firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).click(folder).perform()
    wait_for("#trail", "pkg1")
    find("#search").send_keys("./pkg1/mod13.py")
    wait_for("#review-result", "1 matching file")
    find("a[href='#at=review']").click()
    find("#download-list").click()
    saved = tmp_path / "review.csv"
    Wait(firefox, PATIENCE_SECONDS).until(lambda _: saved.exists() and b"pkg1/mod13.py" in saved.read_bytes())
    find("#regions .link").click()
    wait_for(".marked", "def task13_")
    assert "/pkg1/mod13.py#L" in find("#on-host a").get_attribute("href")

    firefox.refresh()
    wait_for(".marked", "def task13_")
    find("#details .copy-link").click()
    wait_for("#details .copy-link", "Copied")
    find("#close").send_keys(Keys.ESCAPE)
    find("#details:not([open])")
    firefox.go_back()
    find("#details[open]")
    firefox.go_back()
    find("#details:not([open])")
    wait_for("#count", "1 of 60 files")

    firefox.navigate(backtest.as_uri())
    wait_for("#gain .legend", "past fixes")
    wait_for("#totals", "for size")

    firefox.navigate(f"{trend.as_uri()}#folder=pkg1")
    wait_for("#verdict-title", "in pkg1")
    wait_for("#work .legend", "other changes")

    firefox.navigate(change.as_uri())
    wait_for("#reading .added.marked", "late")
