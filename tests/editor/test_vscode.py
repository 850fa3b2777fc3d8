"""The packaged extension in a real editor: code-server, in Chromium.

Each step waits for what it needs to see, and none for a length of time, so a slow machine is only slow.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError as PageTimeout
from playwright.sync_api import sync_playwright

from defectguard.api.review_change import review_change

pytestmark = pytest.mark.vscode

ROOT = Path(__file__).parents[2]
PATIENCE = 120  # seconds; only a failing test waits this long
# Nothing of the editor's own may cover the text, take the focus or use the network.
QUIET = {
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "npm.fetchOnlinePackageInfo": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    "workbench.view.alwaysShowHeaderActions": True,
}


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH; .ci/run shows how to install it"
    return found


def code_server(home, *arguments):
    files = ["--config", home / "config.yaml", "--user-data-dir", home / "data"]
    return [program("code-server"), *files, *arguments]


@pytest.fixture(scope="module")
def extensions(tmp_path_factory):
    """Built by the documented command in a clean copy, and installed."""
    home = tmp_path_factory.mktemp("build")
    shutil.copytree(ROOT / "editors", home / "editors", ignore=shutil.ignore_patterns("node_modules", "out"))
    [build] = re.findall(r"^npm .*", (ROOT / "docs/editor.md").read_text(), re.MULTILINE)
    subprocess.run(build, shell=True, cwd=home, check=True)
    install = ["--extensions-dir", "extensions", "--install-extension", "editors/vscode/defectguard.vsix"]
    subprocess.run(code_server(home, *install), cwd=home, env=environment(home), check=True)
    return home / "extensions"


def environment(home):
    """With no defectguard on PATH, and no marketplace."""
    folders = [each for each in os.get_exec_path() if not shutil.which("defectguard", path=each)]
    git = {name: value for name, value in os.environ.items() if name.startswith("GIT_CONFIG")}
    return git | {"HOME": str(home), "PATH": os.pathsep.join(folders), "EXTENSIONS_GALLERY": "{}"}


def install(file, body=f'PYTHONPATH="{ROOT}" exec "{sys.executable}" -m defectguard "$@"'):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


@contextmanager
def vscode(folder, home, extensions, *flags):
    (home / "data/User").mkdir(parents=True)
    (home / "data/User/settings.json").write_text(json.dumps(QUIET))
    local = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
    command = code_server(home, "--extensions-dir", extensions, "--disable-proxy", *local, *flags)
    with (log := home / "server.log").open("w") as output:
        server = subprocess.Popen(
            command, env=environment(home), stdout=output, stderr=output, start_new_session=True
        )
    try:
        address = until(lambda: re.search(r"listening on (http://\S+/)", log.read_text()))[1]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=program("chromium", "chromium-browser", "google-chrome"),
                args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            )
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.set_default_timeout(PATIENCE * 1000)
            page.goto(f"{address}?folder={folder}")
            try:
                yield page
            except Exception:
                page.screenshot(path=home / "failure.png")
                print(f"The window is in {home / 'failure.png'}:", page.inner_text("body"), log.read_text())
                raise
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def repeat(action, until_shown):
    """A busy editor may miss a click, a pointer's move or a change on disk. Each attempt waits longer."""
    for seconds in (15, 30, PATIENCE):
        until_shown.page.set_default_timeout(seconds * 1000)
        with suppress(PageTimeout):
            action()
        with suppress(PageTimeout):
            return until_shown.first.wait_for()
    raise AssertionError(f"never shown: {until_shown}")


def rows(page, view):
    return page.get_by_role("tree", name=view).get_by_role("treeitem")


def test_from_the_install_to_a_finding(busy_repo, function, tmp_path, extensions):
    home, saved = tmp_path / "home", busy_repo.read("pkg/mod00.py")
    with vscode(busy_repo.path, home, extensions, "--disable-workspace-trust") as page:
        side_bar, status = page.locator(".sidebar"), page.locator(".statusbar")
        functions, passages = rows(page, "Riskiest functions"), rows(page, "Reading order")
        repeat(
            page.get_by_role("tab", name="defectguard").click,
            side_bar.get_by_text('pipx install ".[editor]"'),
        )
        install(home / ".local/bin/defectguard")
        repeat(side_bar.get_by_role("button", name="Restart").click, functions)

        lens = page.locator(".codelens-decoration", has_text=re.compile(r"risk.*complexity\s6.*fixed"))
        repeat(functions.filter(has_text="task8_0").click, lens)
        until(lambda: "mod08.py" in page.title())

        def point():
            page.mouse.move(0, 0)
            page.locator(".view-line", has_text="task8_0(value)").hover(position={"x": 50, "y": 8})

        repeat(point, page.locator(".monaco-hover", has_text="Fix wrong total"))

        repeat(lambda: busy_repo.write({"pkg/mod00.py": saved + function("fresh", 25)}), passages)
        # The passage is selected, so the cursor is below it.
        last_line = review_change(busy_repo.path).entries[0].hot_lines[0][1]
        repeat(passages.first.click, status.get_by_text(re.compile(rf"Ln {last_line + 1}, Col 1 .*selected")))
        problem = page.locator(".markers-panel").get_by_text("fresh is new and complex")
        repeat(status.locator("[id='status.problems']").click, problem)

        repeat(
            side_bar.get_by_role("heading", name="Related files").click, side_bar.get_by_text("None for the")
        )


def test_a_workspace_chooses_the_program_only_once_it_is_trusted(repo, tmp_path, extensions):
    home, ran = tmp_path / "home", tmp_path / "ran"
    for file in ("tools/guard", ".venv/bin/defectguard"):
        install(repo.path / file, f'echo {file} >> "{ran}"; echo "error: an extra is missing" >&2; exit 2')
    repo.write({".vscode/settings.json": json.dumps({"defectguard.path": "tools/guard"})})

    def activations():
        return "".join(log.read_text() for log in home.glob("data/logs/*/exthost*/remoteexthost.log"))

    with vscode(repo.path, home, extensions) as page:
        trust = page.get_by_role("button", name="Trust", exact=True)
        until(lambda: "onStartupFinished" in activations())  # which is when ours would start
        repeat(page.locator(".statusbar").get_by_text("Restricted Mode").click, trust)
        assert "defectguard.defectguard" not in activations() and not ran.exists()

        cause = page.locator(".notifications-toasts").get_by_text("guard cannot start: an extra is missing")
        repeat(trust.click, cause)
        assert set(ran.read_text().split()) == {"tools/guard"}
