"""From what lizard's reader found to a reading."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, compress, count, pairwise, repeat
from operator import eq
from typing import Any

from defectguard.metrics.by_lizard.readers import PREPROCESSED
from defectguard.metrics.by_lizard.token_pass import TokenPass
from defectguard.metrics.limits import TOO_DEEP, UnmeasurableError
from defectguard.metrics.reading import Flow, Reading, Unit
from defectguard.metrics.records import ANONYMOUS
from defectguard.metrics.vocabulary import is_name

_HARMLESS = ["a (b) {", "if (b) c", "}"]  # every sound reader gets through these lines

_WRAPPED = re.compile(r"\w+\( ?(?:\w++[ *]++)*(\w+) ?\(")  # as in EXPORT(void name(int a))
_DECLARATION = re.compile(r"\bfun\b|^\s*+(?:[@\w:]++ ){0,8}?va[lr] (?:[\w<>?, ]++\.)*+(\w+)")
_LONGEST_PROPERTY = 30  # lines

_DEFINE = re.compile(r"[ \t]*#[ \t]*define\b")
_MACRO_TOKEN = re.compile(r"""/[/*].*|(\w+|"(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?|[-+<>=!&|#]+|[^\s\\])""")

# In these languages `name(` outside a function is a declaration, unless an expression leads up to it.
_DECLARING = PREPROCESSED | {"dart"}
_BEFORE_CALL = frozenset({"=", ".", "(", ",", "new", "return", "await", "default"})
_DECLARERS = frozenset({"def", "class", "fn", "fun", "function", "struct", "sub"})


def read_with_lizard(source: str, lines: list[str], suffix: str) -> Reading:
    found = _pass_over(source, lines, suffix)
    listed = found.context.fileinfo.function_list
    units = {
        f: _unit(f, lines, found.language) for f in listed if f is not found.context.global_pseudo_function
    }
    owners = _Owners(found, list(units))
    line_tokens = [0] * len(lines)
    for line, tokens in found.line_tokens.items():
        line_tokens[min(line, len(lines)) - 1] += tokens
    line_starts = list(accumulate(line_tokens, initial=0))
    for owner, (start, end) in owners.spans():
        own = found.tokens[start:end]
        calls = _calls(own, found.language, inside=owner is not None)
        if owner is None:
            for index in calls:
                found.outside[bisect_right(line_starts, start + index)].calls += 1
        else:
            units[owner].tokens += own
            units[owner].flow.calls += len(calls)
    return Reading(
        found.language,
        found.tokens,
        line_tokens,
        _place_decisions(found, owners, len(lines)),
        list(units.values()),
        found.outside,
        found.comment_lines,
        macro_tokens=_macro_tokens(found, lines),
    )


def _pass_over(source: str, lines: list[str], suffix: str) -> TokenPass:
    try:
        return TokenPass(source, lines, suffix)
    except (UnmeasurableError, MemoryError):
        raise
    except RecursionError:
        raise UnmeasurableError(TOO_DEEP) from None
    except Exception as error:
        # lizard's readers fail in many ways on broken code. One that fails here too is broken itself.
        TokenPass("\n".join(_HARMLESS) + "\n", _HARMLESS, suffix)
        raise UnmeasurableError(f"the parser failed ({type(error).__name__})") from error


def _unit(function: Any, lines: list[str], language: str) -> Unit:
    last_line = len(lines)
    start = min(max(function.start_line, 1), last_line)
    end = min(max(function.end_line, start), last_line)
    decisions = max(function.cyclomatic_complexity - 1, 0)
    flow = Flow(decisions, function.cognitive_complexity, function.deepest_nesting)
    name = _name(function.name)
    if language in PREPROCESSED and name.isupper() and (wrapped := _WRAPPED.match(function.long_name)):
        name = wrapped[1]
    elif language == "kotlin" and name in ("get", "set"):
        name = _accessor_name(name, lines, start)
    return Unit(name, start, end, function.parameter_count, flow)


def _accessor_name(word: str, lines: list[str], start: int) -> str:
    """Kotlin's accessor follows its property. A function may be called `get` too."""
    for line in reversed(lines[max(start - _LONGEST_PROPERTY, 0) : start]):
        if declared := _DECLARATION.search(line):
            return f"{declared[1]}.{word}" if declared[1] else word
    return word


def _name(name: str) -> str:
    name = " ".join(name.split()).replace(" :: ", "::").replace("( ", "(").replace(" ,", ",")
    return ANONYMOUS if not name or name.endswith(ANONYMOUS) else name


class _Owners:
    """The innermost real function of each token, or None outside functions."""

    def __init__(self, found: TokenPass, functions: list[Any]) -> None:
        self.real = real = set(functions)
        last_run = {function: start for start, function in found.runs if function in real}
        self._starts: list[int] = []
        self._owners: list[Any] = []
        enclosing: list[Any] = []
        for start, function in found.runs:
            while enclosing and last_run[enclosing[-1]] < start:
                enclosing.pop()
            if function in real and not (enclosing and enclosing[-1] is function):
                enclosing.append(function)
            owner = enclosing[-1] if enclosing else None
            if not self._owners or owner is not self._owners[-1]:
                self._starts.append(start)
                self._owners.append(owner)
        self._end = len(found.tokens)

    def of(self, index: int) -> Any:
        return self._owners[bisect_right(self._starts, index) - 1] if self._owners else None

    def spans(self) -> Iterator[tuple[Any, tuple[int, int]]]:
        return zip(self._owners, pairwise([*self._starts, self._end]), strict=True)


def _calls(tokens: list[str], language: str, *, inside: bool) -> list[int]:
    """The positions of the names that are called."""
    needs_expression = not inside and language in _DECLARING
    calls = []
    for index in compress(count(), map(eq, tokens[1:], repeat("("))):
        before = tokens[index - 1] if index else ""
        fits = before in _BEFORE_CALL if needs_expression else before not in _DECLARERS
        if fits and (before == "." or is_name(tokens[index], language)):
            calls.append(index)
    return calls


def _macro_tokens(found: TokenPass, lines: list[str]) -> dict[int, list[str]]:
    """Those of each `#define`, which lizard drops."""
    if found.language not in PREPROCESSED:
        return {}
    tokens = {}
    continued = False
    for number, line in enumerate(lines, 1):
        if continued or "define" in line:
            define = _DEFINE.match(line)
            if continued or (define and number not in found.comment_lines):
                tokens[number] = list(filter(None, _MACRO_TOKEN.findall(line, define.end() if define else 0)))
                continued = line.endswith("\\")
    return tokens


def _place_decisions(found: TokenPass, owners: _Owners, last_line: int) -> dict[int, int]:
    """The decisions on each line. Those outside functions are also noted there."""
    by_line: defaultdict[int, int] = defaultdict(int)
    for function, index, line, amount in found.context.decisions:
        if getattr(function, "abandoned", False):
            continue  # lizard reports these again for the function around it
        if function is found.context.global_pseudo_function or (
            function not in owners.real and owners.of(index) is None
        ):
            # Outside a function, C++'s && is nearly always a reference.
            if found.language == "cpp" and (amount < 0 or (index >= 0 and found.tokens[index] == "&&")):
                continue
            is_directive = line > last_line or line not in found.line_tokens
            found.outside[0 if is_directive else line].decisions += amount
        by_line[line] += amount
    return by_line
