"""What is measured of a file and of its functions."""

from msgspec import Struct

ANONYMOUS = "(anonymous)"  # the name of a function that has none
TOP_LEVEL = "(top level)"  # the name of branching code outside functions


class Counts(Struct, frozen=True, array_like=True, gc=False):
    """The counts that a file and a function share."""

    lines: int
    code_lines: int
    comment_lines: int
    blank_lines: int
    cyclomatic: int
    cognitive: int
    nesting: int
    parameters: int
    calls: int
    distinct_operators: int
    distinct_operands: int
    total_operators: int
    total_operands: int


class FunctionMetrics(Struct, frozen=True, array_like=True, gc=False):
    name: str
    start_line: int
    end_line: int
    counts: Counts


class FileMetrics(Struct, frozen=True, array_like=True, gc=False):
    """All that a file's score needs, so that scoring never loads its functions."""

    language: str
    counts: Counts
    functions: int
    max_cyclomatic: int
    max_cognitive: int
    function_cyclomatic: int  # this and the next three are sums over the functions
    function_lines: int
    function_code_lines: int
    function_comment_lines: int


class Outline(Struct, frozen=True, array_like=True, gc=False):
    """Where things are in a file. The byte strings have one entry per line on disk, capped at 255."""

    functions: tuple[FunctionMetrics, ...]
    line_tokens: bytes
    line_decisions: bytes


class Measurement(Struct, frozen=True):
    file: FileMetrics
    outline: Outline


class Unmeasured(Struct, frozen=True):
    reason: str
