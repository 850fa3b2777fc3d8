import os
import shutil
from pathlib import Path

import pytest

from defectguard import DefectGuardError, Settings, explain, load_settings, review, scan
from defectguard.api.check import check
from defectguard.report.formats import markdown
from defectguard.report.layouts import lay_out

REPORTS = Path(__file__).parents[1] / "datasets/coverage_reports"
SOURCES = {
    "src/shop/price.py": """\
def total(prices, coupon):
    amount = sum(prices)
    if coupon == "half":
        amount = max(
            amount / 2,
            1,
        )
    return amount


def refund(amount):
    return -amount
""",
    "web/price.js": """\
function total(prices, coupon) {
  let amount = prices.reduce((a, b) => a + b, 0);
  if (coupon === "half") {
    amount /= 2;
  }
  return amount;
}
module.exports = { total };
""",
    "native/price.c": """\
int total(int amount, int half)
{
    if (half) {
        amount /= 2;
    }
    return amount;
}
""",
    "cart/price.go": """\
package cart

func Total(amount int, half bool) int {
	if half {
		// Rounds down.
		amount /= 2
	}
	return amount
}
""",
    "app/src/main/java/org/shop/Price.java": """\
package org.shop;

public class Price {
    public int total(int amount, boolean half) {
        if (half) {
            amount /= 2;
        }
        return amount;
    }
}
""",
}
PYTHON = "src/shop/price.py"
UNCOVERED = {
    "coverage-py.xml": (PYTHON, [4, 12]),
    "coverage-py.info": (PYTHON, [4, 12]),
    "lcov.info": ("native/price.c", [4]),
    "gcovr.xml": ("native/price.c", [4]),
    "c8.info": ("web/price.js", [4]),
    "nyc.xml": ("web/price.js", [4]),
    "jacoco.xml": ("app/src/main/java/org/shop/Price.java", [6]),
    "go.out": ("cart/price.go", [6]),
}


@pytest.fixture
def shop(repo):
    repo.commit("Start", {".gitignore": "reports\n"})
    repo.commit("Add prices", SOURCES)
    shutil.copytree(REPORTS, repo.path / "reports", copy_function=shutil.copy)
    return repo


def using(repo, *names):
    return Settings(coverage=tuple(str(repo.path / "reports" / name) for name in names))


def uncovered(regions):
    return sorted((region.path, line) for region in regions for line in region.uncovered_lines)


def text(result):
    return markdown.render(lay_out(result))


@pytest.mark.parametrize("name", UNCOVERED)
def test_new_lines_that_no_test_runs(shop, name):
    path, lines = UNCOVERED[name]
    result = check(shop.path, commit="HEAD", settings=using(shop, name))
    assert uncovered(result.regions) == [(path, line) for line in lines]
    assert result.notices == check(shop.path, commit="HEAD").notices


@pytest.mark.parametrize("name", UNCOVERED)
def test_a_report_on_other_code_is_not_used(shop, name):
    path, _ = UNCOVERED[name]
    first, rest = SOURCES[path].split("\n", 1)
    shop.commit("Shorten", {path: f"{first}\n\n\n{rest.splitlines()[1]}\n"})
    result = check(shop.path, base="HEAD~2", settings=using(shop, name))
    assert uncovered(result.regions) == []
    assert f"The coverage report reports/{name} is stale for {path}" in result.notices[-1]


def test_shifted_lines_make_a_report_stale(shop):
    shop.commit("Document", {PYTHON: "# Prices.\n" + SOURCES[PYTHON]})
    result = scan(shop.path, settings=using(shop, "coverage-py.xml"))
    assert {file.coverage for file in result.files} == {None}
    assert "is stale" in result.notices[-1]


def test_work_saved_after_the_report_makes_it_stale_but_a_newer_checkout_does_not(shop):
    settings = using(shop, "coverage-py.xml")
    shop.write({PYTHON: SOURCES[PYTHON].replace("-amount", "-abs(amount)")})
    os.utime(shop.path / PYTHON, (2000, 2000))
    assert uncovered(check(shop.path, settings=settings).regions) == [(PYTHON, 12)]
    os.utime(settings.coverage[0], (1000, 1000))
    assert "is stale" in check(shop.path, settings=settings).notices[-1]
    assert uncovered(check(shop.path, commit="HEAD", settings=settings).regions) == [
        (PYTHON, 4),
        (PYTHON, 12),
    ]


def test_uncovered_lines_rise_and_are_named_once(shop):
    def share(result):
        return sum(each.fix_share for each in result.regions if each.function == "refund")

    plain, covered = (
        check(shop.path, commit="HEAD", settings=each) for each in (None, using(shop, "coverage-py.xml"))
    )
    assert share(covered) > 1.5 * share(plain)
    assert text(covered).count("no test runs line 4") == 1
    assert uncovered(plain.regions) == [] and "no test runs" not in text(plain)


def test_reports_add_up(shop):
    shop.write({"reports/more.info": f"SF:{PYTHON}\nDA:12,3\nend_of_record\n"})
    result = check(shop.path, commit="HEAD", settings=using(shop, "coverage-py.xml", "more.info", "go.out"))
    assert uncovered(result.regions) == [("cart/price.go", 6), (PYTHON, 4)]


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        (
            "SF:/else/where.py\nDA:1,0\nend_of_record\n",
            "matches no file here, so it was not used. It lists /else/where.py.",
        ),
        ("mode: set\n", "lists no file"),
        (None, "does not exist"),
    ],
)
def test_a_report_that_cannot_help_says_so(shop, content, notice):
    if content:
        shop.write({"reports/mine": content})
    assert notice in check(shop.path, commit="HEAD", settings=using(shop, "mine")).notices[-1]


def test_a_new_file_that_the_report_lacks_is_named(shop):
    shop.commit("Add tax", {"src/shop/tax.py": "RATE = 7\n"})
    result = check(shop.path, commit="HEAD", settings=using(shop, "coverage-py.xml"))
    assert result.notices[-1] == "No coverage report measures src/shop/tax.py."


def test_scan_review_and_explain_show_it(shop):
    settings = using(shop, "coverage-py.xml")
    scanned = scan(shop.path, settings=settings)
    assert {file.path: file.coverage for file in scanned.files if file.coverage} == {PYTHON: 5 / 7}
    assert [file.risk for file in scanned.files] == [file.risk for file in scan(shop.path).files]
    assert "tests run 71% of its lines" in text(scanned)
    reviewed = review(shop.path, settings=settings)
    assert uncovered(reviewed.regions) == uncovered(reviewed.entries) == [(PYTHON, 4), (PYTHON, 12)]
    assert "no test runs line 12" in text(reviewed)
    assert "Coverage: tests run 71%" in text(explain(shop.path / PYTHON, settings=settings))
    story = text(explain(shop.path / PYTHON, function="total", settings=settings))
    assert "Coverage: tests run 80% of its lines; no test runs line 4." in story


def test_the_flag_replaces_the_setting(shop, cli):
    def paths(*flags, **options):
        regions = cli.json("check", "--commit", "HEAD", *flags, **options)["regions"]
        return {region["path"] for region in regions if region["uncovered_lines"]}

    shop.write({"defectguard.toml": 'coverage = "reports/go.out"'})
    assert paths(cwd=shop.path / "web") == {"cart/price.go"}
    assert paths("--coverage", "reports/c8.info") == {"web/price.js"}
    assert "--coverage gone.xml: no such file" in cli.run("check", "--coverage", "gone.xml", status=2).stderr
    assert "would overwrite an input" in cli.run("check", "-o", "reports/go.out", status=2).stderr


@pytest.mark.parametrize("value", ["3", '""', '["a", ""]', "[1]"])
def test_a_wrong_setting(tmp_path, value):
    (tmp_path / "defectguard.toml").write_text(f"coverage = {value}")
    with pytest.raises(DefectGuardError, match="coverage must be a path or a list"):
        load_settings(tmp_path)
