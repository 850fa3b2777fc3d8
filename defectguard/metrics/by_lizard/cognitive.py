"""lizard's cognitive complexity counter, extended to give nesting depth as well."""

from typing import Any

from lizard_core.function_info import FunctionInfo
from lizard_ext.cognitive_indent import _counter_for
from lizard_ext.cognitive_profile import _FLAT, _PROFILES, _Profile

from defectguard.metrics.limits import check_nesting

FunctionInfo.cognitive_complexity = 0
FunctionInfo.deepest_nesting = 0

# lizard would wait for a brace to close each structure of these languages.
_PROFILES.setdefault("cobol", _Profile(switches=("evaluate",), case_insensitive=True, **_FLAT))
_PROFILES.setdefault("fsharp", _Profile(switches=("match",), **_FLAT))
_PROFILES.setdefault("ocaml", _Profile(switches=("match",), **_FLAT))

_CONTINUATIONS = frozenset({"else", "elsif", "elseif", "elif"})


def cognitive_counter(reader: Any, lines: list[str]) -> Any:
    """Its `process` takes each token, and leaves the results on lizard's functions."""
    counter = _counter_for(reader)
    if hasattr(reader, "observe_interpolations"):
        reader.observe_interpolations(counter.process_interpolation)
    enclosing = _by_frames if counter.profile.nesting else _Indentation(lines).enclosing

    def count_structure() -> None:
        function = counter.function
        depth = enclosing(counter)
        function.cognitive_complexity += 1 + (depth or 0)
        if depth is not None:
            check_nesting(depth + 1)
            function.deepest_nesting = max(function.deepest_nesting, depth + 1)

    counter._structural = count_structure
    return counter


def _by_frames(counter: Any) -> int | None:
    return len(counter.state.frames)


class _Indentation:
    """Nesting for languages whose blocks end in a word, such as Lua, where lizard tracks none."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._read = 0
        self._indent = 0
        self._open: list[tuple[int, Any]] = []  # the indent and function of each open structure

    def enclosing(self, counter: Any) -> int | None:
        """How many structures are around this one. None for an `else`, which has no nesting penalty."""
        continues = False
        for line in self._lines[self._read : counter.line]:
            if code := line.lstrip():
                self._indent = len(line) - len(code)
                continues = code.split(None, 1)[0].lower() in _CONTINUATIONS
                # `when` continues a `case` from the same column.
                limit = self._indent + code.startswith("when ")
                while self._open and self._open[-1][0] >= limit:
                    self._open.pop()
        self._read = max(self._read, counter.line)
        if not self._open or self._open[-1][0] < self._indent:
            self._open.append((self._indent, counter.function))
        return None if continues else sum(owner is counter.function for _, owner in self._open[:-1])
