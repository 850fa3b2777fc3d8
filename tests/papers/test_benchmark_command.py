import csv
import io
import json
import sys

import pytest
from matplotlib.image import imread

from defectguard.papers import diagnostics, projects

QUICK = ("--methods", "coral,manualdown")


def test_every_format_has_the_same_figures(run, data):
    report = json.loads(run("benchmark", data, *QUICK, "--format", "json").out)
    rows = list(csv.DictReader(io.StringIO(run("benchmark", data, *QUICK, "--format", "csv").out)))
    text, markdown = (run("benchmark", data, *QUICK, "-f", format).out for format in ("table", "markdown"))
    assert report["schema_version"] == 1
    assert len(report["results"]) == 16
    assert max(map(len, text.splitlines())) <= 80
    lines = [line.split() for line in text.splitlines()]
    for result, row in zip(report["results"], rows, strict=True):
        names = ("dataset", "source", "target", "method", "auc", "f1", "balance", "g_measure")
        assert [row[name] for name in names] == [str(result[name]) for name in names]
        cells = [result["method"], *(f"{result[name]:.3f}" for name in names[4:])]
        assert [result["source"], "->", result["target"], *cells] in lines
        assert f"{result['target']} | {' | '.join(cells)} |" in markdown
    for heading in ("Wins/ties/losses of coral on all data sets", "Friedman p", "Nemenyi", "CPU seconds"):
        assert heading in text
        assert heading in markdown
    assert "Pairs of" not in run("benchmark", data, *QUICK, "--no-pairs").out


def test_flags_win_over_a_preset_however_they_are_typed(run, data):
    typed = [
        "--preset",
        "DSL",
        "--datasets",
        "Tools",
        "--methods",
        "TCA+, none,",
        "--methods",
        "none",
        "--log",
    ]
    run("benchmark", data, *typed, "-o", "out.json")
    protocol = json.loads((data.parent / "out.json").read_text())["protocol"]
    expected = {"methods": ["tca+", "none"], "datasets": ["tools"], "log": True, "classifier": "own"}
    assert {name: protocol[name] for name in expected} == expected


def test_an_output_folder_has_every_report_and_figure(run, data, monkeypatch):
    monkeypatch.setattr(diagnostics, "SWEPT", (0.1, 1.0))
    run("benchmark", data, "--methods", "coral,dsl", "--datasets", "web", "--output", data / "out")
    pictures = sorted((data / "out" / "figures").iterdir())
    assert [picture.stem for picture in pictures] == [
        *("box-web", "critical-difference-web", "dsl-ablation", "dsl-sweeps", "ellipses-web", "radar-web")
    ]
    for picture in pictures:
        assert imread(picture).std() > 0.05
        assert f"(figures/{picture.name})" in (data / "out" / "report.md").read_text()

    report = json.loads((data / "out" / "results.json").read_text())
    sweeps = {(sweep["setting"], sweep["value"]): sweep["auc"] for sweep in report["sweeps"]}
    assert sweeps["alpha", 1] == sweeps["beta", 0.1] == sweeps["terms", "dsl"] == report["means"][1]["auc"]
    assert sweeps["alpha", 0.1] != sweeps["alpha", 1]
    assert [0 < each["gap_left"] < 1 for each in report["alignments"]] == [True] * 6
    with (data / "out" / "summary.csv").open() as file:
        (row,) = (row for row in csv.DictReader(file) if (row["method"], row["measure"]) == ("dsl", "auc"))
    assert int(row["first_wins"]) == report["comparisons"][0]["records"]["dsl"]["wins"]
    assert list(projects.find_datasets(data)) == ["tools", "web"]


def test_a_projects_name_stays_text(run, tmp_path, write_project):
    for seed, name in enumerate(["=1+1", "$\\oops{$|<b>\x1b[2J", "名前"]):
        write_project(tmp_path / "odd" / f"{name}.csv", seed)
    printed = run("benchmark", "odd", "--methods", "coral", "-o", "out", "--figures", "svg")
    assert "\x1b" not in printed.out
    assert ",'=1+1," in (tmp_path / "out" / "results.csv").read_text(encoding="utf-8")
    assert r"\|\<b\>" in (tmp_path / "out" / "report.md").read_text(encoding="utf-8")
    assert (tmp_path / "out" / "figures" / "radar-odd.svg").exists()


def test_the_size_baselines_need_a_size_column(run, tmp_path, write_project):
    for seed in range(2):
        write_project(tmp_path / "own" / f"p{seed}.csv", seed, rows=12, header=("bytes", "churn"))
    assert "left out manualdown and manualup" in run("benchmark", "own").err
    assert "--size" in run("benchmark", "own", *QUICK, status=2).err
    assert "manualdown" in run("benchmark", "own", *QUICK, "--size", "Bytes").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nowhere", "cannot read nowhere"),
        ("data/web/a.csv", "is a file"),
        (".", "datasets download"),
        ("data --methods corral", "did you mean 'coral'?"),
        ("data --methods ,", "names nothing"),
        ("data --datasets nasa", "choose from tools, web"),
        ("data --preset dsl", "unknown data set 'aeeem'"),
        ("data --preset best", "unknown preset"),
        ("data --classifier svm", "unknown classifier"),
        ("data --sources 2", "each, all"),
        ("data --repeats 0", "repeats must be"),
        ("data --seed -1", "seed must be"),
        ("data --label faults", "no column is named 'faults'"),
        ("data --size bytes", "no metric column is named 'bytes'"),
        ("data --format xml", "--format"),
        ("data --figures gif", "unknown figure format"),
        ("data --output data/web", "holds the projects' tables"),
        ("data --output data/web/a.csv", "holds the projects' tables"),
        ("data --output data/web/a.csv/out", "cannot write"),
    ],
)
def test_bad_input_is_one_line(run, data, arguments, cause):
    printed = run("benchmark", *arguments.split(), status=2)
    (line,) = printed.err.splitlines()
    assert cause in line
    assert printed.out == ""


def test_tables_that_cannot_be_compared_are_refused(run, data, write_project, monkeypatch):
    write_project(data / "tools" / "e.csv", 0, header=("bytes", "churn"))
    assert "share a metric column" in run("benchmark", data / "tools", status=2).err
    write_project(data / "tools" / "e.tsv", 0)
    assert "two tables named 'e'" in run("benchmark", data / "tools", status=2).err
    monkeypatch.setattr(projects, "MOST_ROWS", 59)
    assert "at most 59 rows" in run("benchmark", data / "web", status=2).err


def test_a_missing_extra_gives_its_install_command(run, data, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert ".[research]" in run("benchmark", data, "-o", "out", status=2).err
