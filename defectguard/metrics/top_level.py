"""Branching code outside functions, such as the body of a script, as units of its own."""

import re
from bisect import bisect_left

from defectguard.metrics.reading import Reading, Unit, total
from defectguard.metrics.records import TOP_LEVEL

# Fewer are an import guard or a choice of constants, which nobody would call a function.
FEWEST_DECISIONS = 5
_LONGEST_GAP = 10  # lines

_STRUCTURES = frozenset({"if", "for", "while", "switch", "match", "catch"})
_CONTINUES = re.compile(r"\s*(?:[)\]}{]|(?:end|else|elif|elsif|except|finally|catch|when|case)\b)")


def top_level_units(reading: Reading, lines: list[str]) -> list[Unit]:
    deciding = sorted(line for line, flow in reading.outside.items() if line and flow.decisions > 0)
    if sum(reading.outside[line].decisions for line in deciding) < FEWEST_DECISIONS:
        return []
    taken = {line for unit in reading.units for line in range(unit.start_line + 1, unit.end_line)}
    tokens = reading.tokens_by_line()
    units = []
    for start, end in _stretches(deciding, reading, lines):
        span = range(start, end + 1)
        flow = total([reading.outside[line] for line in span if line in reading.outside])
        if flow.decisions >= FEWEST_DECISIONS:
            own = [token for line in span if line not in taken for token in tokens[line - 1]]
            # The parsers see no structure in a C++ lambda out here, or in a macro that is not plain Rust.
            flow.cognitive = flow.cognitive or sum(token in _STRUCTURES for token in own)
            units.append(Unit(TOP_LEVEL, start, end, 0, flow, own))
    return units


def _stretches(deciding: list[int], reading: Reading, lines: list[str]) -> list[tuple[int, int]]:
    """The statements that decide something, joined where they are near and no function is between them."""
    ends = {unit.start_line: unit.end_line for unit in sorted(reading.units, key=lambda u: u.end_line)}
    starts = sorted(ends)
    stretches: list[tuple[int, int]] = []
    for line in deciding:
        start, end = stretches[-1] if stretches else (0, 0)
        if line <= end:
            continue
        is_near = line - end <= _LONGEST_GAP
        if stretches and is_near and bisect_left(starts, end + 1) == bisect_left(starts, line):
            stretches.pop()
        else:
            start = line
        stretches.append((start, _statement_end(line, ends, reading, lines)))
    return stretches


def _statement_end(first: int, unit_ends: dict[int, int], reading: Reading, lines: list[str]) -> int:
    """By indentation, which means the same in every language. It never cuts a function."""
    indent = _indent(lines[first - 1])
    end = unit_ends.get(first, first)
    for line in range(first + 1, len(lines) + 1):
        if line > end and reading.line_tokens[line - 1]:
            depth = _indent(lines[line - 1])
            if depth < indent or (depth == indent and not _CONTINUES.match(lines[line - 1])):
                break
            end = line
        end = max(end, unit_ends.get(line, 0))
    return end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
