import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from defectguard.cli.output import Output
from defectguard.errors import DefectGuardError
from defectguard.report.html.document import plotting_library


@pytest.fixture
def project(repo, function):
    repo.commit("Start", {"src/app.py": function("run")})
    return repo.path


def test_source_is_embedded_only_on_request(run, project):
    assert "run_step_0" not in run("scan", project, "--format", "html")
    assert "run_step_0" in run("scan", project, "--format", "html", "--embed-source")
    with pytest.raises(DefectGuardError, match="--embed-source is for the HTML report"):
        run("scan", project, "--embed-source")


def test_the_page_repeats_exactly_and_names_no_folder_above_the_project(run, project):
    page = run("scan", project / "src", "--format", "html")
    assert page == run("scan", project / "src", "--format", "html")
    assert "<h1>project/src</h1>" in page
    assert str(project.parent) not in page


def test_the_browser_refuses_other_scripts_and_even_requests_to_the_pages_own_server(
    run, project, browser, tmp_path
):
    text = run("scan", project, "--format", "html").replace("<main>", "<script>ran = 1</script><main>")
    (tmp_path / "index.html").write_text(text, encoding="utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as page:
        Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        assert page.evaluate("[typeof ran, typeof Plotly]") == ["undefined", "object"]
        assert page.evaluate("fetch('/').then(() => 'reached', () => 'refused')") == "refused"
        server.shutdown()


def test_a_missing_extra_shows_before_the_work(monkeypatch):
    plotting_library.cache_clear()
    monkeypatch.setitem(sys.modules, "plotly.offline", None)
    with pytest.raises(DefectGuardError, match=r'pip install "\.\[html\]"'):
        Output("html", None, inputs=[], formats=["html"])


def test_a_terminal_is_spared_the_page(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(DefectGuardError, match=r"add --output report\.html"):
        Output("html", None, inputs=[], formats=["html"])


@pytest.mark.parametrize("command", ["scan", "trend"])
def test_a_page_on_one_teams_files_says_so(run, repo, project, function, command):
    repo.commit("Add owners", {"CODEOWNERS": "src/ @org/core\n", "other.py": function("other")})
    page = run(command, project, "--owner", "@org/core", "--format", "html")
    assert "<h1>project (the files of @org/core)</h1>" in page
