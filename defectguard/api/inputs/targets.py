"""What `explain` is asked about: FILE, FILE:LINE or FILE::FUNCTION."""

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from defectguard.api.project import find_root
from defectguard.errors import DefectGuardError
from defectguard.metrics.records import FunctionMetrics

# Reports give a range of lines, and compilers a column.
_PLACE = re.compile(r"(?P<path>.+?)(?:::(?P<function>.+)|:(?P<line>\d{1,9})(?:[-:]\d+)?:?)?", re.DOTALL)
_MOST_NAMED = 5


class Target(NamedTuple):
    path: Path
    line: int | None = None
    function: str | None = None


def parse_target(text: str) -> Target:
    """A path may be copied from a report, which gives it from the repository's root."""
    found = _PLACE.fullmatch(text)
    if os.path.lexists(text) or not found:
        return Target(Path(text))
    bare = Path(found["path"])
    path = next(filter(os.path.lexists, (bare, find_root(".") / bare)), bare)
    return Target(path, int(found["line"]) if found["line"] else None, found["function"])


def function_at(functions: Sequence[FunctionMetrics], line: int) -> int | None:
    """The outermost that starts on the line, or else the innermost that holds it."""
    holding = [index for index, each in enumerate(functions) if each.start_line <= line <= each.end_line]
    starting = [index for index in holding if functions[index].start_line == line]
    return next(iter(starting or reversed(holding)), None)


def function_named(functions: Sequence[FunctionMetrics], name: str, path: str) -> int:
    """Its class may be left out, and `.` and `::` are alike."""
    names, wanted = [_dotted(each.name) for each in functions], _dotted(name).removesuffix("()")
    matches = [index for index, each in enumerate(names) if each in (wanted, _dotted(name))]
    matches = matches or [index for index, each in enumerate(names) if each.endswith(f".{wanted}")]
    if len(matches) == 1:
        return matches[0]
    if matches:
        places = (f"{path}:{functions[at].start_line} ({functions[at].name})" for at in matches[:_MOST_NAMED])
        raise DefectGuardError(f"{len(matches)} functions are named {name}: choose as in {', '.join(places)}")
    full_names = {each.rpartition(".")[2]: each for each in names}
    close = get_close_matches(wanted.rpartition(".")[2], full_names, n=1)
    hint = f"did you mean {full_names[close[0]]}?" if close else "give a line instead, as in FILE:LINE"
    raise DefectGuardError(f"{path} has no function {name}: {hint}")


def _dotted(name: str) -> str:
    return name.replace("::", ".")
