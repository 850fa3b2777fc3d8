"""The code cells of a Jupyter notebook as one script, with each line's place in the file on disk."""

import json
import json.decoder
import json.scanner
import re
from typing import Any

from msgspec import Struct

from defectguard.metrics.languages import SUFFIXES
from defectguard.metrics.limits import UnmeasurableError

_KERNEL_SUFFIXES = {language.lower(): suffix for suffix, language in reversed(SUFFIXES.items())}
del _KERNEL_SUFFIXES["jupyter notebook"]

_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_MAGICS_WITH_CODE = frozenset({"time", "timeit", "capture", "prun", "debug"})
_MAGIC_LINE = re.compile(r"(\s*)(?:[\w, ]+=\s*)?(?:%%?[A-Za-z]|![^=]|\?)")


class Script(Struct, frozen=True):
    suffix: str
    lines: list[str]
    disk_lines: list[int]


class _PlacedString(str):
    line: int


def read_notebook(text: str) -> Script:
    try:
        notebook = _parse(text)
        if "worksheets" in notebook:
            raise UnmeasurableError("a notebook older than format 4")
        script = Script(_kernel_suffix(notebook.get("metadata", {})), [], [])
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                _add_cell(script, cell["source"])
    except json.JSONDecodeError as error:
        raise UnmeasurableError(f"invalid JSON at line {error.lineno}") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise UnmeasurableError("JSON that is not a notebook") from error
    return script


def _parse(text: str) -> Any:
    line, position = 1, 0

    def parse_string(source: str, start: int, strict: bool) -> tuple[str, int]:
        nonlocal line, position
        line += source.count("\n", position, start)
        position = start
        value, end = json.decoder.scanstring(source, start, strict)  # type: ignore[attr-defined]
        placed = _PlacedString(value)
        placed.line = line
        return placed, end

    # Only the scanner written in Python lets its string parser be replaced.
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = parse_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def _kernel_suffix(metadata: dict[str, Any]) -> str:
    language = (
        (metadata.get("language_info") or {}).get("name")
        or (metadata.get("kernelspec") or {}).get("language")
        or "python"
    )
    name = language.lower().rstrip("0123456789")
    if name not in _KERNEL_SUFFIXES:
        raise UnmeasurableError(f"a notebook in {language[:30]!r}")
    return _KERNEL_SUFFIXES[name]


def _add_cell(script: Script, source: _PlacedString | list[_PlacedString]) -> None:
    pieces = [source] if isinstance(source, str) else source
    text = "".join(pieces)
    magic = _CELL_MAGIC.match(text)
    if not text or (magic and magic[1] not in _MAGICS_WITH_CODE):
        return
    starts_line = True
    for piece in filter(None, pieces):
        script.disk_lines.extend([piece.line] * (starts_line + piece.count("\n", 0, -1)))
        starts_line = piece.endswith("\n")
    for line in text.removesuffix("\n").split("\n"):
        command = _MAGIC_LINE.match(line) if script.suffix == ".py" else None
        script.lines.append(command[1] + "pass" if command else line.replace("\r", ""))
