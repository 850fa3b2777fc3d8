"""From a patch to the functions that it wrote in, each beside the function that it used to be."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from defectguard.metrics.owners import NO_FUNCTION
from defectguard.metrics.records import FunctionMetrics
from defectguard.repo.changes.patches import Patch
from defectguard.risk.changes.carried import carried_branches
from defectguard.risk.changes.predecessors import predecessors
from defectguard.risk.changes.sides import Place, Side
from defectguard.risk.changes.source_text import SourceText
from defectguard.risk.changes.thresholds import RISKY


@dataclass(frozen=True)
class Function:
    path: str
    blob: str
    text: SourceText
    index: int

    @property
    def metrics(self) -> FunctionMetrics:
        return self.text.functions[self.index]


@dataclass(frozen=True)
class FunctionEdit:
    new: Function
    old: Function | None
    written: list[int]  # its lines of code that the change wrote, from 0
    carried: int  # the branches that it took over from other functions
    restored: int = 0  # the written branches that an earlier version of its file had

    @property
    def written_decisions(self) -> int:
        return sum(self.new.text.outline.line_decisions[line] for line in self.written)

    @property
    def growth(self) -> int:
        return self.new.metrics.counts.cyclomatic - (self.old.metrics.counts.cyclomatic if self.old else 1)

    @property
    def gained(self) -> int:
        """The part of its growth that is new logic."""
        return min(self.growth - self.carried, self.written_decisions - self.restored)


def edited_functions(
    patch: Patch,
    old: Mapping[int, SourceText],
    new: Mapping[int, SourceText],
    written: Mapping[str, set[int]],
) -> Iterator[FunctionEdit]:
    """`old` and `new` hold the versions by the position of their edit. Edits that they lack are left out."""
    edited = {
        Place(position, function): lines
        for position, text in new.items()
        for function, lines in _by_function(text, written.get(patch.edits[position].path, set())).items()
    }
    old_side, new_side = Side(old), Side(new)
    before = predecessors(patch, old_side, new_side)
    carried = carried_branches(old_side, new_side, before, edited)
    for now, lines in edited.items():
        edit, was = patch.edits[now.edit], None
        if earlier := before.get(now):
            origin = patch.edits[earlier.edit]
            was = Function(origin.old_path, origin.old_blob, old[earlier.edit], earlier.function)
        yield FunctionEdit(
            Function(edit.path, edit.blob, new[now.edit], now.function), was, lines, carried[now]
        )


def _by_function(text: SourceText, written: set[int]) -> dict[int, list[int]]:
    lines: dict[int, list[int]] = defaultdict(list)
    for line in sorted(written):
        if text.owner(line) != NO_FUNCTION and text.outline.line_tokens[line]:
            lines[text.owner(line)].append(line)
    # A line has one owner, but may hold many whole functions, as in a notebook that is saved on one line.
    for index, function in enumerate(text.functions):
        line = function.start_line - 1
        if (
            function.end_line == function.start_line
            and line in written
            and function.counts.cyclomatic >= RISKY
        ):
            lines[index] = [line]
    return lines
