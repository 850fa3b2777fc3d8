"""The complex functions in a series of versions of one file, without parsing each version whole.

A function that an earlier reading met is known by its text. Of the gaps between those, only the ones
with enough branches to hide a complex function are parsed, inside whatever encloses them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from defectguard.metrics.languages import NOTEBOOK_SUFFIX, suffix_of
from defectguard.metrics.measure import measure
from defectguard.metrics.owners import line_owners
from defectguard.metrics.records import TOP_LEVEL, FunctionMetrics, Measurement, Outline
from defectguard.risk.changes.thresholds import RISKY, TANGLED

# More than any language counts as branches.
_BRANCH = re.compile(
    r"\b(?:(?:el(?:se?)?)?if|for(?:each)?|while|until|unless|case|when|catch|except|rescue|guard|loop|and|or)\b"
    r"|&&|\|\||\?| [-=]> "
)
_COMMENT_LINE = re.compile(r"\n[ \t]*+(?://|\* (?!.*\*/)|# (?! *+(?:if|el|endif))).*")
_MARKUP = (".php", ".phtml", ".twig", ".vue", ".svelte")  # where code begins with a tag
_PAIRS = (("{", "}"), ("(", ")"), ("[", "]"), ("#if", "#endif"), ("/*", "*/"))


class Complex(NamedTuple):
    """A complex function. Its lines are its own, without those of the functions inside it."""

    cyclomatic: int
    lines: int


class _Known(NamedTuple):
    lines: list[str]
    complex: list[Complex]  # it, and those inside it


def is_complex(function: FunctionMetrics) -> bool:
    counts = function.counts
    return counts.cyclomatic >= RISKY and counts.cognitive >= TANGLED and function.name != TOP_LEVEL


def complex_functions(outline: Outline) -> dict[int, Complex]:
    """By their positions in the outline."""
    found = {at: each for at, each in enumerate(outline.functions) if is_complex(each)}
    sizes = Counter(line_owners(outline) if found else ())
    return {at: Complex(each.counts.cyclomatic, sizes[at]) for at, each in found.items()}


class VersionReader:
    def __init__(self) -> None:
        self._functions: dict[tuple[str, ...], list[_Known]] = {}  # by their first two lines
        self._hides: dict[str, bool] = {}  # by the text of a gap, whether it may hide one

    def learn(self, lines: list[str], outline: Outline) -> None:
        complex_ones, gap_start = complex_functions(outline), 0
        spans = {at: outline.functions[at] for at in complex_ones}
        for start, end in [*_separable(lines, outline), (len(lines), len(lines))]:
            if not any(gap_start < each.end_line and each.start_line <= start for each in spans.values()):
                pieces = _pieces(lines, gap_start, start)
                self._hides |= {"\n".join(lines[slice(*piece)]): False for piece in pieces}
            inside = [complex_ones[at] for at, each in spans.items() if start < each.start_line <= end]
            if start < end:
                known = _Known(lines[start:end], inside)
                self._functions.setdefault(tuple(known.lines[:2]), []).append(known)
            gap_start = end

    def read(self, path: str, lines: list[str]) -> list[Complex] | None:
        """None if only the whole file can tell."""
        if suffix_of(path) == NOTEBOOK_SUFFIX:
            return None
        found: list[Complex] = []
        gaps, gap_start = [], 0
        for start, known in self._recognised(lines):
            found += known.complex
            gaps += _pieces(lines, gap_start, start)
            gap_start = start + len(known.lines)
        gaps += _pieces(lines, gap_start, len(lines))
        suspects = {gap for gap in gaps if self._may_hide_one("\n".join(lines[slice(*gap)]))}
        if not suspects:
            return found
        stand_alone = suffix_of(path) not in _MARKUP and all(
            _stands_alone(lines[slice(*gap)]) for gap in suspects
        )
        kept = (gap for gap in gaps if gap in suspects or (not stand_alone and _encloses(lines, *gap)))
        rest = [line for start, end in kept for line in lines[start:end]]
        code = ["" if line.lstrip().startswith("// ") else line for line in rest]  # which is quicker to parse
        measured = measure(path, "\n".join([*code, ""]).encode(), forced=True)
        if not isinstance(measured, Measurement):
            return None
        self.learn(rest, measured.outline)
        return [*found, *complex_functions(measured.outline).values()]

    def _recognised(self, lines: list[str]) -> Iterator[tuple[int, _Known]]:
        end = 0
        for start, namesakes in enumerate(map(self._functions.get, pairwise(lines))):
            if not namesakes or start < end:
                continue
            for known in namesakes:
                after = start + len(known.lines)
                if lines[start:after] == known.lines and not _goes_on(lines, start, after):
                    yield start, known
                    end = after
                    break

    def _may_hide_one(self, gap: str) -> bool:
        if gap not in self._hides:
            branches = _BRANCH.finditer(_COMMENT_LINE.sub("", gap))
            self._hides[gap] = any(islice(branches, RISKY - 2, None))  # complexity is one more than branches
        return self._hides[gap]


def _pieces(lines: list[str], start: int, end: int) -> list[tuple[int, int]]:
    """A gap, cut after each brace that closes something at the margin."""
    cuts = [at for at in range(start + 1, end) if lines[at - 1] in ("}", "};")]
    return list(pairwise([start, *cuts, end]))


def _stands_alone(gap: list[str]) -> bool:
    first = next(line for line in gap if line.strip())
    return not _indentation(first) and _is_balanced(gap)


def _separable(lines: list[str], outline: Outline) -> Iterator[tuple[int, int]]:
    """The outermost functions that can be cut out and leave the rest whole."""
    functions = [each for each in outline.functions if each.name != TOP_LEVEL]
    end = 0
    for function in functions:
        start, is_outermost = function.start_line - 1, function.start_line > end
        end = max(end, function.end_line)
        if is_outermost and end - start > 1 and _is_balanced(lines[start:end]):
            yield start, end


def _goes_on(lines: list[str], start: int, after: int) -> bool:
    """Where indentation ends a function, a longer one can begin with all of a known one's lines."""
    following = next((lines[at] for at in range(after, len(lines)) if lines[at].strip()), "")
    return _indentation(following) > _indentation(lines[start]) < _indentation(lines[after - 1])


def _encloses(lines: list[str], start: int, end: int) -> bool:
    """Whether a gap opens or closes something, such as a class, that other code stands in."""
    if start == 0 or end == len(lines):
        return True
    gap = [line for line in lines[start:end] if line.strip()]
    if not gap:
        return False
    return not _is_balanced(gap) or min(map(_indentation, gap)) < _indentation(lines[end])


def _is_balanced(lines: Sequence[str]) -> bool:
    text = _COMMENT_LINE.sub("", "\n".join(["", *lines]))
    return all(text.count(opening) == text.count(closing) for opening, closing in _PAIRS)


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
