import codecs
import random
from pathlib import Path

import pytest

from defectguard.datasets import coverage_reports
from defectguard.datasets.coverage_paths import match_paths
from defectguard.datasets.coverage_reports import parse_report, read_report
from defectguard.errors import DefectGuardError

REPORTS = Path(__file__).parent / "coverage_reports"
EXPECTED = {  # the file, the lines that ran and those that did not
    "coverage-py.xml": ("src/shop/price.py", {1, 2, 3, 8, 11}, {4, 12}),
    "coverage-py.info": ("src/shop/price.py", {1, 2, 3, 8, 11}, {4, 12}),
    "lcov.info": ("native/price.c", {1, 3, 6}, {4}),
    "gcovr.xml": ("native/price.c", {1, 3, 6}, {4}),
    "c8.info": ("web/price.js", {1, 2, 3, 6, 7, 8}, {4, 5}),
    "nyc.xml": ("web/price.js", {2, 3, 6, 8}, {4}),
    "jacoco.xml": ("app/src/main/java/org/shop/Price.java", {3, 5, 8}, {6}),
    "go.out": ("cart/price.go", {3, 4, 8}, {5, 6, 7}),
}
PATHS = [*{path for path, _, _ in EXPECTED.values()}, "old/price.py", "old/price.go", "old/Price.java"]
SAVED_AS = {
    "written": lambda text: text.encode(),
    "windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", EXPECTED)
def test_reports_of_real_tools(name, saved_as):
    report = parse_report(SAVED_AS[saved_as]((REPORTS / name).read_text()))
    [(listed, path)] = match_paths(report.files, report.folders, PATHS).items()
    file = report.files[listed]
    assert (path, file.run, file.measured - file.run) == EXPECTED[name]


def test_one_run_of_a_line_is_enough():
    lcov = b"SF:a.c\nDA:1,0\nDA:2,0\nDA:3,-5\nend_of_record\nSF:a.c\nDA:1,1e+06,hash\nend_of_record\n"
    assert parse_report(lcov).files["a.c"].run == {1, 3}
    joined = b"mode: set\nm/a.go:1.1,2.5 1 1\nmode: set\nm/a.go:1.1,2.5 1 0\nm/a.go:4.1,4.2 0 0\n"
    file = parse_report(joined).files["m/a.go"]
    assert file.run == file.measured == {1, 2}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"SQLite format 3\0", "`coverage xml`"),
        (b"\x01\xc0\xc0\x10\x07", "JaCoCo's raw data"),
        (b'{"total": {}}', "reads LCOV, Cobertura"),
        (b"<html></html>", "reads LCOV, Cobertura"),
        (b"<coverage><project/></coverage>", "Clover"),
        (b"<coverage><packages>", "cut short"),
        (b"SF:a.c\nDA:1,", "cut short"),
        (b"SF:a.c\nDA:1,many\nend_of_record", "no number"),
        (b"mode: set\na.go:1.1,999999999.1 1 1", "no block"),
        (b'<!DOCTYPE report [<!ENTITY e SYSTEM "beside.txt">]><report>&e;</report>', "damaged"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "report").write_bytes(content)
    with pytest.raises(DefectGuardError, match=f"coverage report .*report: .*{cause}"):
        read_report(tmp_path / "report")


def test_folders_and_huge_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(DefectGuardError, match="not a file"):
        read_report(tmp_path)
    monkeypatch.setattr(coverage_reports, "LARGEST_REPORT", 10)
    with pytest.raises(DefectGuardError, match="larger than"):
        read_report(REPORTS / "go.out")


@pytest.mark.parametrize("name", EXPECTED)
def test_damage_gives_a_report_or_a_message(name, tmp_path):
    rng, whole, refused = random.Random(name), (REPORTS / name).read_bytes(), 0
    for _ in range(150):
        start = rng.randrange(len(whole))
        filler = rng.choice([b"", b"-", b"9" * 30, b"\xff", b'"', b"\n", b"\0"])
        (tmp_path / name).write_bytes(whole[:start] + filler + whole[start + rng.randrange(12) :])
        try:
            read_report(tmp_path / name)
        except DefectGuardError:
            refused += 1
    assert 0 < refused < 150


@pytest.mark.parametrize(
    ("in_report", "in_repository"),
    [
        ("", ""),
        ("./", ""),
        ("/home/runner/work/shop/shop/", ""),
        ("D:\\a\\shop\\", ""),
        ("", "services/api/"),
        ("../../", "services/api/"),
        ("/app/", "services/api/"),
        (".tox/py311/lib/site-packages/", "src/"),
        ("example.com/acme/shop/v2/", ""),
    ],
)
def test_a_report_from_another_folder(in_report, in_repository):
    own = ["index.js", "lib/index.js", "lib/cart.js"]
    paths = [in_repository + path for path in own] + ["other/index.js", "other/lib/index.js"]
    expected = {in_report + path: in_repository + path for path in own}
    assert match_paths(expected, [], paths) == expected


def test_namesakes_are_not_matched():
    paths = ["src/index.js", "src/cart.js", "util.h"]
    names = ["/b/src/index.js", "/b/src/cart.js", "/b/node_modules/x/src/index.js", "/usr/include/util.h"]
    assert match_paths(names, [], paths) == {"/b/src/index.js": paths[0], "/b/src/cart.js": paths[1]}
    assert match_paths([f"/other/lib/{name}.js" for name in ("index", "a", "b")], [], paths) == {}


def test_the_place_of_the_report_settles_a_tie():
    paths = ["packages/a/src/index.js", "packages/b/src/index.js"]
    assert match_paths(["src/index.js"], [], paths, "lcov.info") == {}
    assert match_paths(["src/index.js"], [], paths, "packages/b/out/lcov.info") == {"src/index.js": paths[1]}


def test_several_source_folders_and_modules():
    paths = ["a/one.py", "b/two.py", "c/one.py", "c/two.py"]
    assert match_paths(["one.py", "two.py"], ["/x/a", "/x/b"], paths) == {
        "one.py": "a/one.py",
        "two.py": "b/two.py",
    }
    modules = {"org/A.java": "a/src/main/java/org/A.java", "org/B.java": "b/src/main/java/org/B.java"}
    assert match_paths(modules, [], modules.values()) == modules
