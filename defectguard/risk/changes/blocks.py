"""Finding the part of a function that is best moved out of it. Lines count from 0."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from defectguard.risk.changes.added_lines import BRANCHING
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.runs import runs

_FEWEST_BRANCHES = 3
_LARGEST_SHARE = 0.7  # of the function's branches; moving more would only rename the problem
_CHANGE_SHARE = 1 / 3  # of the change's branches, which the block must hold
_WRITTEN_SHARE = 0.5  # of the block's branches; moving mostly old code is not this change's job
_GOOD_PART = 0.2
_WIDEST_GAP = 3
_CONTINUATION = re.compile(r"[{})\]]|(?:else|elif|elsif|except|rescue|catch|finally|end|case|when|default)\b")
_OPENERS = BRANCHING | {"elseif", "for", "foreach", "until", "case", "when", "catch", "except", "rescue"}


class Block(NamedTuple):
    first: int
    last: int
    branches: int
    written_branches: int


def block_to_extract(edit: FunctionEdit) -> Block | None:
    """The smallest of the statements that hold the most of the change's branches."""
    most = _LARGEST_SHARE * edit.new.metrics.counts.cyclomatic
    worthwhile = (
        block
        for block in _statements(edit)
        if _FEWEST_BRANCHES <= block.branches <= most
        and block.first < block.last
        and (
            not edit.old
            or block.written_branches
            >= max(_CHANGE_SHARE * edit.written_decisions, _WRITTEN_SHARE * block.branches)
        )
    )
    return max(worthwhile, key=lambda block: (block.written_branches, block.first - block.last), default=None)


def densest_written_run(edit: FunctionEdit) -> Block:
    """From the first to the last branch of a stretch of written lines. The edit must have written one."""
    decisions = edit.new.text.outline.line_decisions
    densest = max(runs(edit.written, _WIDEST_GAP), key=lambda run: sum(decisions[line] for line in run))
    branching = [line for line in densest if decisions[line]]
    branches = sum(decisions[line] for line in branching)
    return Block(branching[0], branching[-1], branches, branches)


def writes_a_block(edit: FunctionEdit) -> bool:
    """A stretch of new lines that could be a function of its own, or is a good part of this one."""
    run, text = densest_written_run(edit), edit.new.text
    is_good_part = edit.gained > max(_GOOD_PART * edit.new.metrics.counts.cyclomatic, _FEWEST_BRANCHES)
    if run.branches >= _FEWEST_BRANCHES and is_good_part:
        return True
    starts = (
        next((token for token in text.tokens_in([line]) if token not in ("}", "else")), None)
        for line in edit.written
        if run.first <= line <= run.last
    )
    statements = sum(token in _OPENERS for token in starts)
    return statements >= _FEWEST_BRANCHES or run.branches >= 2 * _FEWEST_BRANCHES


def _statements(edit: FunctionEdit) -> Iterator[Block]:
    """Those that branch, with what is indented under them. Indentation serves in every language."""
    text, written = edit.new.text, set(edit.written)
    opened: list[tuple[int, Block]] = []  # the indentation, and the counts before the statement
    branches = written_branches = last = 0

    def close() -> Block:
        start = opened.pop()[1]
        return Block(start.first, last, branches - start.branches, written_branches - start.written_branches)

    for line in text.own_lines(edit.new.index):
        if not text.outline.line_tokens[line]:
            continue
        source = text.lines[line].expandtabs()
        indentation = len(source) - len(source.lstrip())
        continues = bool(_CONTINUATION.match(source, indentation))
        while opened and opened[-1][0] >= indentation + continues:
            yield close()
        decisions = text.outline.line_decisions[line]
        if decisions and not continues:
            opened.append((indentation, Block(line, line, branches, written_branches)))
        branches += decisions
        if line in written:
            written_branches += decisions
        last = line
    while opened:
        yield close()
