"""From the nodes that play each role to a reading."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, repeat
from operator import attrgetter

from tree_sitter import Node

from defectguard.metrics.by_tree_sitter import rust
from defectguard.metrics.by_tree_sitter.grammars import Grammar
from defectguard.metrics.by_tree_sitter.parsing import Roles, drop
from defectguard.metrics.by_tree_sitter.recovery import check_finished, parse_around_errors
from defectguard.metrics.by_tree_sitter.tokens import Span, literal_spans, span_of, tokenise
from defectguard.metrics.by_tree_sitter.units import Lines, Sweep
from defectguard.metrics.reading import Reading, Unit

_start_of = attrgetter("start_byte")
_SPACE = re.compile(rb"\s*+")
_LINKS = frozenset({".", "::", "->", "new"})
_SELF = frozenset({"self", "Self", "this", "$this", "cls"})


def read_with_tree_sitter(source: str, grammar: Grammar) -> Reading:
    content = grammar.prepare(source).replace("\f", " ").encode(errors="replace")
    roles, has_errors = parse_around_errors(content, grammar)
    rust.parse_macros(roles, content, grammar)
    tests = rust.inline_tests(roles["test"], content)
    drop(roles, tests)
    comments: list[Span] = list(map(span_of, roles["comment"]))
    decisions = sorted([*set(map(_start_of, roles["decision"])), *_starts(roles, "branch", "if")])
    sweep = Sweep(content, grammar.separator, comments, decisions)
    sweep.run(roles, _structures(roles, content))
    comments += map(span_of, roles["docstring"])
    literals = literal_spans(roles["string"], roles["hole"])
    cuts = [*sweep.cuts, len(content)]
    tokens, line_tokens, before_cuts = tokenise(
        content, grammar.name_pattern, literals, comments + tests, cuts
    )
    for unit, (start, end) in zip(sweep.owners, pairwise(before_cuts), strict=True):
        if unit:
            unit.tokens += tokens[start:end]
    for unit in sweep.units:
        unit.flow.cognitive += _calls_itself(unit)
    breaks = sorted([*_starts(roles, "else", "jump"), *_runs(roles["and"]), *_runs(roles["or"])])
    _share_out(sweep, cuts, decisions, breaks, sorted(_starts(roles, "call")))
    reading = Reading(
        grammar.language,
        tokens,
        line_tokens,
        Counter(map(bisect_right, repeat(sweep.lines.starts), decisions)),
        sweep.units,
        sweep.outside,
        _lines_of(comments, sweep.lines),
        _lines_of(tests, sweep.lines),
    )
    if has_errors:
        check_finished(reading)
    return reading


def _starts(roles: Roles, *wanted: str) -> list[int]:
    return [node.start_byte for role in wanted for node in roles[role]]


def _structures(roles: Roles, content: bytes) -> list[Span]:
    """An `else if` goes on with the structure of its first `if`."""
    continuing = {match.end() for node in roles["else"] if (match := _SPACE.match(content, node.end_byte))}
    opening = [node for node in roles["if"] if node.start_byte not in continuing]
    return list(map(span_of, [*opening, *roles["branch"], *roles["structure"]]))


def _runs(expressions: list[Node]) -> list[int]:
    """Where each run of one logical operator is. Its expressions share their start or their end."""
    starts, ends, runs = set(), set(), []
    for start, end in sorted(map(span_of, expressions), key=lambda span: (span[0], -span[1])):
        if start not in starts and end not in ends:
            runs.append(start)
        starts.add(start)
        ends.add(end)
    return runs


def _share_out(
    sweep: Sweep, cuts: list[int], decisions: list[int], breaks: list[int], calls: list[int]
) -> None:
    """Give each of these places, which are sorted bytes, to the unit or line that it is in."""
    for count, places in (("decisions", decisions), ("cognitive", breaks), ("calls", calls)):
        before_cuts = map(bisect_left, repeat(places), cuts)
        for unit, (first, last) in zip(sweep.owners, pairwise(before_cuts), strict=True):
            if first == last:
                continue
            if unit:
                setattr(unit.flow, count, getattr(unit.flow, count) + last - first)
                continue
            for place in places[first:last]:
                flow = sweep.outside[sweep.lines.at(place)]
                setattr(flow, count, getattr(flow, count) + 1)


def _calls_itself(unit: Unit) -> bool:
    name = unit.name.rpartition(".")[2].rpartition("::")[2]
    if name not in unit.tokens:
        return False
    is_method = "self" in unit.tokens[:4]  # which a bare name would not reach
    tokens = ["", "", *unit.tokens]
    return any(
        token == name and after == "(" and (holder in _SELF if link in _LINKS else not is_method)
        for holder, link, token, after in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False)
    )


def _lines_of(spans: Iterable[Span], lines: Lines) -> set[int]:
    found: set[int] = set()
    for start, end in spans:
        found.update(range(lines.at(start), lines.at(end - 1) + 1))
    return found
