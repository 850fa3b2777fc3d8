import json
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest

from defectguard.api import results as r
from defectguard.api.change_results import CheckResult, Finding
from defectguard.report.formats import github, gitlab, sarif

SARIF_SCHEMA = Path(__file__).parents[3] / "shared/data/sarif-2.1.0.schema.json"
HISTORY = r.HistoryUsed("off", "history turned off")
AWKWARD = ["a\n::error::x", "::error::x", "##[error]x", "\x1b[31mx", "a,line=9:b%0A", "é 日本#?\udcff"]


def finding(path="src/a.py", line=7, kind="added", level="high", message="parse is new."):
    return Finding(path, line, "parse", 5, 60, kind, level, kind == "fix-prone", 0.9, message, [], "")


def check(*findings):
    return CheckResult(HISTORY, "staged changes", None, 1, False, 0.5, None, list(findings), [], [])


def file(path="src/a.py", level="high", reasons=("fixed 4 times", "long"), functions=("parse",)):
    risks = [r.FunctionRisk(name, 12, 60, 17, 0.7, "high", {}, None) for name in functions]
    return r.FileRisk(path, "Python", 0.875, level, None, {}, None, list(reasons), risks)


def scan(*files):
    return r.ScanResult("coral", [], HISTORY, r.Totals(1, 1, 1, 0, 0), list(files), [], [])


def sarif_results(result):
    return json.loads(sarif.render(result))["runs"][0]["results"]


MIXED = check(finding(), finding(kind="worsened", level="medium"), finding(kind="fix-prone"))


def test_annotations_of_a_check():
    assert github.render(MIXED).splitlines() == [
        "::warning file=src/a.py,line=7,title=defectguard%3A Risky function added::parse is new.",
        "::notice file=src/a.py,line=7,title=defectguard%3A Risky function made worse::parse is new.",
        "::notice file=src/a.py,line=7,title=defectguard%3A Fixed code edited::parse is new.",
    ]


def test_a_scan_notes_risky_files_at_their_riskiest_function():
    result = scan(file(), file("b.py", "medium", (), ()), file("c.py", "low"))
    assert github.render(result).splitlines() == [
        "::warning file=src/a.py,line=12,title=defectguard%3A Risky file::This file is at high risk of bugs "
        "(0.87): fixed 4 times; long. Start with parse, its riskiest function (complexity 17).",
        "::notice file=b.py,line=1,title=defectguard%3A Risky file::"
        "This file is at medium risk of bugs (0.87).",
    ]


def test_annotations_escape_what_the_runner_splits_on():
    line = github.render(check(finding("a,b:c%0A\r\n.py", message="100% a::b, c")))
    assert line.startswith("::warning file=a%2Cb%3Ac%250A%0D%0A.py,line=7,")
    assert line.endswith("::100%25 a::b, c\n")


@pytest.mark.parametrize(("spent", "warnings"), [(0, 10), (2, 8)])
def test_the_riskiest_get_the_annotations_and_the_rest_are_listed(spent, warnings):
    findings = [finding(line=line, level="high" if line <= 12 else "medium") for line in range(1, 24)]
    lines = github.render(check(*findings), warnings_spent=spent).splitlines()
    annotated = [int(line.split(",line=")[1].split(",")[0]) for line in lines if line.startswith("::")]
    assert annotated == [*range(1, warnings + 1), *range(13, 23)]
    assert lines[len(annotated)].startswith(f"{23 - len(annotated)} more")
    assert (len(lines), lines[-1]) == (24, "- src/a.py:23 parse is new.")


@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_stays_text(text):
    for result in (check(*[finding(text, message=text)] * 11), scan(*[file(text, reasons=[text])] * 11)):
        outputs = [format.render(result) for format in (github, sarif, gitlab)]
        assert not any("##[" in output for output in outputs)
        lines = "".join(outputs).split("\n")
        assert all(line.isprintable() for line in lines)
        commands = [line for line in lines if line.lstrip().startswith("::")]
        assert [line.split("::")[1].count(",") for line in commands] == [2] * 10
        uri = sarif_results(result)[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        assert unquote(uri, errors="surrogateescape") == text
        assert not set(uri) & set(" :#?")
        assert json.loads(outputs[2])[0]["location"]["path"] == text


def test_no_findings_make_valid_empty_reports():
    assert (github.render(check()), gitlab.render(check()), sarif_results(check())) == ("", "[]\n", [])


def only(**members):
    return {"type": "object", "properties": members, "required": [*members], "additionalProperties": False}


def list_of(item):
    return {"type": "array", "items": item}


def our_part_of_sarif():
    """What SARIF 2.1.0 says of the members that we write. Its own schema is not ours to ship."""
    text, position = {"type": "string"}, {"type": "integer", "minimum": 1}
    message, bag = only(text=text), {"type": "object", "properties": {"tags": list_of(text)}}
    rule = only(id=text, shortDescription=message, fullDescription=message, help=message, properties=bag)
    place = only(
        artifactLocation=only(uri={"type": "string", "pattern": r"\A([\w./~-]|%[0-9A-F]{2})+\Z"}),
        region=only(startLine=position, startColumn=position, endLine=position, endColumn=position),
    )
    result = only(
        ruleId=text,
        ruleIndex={"type": "integer", "minimum": 0},
        level={"enum": ["none", "note", "warning", "error"]},
        message=message,
        locations=list_of(only(physicalLocation=place)),
        partialFingerprints={"type": "object", "additionalProperties": text},
        properties=bag,
    )
    run = only(
        tool=only(driver=only(name=text, semanticVersion=text, rules=list_of(rule) | {"uniqueItems": True})),
        columnKind={"enum": ["utf16CodeUnits", "unicodeCodePoints"]},
        results=list_of(result),
    )
    return only(version={"const": "2.1.0"}, runs=list_of(run), **{"$schema": text})


@pytest.mark.parametrize("result", [MIXED, check(), scan(*map(file, AWKWARD))])
def test_sarif_fits_its_schema(result):
    log = json.loads(sarif.render(result))
    jsonschema.validate(log, our_part_of_sarif())
    if SARIF_SCHEMA.exists():
        jsonschema.validate(log, json.loads(SARIF_SCHEMA.read_bytes()))


@pytest.mark.parametrize(
    ("result", "levels"), [(MIXED, ["warning", "note", "note"]), (scan(file()), ["warning"])]
)
def test_sarif_has_what_github_adds_to_the_schema(result, levels):
    text = sarif.render(result)
    (run,) = json.loads(text)["runs"]
    rules = run["tool"]["driver"]["rules"]
    for rule in rules:
        assert all(
            0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription", "help")
        )
    assert [each["level"] for each in run["results"]] == levels
    for each in run["results"]:
        assert rules[each["ruleIndex"]]["id"] == each["ruleId"]
        assert each["partialFingerprints"]
        region = each["locations"][0]["physicalLocation"]["region"]
        assert region["startLine"] == region["endLine"] >= 1
        assert region["endColumn"] > region["startColumn"] >= 1
    assert not any(word in text for word in ('""', "security-severity", "primaryLocationLineHash"))


def test_sarif_stops_at_what_github_keeps():
    assert len(sarif_results(scan(*[file()] * 5001))) == 5000


@pytest.mark.parametrize(
    ("message", "text"), [("a[0] {0}", "a[0] {{0}}"), (r"[a\](http://b)", r"\[a\\\](http://b)")]
)
def test_a_sarif_message_has_no_link_or_placeholder(message, text):
    assert sarif_results(check(finding(message=message)))[0]["message"] == {"text": text}


def test_code_quality_report():
    issues = json.loads(gitlab.render(MIXED))
    assert [issue["severity"] for issue in issues] == ["major", "minor", "info"]
    assert issues[0] | {"fingerprint": ""} == {
        "description": "parse is new.",
        "check_name": "defectguard/risky-function-added",
        "fingerprint": "",
        "severity": "major",
        "location": {"path": "src/a.py", "lines": {"begin": 7}},
    }


def test_fingerprints_tell_namesakes_apart_and_outlast_moves():
    def fingerprints(*findings):
        return [issue["fingerprint"] for issue in json.loads(gitlab.render(check(*findings)))]

    first, second = fingerprints(finding(line=7), finding(line=90))
    assert first != second
    assert fingerprints(finding(line=95, message="other"), finding(line=12)) == [second, first]
