"""What either parser makes of a source text. Lines count from 1."""

from collections import defaultdict
from itertools import accumulate, pairwise

from msgspec import Struct, field


class Flow(Struct, gc=False):
    """How much some code branches and calls."""

    decisions: int = 0
    cognitive: int = 0
    nesting: int = 0
    calls: int = 0


class Unit(Struct):
    """A function, or anything else that is measured like one. What is nested in it is not its own."""

    name: str
    start_line: int
    end_line: int
    parameters: int = 0
    flow: Flow = field(default_factory=Flow)
    tokens: list[str] = field(default_factory=list)


class Reading(Struct):
    language: str  # a key of the vocabulary
    tokens: list[str]  # of the code, in order
    line_tokens: list[int]  # how many of them start on each line
    line_decisions: dict[int, int]
    units: list[Unit]
    outside: defaultdict[int, Flow]  # by line, of the code in no unit; line 0 has that of directives
    comment_lines: set[int]
    test_lines: set[int] = field(default_factory=set)
    macro_tokens: dict[int, list[str]] = field(default_factory=dict)  # by line, and not among `tokens`

    def tokens_by_line(self) -> list[list[str]]:
        """The first line's come first."""
        return [self.tokens[start:end] for start, end in pairwise(accumulate(self.line_tokens, initial=0))]


def total(flows: list[Flow]) -> Flow:
    return Flow(
        sum(flow.decisions for flow in flows),
        sum(flow.cognitive for flow in flows),
        max((flow.nesting for flow in flows), default=0),
        sum(flow.calls for flow in flows),
    )
