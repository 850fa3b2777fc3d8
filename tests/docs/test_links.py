import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "pretrained/README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES], ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in map(name_of, PAGES) if f"({page}" not in readme] == []


def test_the_pages_that_the_code_names_exist():
    sources = [*ROOT.glob("defectguard/**/*.py"), *ROOT.glob("benchmarks/*.py")]
    named = {page for file in sources for page in re.findall(r"docs/[\w/]+\.md", file.read_text("utf-8"))}
    assert "docs/editor.md" in named
    assert named <= set(map(name_of, PAGES))
