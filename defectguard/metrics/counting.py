"""From either parser's reading of a file to its metric records."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from defectguard.metrics.reading import Flow, Reading, Unit, total
from defectguard.metrics.records import Counts, FileMetrics, FunctionMetrics, Measurement, Outline
from defectguard.metrics.top_level import top_level_units
from defectguard.metrics.vocabulary import Vocabulary

_LONGEST_NAME = 200
_MOST_ON_A_LINE = 255
_BLANK, _CODE, _COMMENT, _TEST = range(4)


def count_file(reading: Reading, lines: list[str], language: str) -> Measurement:
    uses = Counter(chain(reading.tokens, *reading.macro_tokens.values()))
    line_tokens = reading.line_tokens.copy()
    for line, tokens in reading.macro_tokens.items():
        line_tokens[line - 1] = len(tokens)
    tally = _Tally(_line_kinds(reading, lines, line_tokens), Vocabulary(uses, reading.language))
    units = sorted([*top_level_units(reading, lines), *reading.units], key=_outer_first)
    functions = tuple(map(tally.function, units))
    each = [function.counts for function in functions]
    flow = total([*reading.outside.values(), *(unit.flow for unit in reading.units)])
    file = FileMetrics(
        language=language,
        counts=tally.counts(1, len(lines), flow, sum(c.parameters for c in each), uses),
        functions=len(each),
        max_cyclomatic=max((c.cyclomatic for c in each), default=0),
        max_cognitive=max((c.cognitive for c in each), default=0),
        function_cyclomatic=sum(c.cyclomatic for c in each),
        function_lines=sum(c.lines for c in each),
        function_code_lines=sum(c.code_lines for c in each),
        function_comment_lines=sum(c.comment_lines for c in each),
    )
    if max(line_tokens) > _MOST_ON_A_LINE:
        line_tokens = [min(count, _MOST_ON_A_LINE) for count in line_tokens]
    line_decisions = per_line(reading.line_decisions, len(lines))
    return Measurement(file, Outline(functions, bytes(line_tokens), line_decisions))


def per_line(values: dict[int, int], lines: int) -> bytes:
    array = bytearray(lines)
    for line, value in values.items():
        if value > 0 and line <= lines:
            array[line - 1] = min(value, _MOST_ON_A_LINE)
    return bytes(array)


def _outer_first(unit: Unit) -> tuple[int, int]:
    return unit.start_line, -unit.end_line


class _Tally:
    def __init__(self, line_kinds: bytearray, vocabulary: Vocabulary) -> None:
        self._line_kinds, self._vocabulary = line_kinds, vocabulary

    def function(self, unit: Unit) -> FunctionMetrics:
        first, last = unit.start_line, unit.end_line
        counts = self.counts(first, last, unit.flow, unit.parameters, Counter(unit.tokens))
        return FunctionMetrics(unit.name[:_LONGEST_NAME], first, last, counts)

    def counts(self, first: int, last: int, flow: Flow, parameters: int, uses: Counter[str]) -> Counts:
        operators = self._vocabulary.operators.intersection(uses)
        operands = self._vocabulary.operands.intersection(uses)
        return Counts(
            last - first + 1,
            self._line_kinds.count(_CODE, first - 1, last),
            self._line_kinds.count(_COMMENT, first - 1, last),
            self._line_kinds.count(_BLANK, first - 1, last),
            1 + max(flow.decisions, 0),
            flow.cognitive,
            flow.nesting,
            parameters,
            flow.calls,
            len(operators),
            len(operands),
            sum(map(uses.__getitem__, operators)),
            sum(map(uses.__getitem__, operands)),
        )


def _line_kinds(reading: Reading, lines: list[str], line_tokens: list[int]) -> bytearray:
    """A line with text that gave no token, such as a directive or the middle of a string, is code."""
    kinds = bytearray(map(bool, map(str.lstrip, lines)))  # _CODE or _BLANK

    def without_tokens(numbers: Iterable[int]) -> list[int]:
        return [line - 1 for line in numbers if line <= len(lines) and not line_tokens[line - 1]]

    for index in without_tokens(reading.comment_lines):
        if kinds[index] == _CODE:
            kinds[index] = _COMMENT
    for index in without_tokens(reading.test_lines):
        kinds[index] = _TEST
    return kinds
