"""Measure one file, or say why not."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from defectguard.metrics.counting import count_file, per_line
from defectguard.metrics.languages import NOTEBOOK_SUFFIX, READ_AS, SUFFIXES, suffix_of
from defectguard.metrics.limits import UnmeasurableError
from defectguard.metrics.notebook import read_notebook
from defectguard.metrics.parsers import read
from defectguard.metrics.records import Measurement, Outline, Unmeasured
from defectguard.metrics.screening import why_conflicted, why_machine_written, why_not_source
from defectguard.text import decode

_STRAY_FILES = 10


def measure(path: str, content: bytes, *, forced: bool = False) -> Measurement | Unmeasured:
    """Only the suffix of `path` matters. `forced` admits generated, minified and conflicted files."""
    suffix = suffix_of(path)
    if suffix not in SUFFIXES:
        return Unmeasured("not source: unknown suffix")
    text = _with_plain_line_ends(decode(content))
    if not text or text.isspace():
        return Unmeasured("empty")
    read_as = READ_AS[suffix]
    if reason := why_not_source(text, read_as):
        return Unmeasured(reason)
    if not forced and (reason := why_machine_written(text, read_as) or why_conflicted(text)):
        return Unmeasured(reason)
    try:
        if suffix == NOTEBOOK_SUFFIX:
            return _measure_notebook(text, SUFFIXES[suffix])
        return _measure_lines(_lines(text), read_as, SUFFIXES[suffix])
    except UnmeasurableError as error:
        return Unmeasured(f"unmeasurable: {error}")


def load_parsers(paths: Iterable[str]) -> None:
    """But for those of a few stray files, which would keep all the workers waiting."""
    for suffix, files in Counter(READ_AS[suffix_of(path)] for path in paths).items():
        if files > _STRAY_FILES and suffix != NOTEBOOK_SUFFIX:
            read([""], suffix)


def _with_plain_line_ends(text: str) -> str:
    """Lines as git counts them. A lone CR ends a line only in a file that has no LF."""
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n").replace("\r", " " if "\n" in text else "\n")


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def _measure_lines(lines: list[str], suffix: str, language: str) -> Measurement | Unmeasured:
    reading = read(lines, suffix)
    measurement = count_file(reading, lines, language)
    if not measurement.file.counts.code_lines:
        return Unmeasured("test" if reading.test_lines else "empty")
    return measurement


def _measure_notebook(text: str, language: str) -> Measurement | Unmeasured:
    script = read_notebook(text)
    result = _measure_lines(script.lines, READ_AS[script.suffix], language)
    if isinstance(result, Unmeasured):
        return result
    on_disk, total = script.disk_lines, len(_lines(text))

    def move(values: bytes) -> bytes:
        moved: Counter[int] = Counter()
        for line, value in zip(on_disk, values, strict=True):
            moved[line] += value
        return per_line(moved, total)

    outline = result.outline
    functions = tuple(
        replace(
            function, start_line=on_disk[function.start_line - 1], end_line=on_disk[function.end_line - 1]
        )
        for function in outline.functions
    )
    return Measurement(
        result.file, Outline(functions, move(outline.line_tokens), move(outline.line_decisions))
    )
