import csv
import io
import json

import msgspec
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from defectguard.api import results as r
from defectguard.report import phrases
from defectguard.report.document import Column, Span, Table
from defectguard.report.formats import markdown, terminal
from defectguard.report.formats.csv import render as as_csv
from defectguard.report.formats.json import render as as_json
from defectguard.report.layouts import lay_out, sheet
from defectguard.study.backtest import results as b

HISTORY = r.HistoryUsed("complete", "90 commits (30 fixes), 2020-01-01 to 2021-01-01", "a" * 40, 90, 30)
ACTIVITY = r.Activity(9, 120, 4, 2, 3.5, 40.0, 1.5, 1.2, "2020-12-01")
AWKWARD = ["::error::x", "a\n::error::x", "##[error]x", "\x1b[31mx", "[red]x[/]", "<img src=x>|`", "é\udcff"]


def file_risk(path="src/parser.py", text="fixed 4 times"):
    function = r.FunctionRisk("parse", 12, 60, 17, 0.7, "high", {"lines": 49}, None)
    reasons = [text, "changed often"]
    return r.FileRisk(path, "Python", 0.875, "high", 0.61, {"lines": 300}, ACTIVITY, reasons, [function])


def scan(path="src/parser.py", text="fixed 4 times"):
    skipped = [r.Skipped("a", "test"), r.Skipped("b", "test"), r.Skipped("c", "generated: a header says so")]
    totals = r.Totals(40, 12_000, 1, 4, 35)
    return r.ScanResult("coral", ["aeeem"], HISTORY, totals, [file_risk(path, text)], skipped, [])


def review(path, text):
    regions = [r.Region(path, 12, 31, "parse", False, 0.04, [text]), r.Region(path, 1, 9, None, False, 0, [])]
    fix = r.FixCommit("b" * 40, "2020-12-01", text, text)
    entry = r.Entry(path, "parse", 12, 60, 17, [(12, 31)], 0.04, [text], 2, fix, [path], "read", text)
    return r.ReviewResult(HISTORY, 12_000, 30, 29, 0.04, regions, [], [entry], 2)


def explanation(path, text):
    return r.Explanation(
        *(HISTORY, file_risk(path, text), 1, 40, -1.0, [r.Contribution("fixes", text, 2.9)]),
        *([r.FixCommit("b" * 40, "2020-12-01", text, text)], [r.Companion(path, 5, 0.55)], 31.2, text, []),
    )


def story(path, text):
    explained = explanation(path, text)
    fixes = [r.TestedFix("b" * 40, "2020-12-01", text, text, True, [path])]
    function = msgspec.structs.replace(explained.file.functions[0], history=ACTIVITY)
    versions = [r.PastVersion("b" * 40, "2020-12-01", text, 9, 30)]
    return msgspec.structs.replace(
        explained, story=r.Story(function, [(12, 21)], fixes, [path], versions, text)
    )


def backtest(path, text):
    figures = dict.fromkeys(phrases.MEASURES, b.Estimate(0.5, -0.25, 1.0))
    return b.BacktestResult(
        *("a" * 40, "2020-01-01", "2020-12-31", 365, HISTORY, 40, 12_000, 30, 12),
        [b.Ranking("defectguard", figures, {}), b.Ranking("size", figures, figures)],
        b.Calibration(b.Estimate(0.04, 0.01, 0.08), [b.CalibrationBin(0, 0.1, 40, 0.05, 0.3)]),
        *([b.RankedFile(path, 0.9, 3)], "unclear", "No clear difference.", [text]),
    )


def as_table(result, **options):
    return terminal.render(lay_out(result), **options)


every_result = pytest.mark.parametrize("make", [scan, review, explanation, story, backtest])


def test_scan_table():
    assert as_table(scan()).plain.splitlines()[:-1] == [
        "The riskiest of 40 files",
        "",
        "#  Level   Risk           Fix*  File",
        "1  high    ███████░ 0.87   61%  src/parser.py",
        "   why     fixed 4 times; changed often",
        "   worst   src/parser.py:12 parse, complexity 17",
        "",
        "* Chance of a bug fix in the next 12 months.",
        "High starts at 0.50 and medium at 0.20.",
        "Scanned 40 files, 12,000 lines: 1 high, 4 medium, 35 low.",
        "Skipped 3: 2 test, 1 generated.",
        "History: 90 commits (30 fixes), 2020-01-01 to 2021-01-01.",
    ]


@every_result
def test_tables_fit_80_columns_and_can_be_ascii(make):
    wide = as_table(make("src/解析.py", "修正 された " * 30)).plain
    assert max(map(cell_len, wide.splitlines())) <= 80
    assert as_table(make("a.py", "fixed"), unicode=False).plain.isascii()


@every_result
def test_a_long_path_stays_whole(make):
    path = "my project/" * 12 + "main.py"
    table = as_table(make(path, "fixed"), width=40).plain
    assert table.count(path) == table.count("main.py") > 0


@every_result
@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_stays_text(make, text):
    result = make(text, f"word {text} " * 20)
    outputs = [as_table(result).plain, markdown.render(lay_out(result)), as_json(result)]
    for output in [*outputs, as_csv(*sheet(scan(text, text))), as_csv(*sheet(review(text, text)))]:
        assert "##[" not in output
        assert all(line.isprintable() and not line.lstrip().startswith("::") for line in output.split("\n"))
    assert "<img" not in MarkdownIt().enable("table").render(outputs[1])


@every_result
@pytest.mark.parametrize("text", [*AWKWARD, "日本😀", "\\##["])
def test_json_is_ascii_and_loses_nothing(make, text):
    result = make(text, text)
    output = as_json(result)
    assert output.isascii()
    assert json.loads(output) == json.loads(json.dumps({"schema_version": 1, **msgspec.to_builtins(result)}))


def test_csv_has_metrics_and_history_but_no_formula():
    (row,) = csv.DictReader(io.StringIO(as_csv(*sheet(scan('=a,"b".py')))))
    assert row["path"] == '\'=a,"b".py'
    assert (row["risk"], row["lines"], row["history_fixes"]) == ("0.875", "300", "4")
    assert row["reasons"] == "fixed 4 times; changed often"


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.004, "<1%"), (0.5, "50%"), (0.997, ">99%"), (1, "100%")]
)
def test_rounding_makes_no_certainties(share, text):
    assert phrases.percent(share) == text


@pytest.mark.parametrize("style", ["place", ""])
def test_a_link_stays_one_link_in_one_cell(style):
    link = Span("app/[id] (a|b).ts:3", style, "https://example.com/app/%5Bid] (a|b).ts#L3")
    text = markdown.render([Table([Column("Where"), Column("What")], [[link, "end"]])])
    html = MarkdownIt().enable("table").render(text)
    assert '<td><a href="https://example.com/app/%5Bid%5D%20%28a%7Cb%29.ts#L3">' in html
    assert "app/[id] (a|b).ts:3<" in html
    assert "</a></td>\n<td>end</td>" in html
