"""Reading coverage reports: LCOV, Cobertura, JaCoCo and Go profiles. Lines count from 1."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse

from defectguard.errors import DefectGuardError
from defectguard.text import decode

LARGEST_REPORT = 256 * 2**20
_LONGEST_GO_BLOCK = 10_000  # lines

_LCOV_FILE = re.compile(r"^SF:(.+)", re.MULTILINE)
_LCOV_LINE = re.compile(r"^DA:(\d+),([^,\n]+)", re.MULTILINE)
_LCOV_FUNCTION = re.compile(r"^FN:(\d+),", re.MULTILINE)
_GO_BLOCK = re.compile(r"(.+):(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)")
_FORMATS = "defectguard reads LCOV, Cobertura XML, JaCoCo XML and Go profiles"
_RAW_DATA = {
    b"SQLite format 3": "it is coverage.py's raw data; `coverage xml` makes a report of it",
    b"\x01\xc0\xc0": "it is JaCoCo's raw data; give the XML report, such as target/site/jacoco/jacoco.xml",
    b"\x1f\x8b": "it is compressed; unpack it first",
    b"PK\x03\x04": "it is an archive; unpack it first",
}


@dataclass
class FileReport:
    measured: set[int] = field(default_factory=set)
    run: set[int] = field(default_factory=set)
    starts: set[int] = field(default_factory=set)  # of functions and blocks, where the format has them

    def add(self, line: int, ran: bool) -> None:
        """A line may come up several times, and one run is enough."""
        self.measured.add(line)
        if ran:
            self.run.add(line)


@dataclass
class Report:
    files: dict[str, FileReport] = field(default_factory=lambda: defaultdict(FileReport))
    folders: list[str] = field(default_factory=list)  # a relative name lies in one of these


def read_report(path: Path) -> Report:
    try:
        if not path.is_file():
            raise ValueError("it is not a file")
        if path.stat().st_size > LARGEST_REPORT:
            raise ValueError(f"it is larger than {LARGEST_REPORT >> 20} MiB")
        return parse_report(path.read_bytes())
    except OSError as error:
        raise DefectGuardError(f"cannot read the coverage report {path}: {error.strerror}") from error
    except ValueError as error:
        raise DefectGuardError(f"cannot read the coverage report {path}: {error}") from error


def parse_report(content: bytes) -> Report:
    """Knows the format by the content. A ValueError says what is wrong, and never quotes the file."""
    for opening, problem in _RAW_DATA.items():
        if content.startswith(opening):
            raise ValueError(problem)
    text = decode(content).replace("\r\n", "\n").strip()
    if not text:
        return Report()
    if text.startswith("<"):
        return _read_xml(text)
    if text.startswith("mode:"):
        return _read_go(text)
    if _LCOV_FILE.search(text):
        return _read_lcov(text)
    raise ValueError(_FORMATS)


def _read_lcov(text: str) -> Report:
    report = Report()
    parts = iter(_LCOV_FILE.split(text)[1:])
    for name, record in zip(parts, parts, strict=True):
        if "end_of_record" not in record:
            raise ValueError("it is cut short: a record has no end_of_record")
        file = report.files[name.strip()]
        for line, count in _LCOV_LINE.findall(record):
            file.add(_number(line), _is_run(count))
        file.starts.update(map(_number, _LCOV_FUNCTION.findall(record)))
    return report


def _read_go(text: str) -> Report:
    report = Report()
    # With -coverpkg, every package's tests list every block again.
    for row in dict.fromkeys(text.split("\n")):
        if not row.strip() or row.startswith("mode:"):
            continue
        block = _GO_BLOCK.fullmatch(row.strip())
        if not block or not 0 <= _number(block[3]) - _number(block[2]) <= _LONGEST_GO_BLOCK:
            raise ValueError("it has a line that is no block of a Go profile")
        name, first, last, statements, count = block.groups()
        file, ran = report.files[name], _is_run(count)
        if _number(statements):
            file.starts.add(int(first))
            for line in range(int(first), int(last) + 1):
                file.add(line, ran)
    return report


def _read_xml(text: str) -> Report:
    report, tag = Report(), ""
    try:
        for _, element in iterparse(StringIO(text)):
            tag = element.tag
            if tag == "source" and element.text and element.text.strip():
                report.folders.append(element.text.strip())
            elif tag == "package":
                for name, line, count in (*_cobertura_lines(element), *_jacoco_lines(element)):
                    report.files[name].add(_number(line), _is_run(count))
                element.clear()
            elif tag == "project":
                raise ValueError(f"it looks like Clover XML; {_FORMATS}")
    except ParseError as error:
        raise ValueError(f"its XML is damaged or cut short at line {error.position[0]}") from error
    except KeyError as error:
        raise ValueError(f"an element lacks the attribute {error}") from error
    if tag not in ("coverage", "report"):
        raise ValueError(_FORMATS)
    return report


def _cobertura_lines(package: Element) -> Iterator[tuple[str, str, str]]:
    for unit in package.iterfind("classes/class"):
        for line in unit.iterfind("lines/line"):
            yield unit.attrib["filename"], line.attrib["number"], line.attrib["hits"]


def _jacoco_lines(package: Element) -> Iterator[tuple[str, str, str]]:
    for file in package.iterfind("sourcefile"):
        name = f"{package.attrib['name']}/{file.attrib['name']}".removeprefix("/")
        for line in file.iterfind("line"):
            yield name, line.attrib["nr"], line.get("ci", "0")


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise ValueError("it has a line number that cannot be one")
    return int(text)


def _is_run(count: str) -> bool:
    """Counters that overflow are written as negative numbers, or with an exponent."""
    try:
        return float(count) != 0
    except ValueError:
        raise ValueError("it has a count that is no number") from None
