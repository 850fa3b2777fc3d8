"""The part of an edit that a reviewer could ask to have written otherwise. Lines count from 0."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from defectguard.risk.changes.added_lines import is_string, tokens_of
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.runs import runs

_FEWEST_BRANCHES = 3
_SIZEABLE_BRANCHES, _SIZEABLE_WRITTEN = 5, 30  # a smaller block reads as well in place
_LARGEST_SHARE = 0.7  # of the function's branches; moving more would only rename the problem
_LONGEST_SHARE = 0.55  # of its lines
_WRITTEN_SHARE = 0.5  # of the block's branches; moving mostly old code is not this change's job
_FEWEST_COPIES = 3
_ODD_SHARE = 0.15  # of the written branches: so many, or one, may be unlike the copies
_LINES_PER_COPY = 3.5  # of words, for each repeated branch; with more, the copies are not the point
_WIDEST_GAP = 3
_CONTINUATION = re.compile(r"[{})\]]|(?:else|elif|elsif|except|rescue|catch|finally|end|case|when|default)\b")


class Block(NamedTuple):
    first: int
    last: int
    branches: int
    written_branches: int
    is_sizeable: bool = False  # enough to be worth a function of its own


def block_to_extract(edit: FunctionEdit) -> Block | None:
    """Of the statements that could move out, the smallest with the most of the change's branches."""
    counts, written, movable = edit.new.metrics.counts, set(edit.written), []
    for block in _statements(edit):
        is_a_part = _FEWEST_BRANCHES <= block.branches <= _LARGEST_SHARE * counts.cyclomatic
        if not is_a_part or block.written_branches < _WRITTEN_SHARE * block.branches:
            continue
        lines = _code_lines(edit, block)
        if 1 < len(lines) <= _LONGEST_SHARE * counts.code_lines:
            is_new = len(written.intersection(lines)) >= _SIZEABLE_WRITTEN
            movable.append(block._replace(is_sizeable=is_new and block.branches >= _SIZEABLE_BRANCHES))
    return max(movable, key=lambda b: (b.is_sizeable, b.written_branches, b.first - b.last), default=None)


def copies(edit: FunctionEdit) -> Block | None:
    """Where nearly all the written branches repeat others but for values, so that a loop could do."""
    text, decisions = edit.new.text, edit.new.text.outline.line_decisions
    shapes = {
        line: tuple(map(_without_value, tokens_of(" ".join(text.lines[line : line + 2]))))
        for line in edit.written
        if decisions[line]
    }
    counts = Counter(shapes.values())
    repeated = [line for line, shape in shapes.items() if counts[shape] >= _FEWEST_COPIES]
    branches = sum(decisions[line] for line in repeated)
    worded = sum(any(map(str.isalnum, text.lines[line])) for line in edit.written)
    odd = edit.written_decisions - branches
    if odd > max(1, _ODD_SHARE * edit.written_decisions) or worded > _LINES_PER_COPY * branches:
        return None
    return Block(repeated[0], repeated[-1], branches, branches)


def densest_written_run(edit: FunctionEdit) -> Block:
    """From the first to the last branch of a stretch of written lines. The edit must have written one."""
    decisions = edit.new.text.outline.line_decisions
    densest = max(runs(edit.written, _WIDEST_GAP), key=lambda run: sum(decisions[line] for line in run))
    branching = [line for line in densest if decisions[line]]
    branches = sum(decisions[line] for line in branching)
    return Block(branching[0], branching[-1], branches, branches)


def _code_lines(edit: FunctionEdit, block: Block) -> list[int]:
    return [line for line in range(block.first, block.last + 1) if edit.new.text.outline.line_tokens[line]]


def _without_value(token: str) -> str:
    """A numbered name, such as `field3`, counts as a value too."""
    return "" if is_string(token) else re.sub(r"\d", "", token)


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
