"""Cutting files into regions to review: functions, parts of long ones, and the code between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from defectguard.metrics.owners import NO_FUNCTION, line_owners
from defectguard.metrics.records import FunctionMetrics, Outline
from defectguard.risk.events import Events, Integers

LONGEST_REGION = 10
SHORTEST_READ = 5  # nobody reviews fewer lines without reading around them
_LONGEST_GAP = 5  # a longer stretch without code, such as a docstring, is no part of any region


@dataclass(frozen=True)
class Layout:
    """Lines are numbered from 0 across all of `files`. Ranges exclude their end."""

    files: Integers  # positions in the measured tree
    lengths: list[int]
    first_lines: Integers
    tokens: NDArray[np.uint8]  # per line
    decisions: NDArray[np.uint8]
    scope_of_line: Integers  # its function, or a negative number of its file's own
    functions: list[FunctionMetrics]
    function_file: Integers  # positions in `files`
    function_starts: Integers
    function_ends: Integers
    starts: Integers  # the regions, in line order
    ends: Integers
    changes: Events | None = None  # by region
    function_changes: Events | None = None

    def with_changes(self, changes: Events, function_changes: Events) -> "Layout":
        return replace(self, changes=changes, function_changes=function_changes)

    @property
    def region_lines(self) -> Integers:
        return self.ends - self.starts

    @property
    def region_scope(self) -> Integers:
        return self.scope_of_line[self.starts]

    @property
    def region_function(self) -> Integers:
        """-1 between functions."""
        return np.maximum(self.region_scope, -1)

    @property
    def region_file(self) -> Integers:
        """Positions in `files`."""
        return np.searchsorted(self.first_lines, self.starts, side="right") - 1

    @property
    def region_cost(self) -> Integers:
        cost: Integers = np.maximum(self.region_lines, SHORTEST_READ)
        return cost

    def region_of_line(self) -> Integers:
        """-1 for lines in no region."""
        lines = np.arange(len(self.tokens))
        region = np.searchsorted(self.starts, lines, side="right") - 1
        return np.where(lines < np.append(self.ends, 0)[region], region, -1)

    def region_sums(self, per_line: NDArray[np.generic]) -> NDArray[np.float64]:
        running = np.concatenate([[0], np.cumsum(per_line, dtype=float)])
        sums: NDArray[np.float64] = running[self.ends] - running[self.starts]
        return sums


def lay_out(files: Sequence[int], outlines: Sequence[Outline]) -> Layout:
    lengths = [len(outline.line_tokens) for outline in outlines]
    first_lines = np.cumsum([0, *lengths])[:-1]
    tokens = np.frombuffer(b"".join(outline.line_tokens for outline in outlines), np.uint8)
    functions = [function for outline in outlines for function in outline.functions]
    function_file = np.repeat(np.arange(len(files)), [len(outline.functions) for outline in outlines])
    offsets = first_lines[function_file]
    starts = offsets + np.array([function.start_line - 1 for function in functions], np.int64)
    ends = offsets + np.array([function.end_line for function in functions], np.int64)

    owners = np.fromiter(chain.from_iterable(map(line_owners, outlines)), np.int64, len(tokens))
    file_of_line = np.repeat(np.arange(len(files)), lengths)
    first_functions = np.searchsorted(function_file, np.arange(len(files)))
    scopes = np.where(owners == NO_FUNCTION, -1 - file_of_line, owners + first_functions[file_of_line])
    region_starts, region_ends = _cut(tokens, scopes)
    return Layout(
        files=np.array(files, np.int64),
        lengths=lengths,
        first_lines=first_lines,
        tokens=tokens,
        decisions=np.frombuffer(b"".join(outline.line_decisions for outline in outlines), np.uint8),
        scope_of_line=scopes,
        functions=functions,
        function_file=function_file,
        function_starts=starts,
        function_ends=ends,
        starts=region_starts,
        ends=region_ends,
    )


def _cut(tokens: NDArray[np.uint8], scopes: Integers) -> tuple[Integers, Integers]:
    """Stretches of code in one scope, each cut into equal pieces."""
    code = np.flatnonzero(tokens)
    if not len(code):
        return code, code
    scope_changes = np.cumsum(np.diff(scopes, prepend=scopes[0]) != 0)
    breaks = (np.diff(scope_changes[code]) != 0) | (np.diff(code) > _LONGEST_GAP + 1)
    starts, ends = code[np.append(True, breaks)], code[np.append(breaks, True)] + 1
    pieces = -((starts - ends) // LONGEST_REGION)
    stretch = np.repeat(np.arange(len(starts)), pieces)
    step = np.arange(len(stretch)) - (np.cumsum(pieces) - pieces)[stretch]
    start, length, count = starts[stretch], (ends - starts)[stretch], pieces[stretch]
    return start + length * step // count, start + length * (step + 1) // count
