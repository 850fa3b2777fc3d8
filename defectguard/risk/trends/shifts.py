"""The functions of one file whose complexity changed much between two versions."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from defectguard.metrics.records import ANONYMOUS, TOP_LEVEL, FunctionMetrics, Outline
from defectguard.risk.trends.complex_code import is_complex

_LEAST_SHIFT = 5
# A function of another name is the old one if it has this much of its complexity, and of its distinct lines.
_HEIR_SHARE, _KEPT_SHARE = 0.75, 0.5

Parsed = tuple[list[str], Outline]


class Shift(NamedTuple):
    function: str
    line: int
    before: int  # its cyclomatic complexity
    now: int


def shifts(old: Parsed, new: Parsed) -> list[Shift]:
    """Content counts before names: a function that was renamed behind a wrapper got no simpler."""
    old_named, new_named = _by_name(old[1]), _by_name(new[1])
    pairs = {old_named[name]: new_named[name] for name in old_named.keys() & new_named.keys()}
    arrived = [each for each in new[1].functions if each.name not in old_named and each.name != TOP_LEVEL]
    for was in filter(is_complex, old[1].functions):
        content = _content(old[0], was)
        heirs = [each for each in arrived if each.counts.cyclomatic >= _HEIR_SHARE * was.counts.cyclomatic]
        candidates = [pairs[was], *heirs] if was in pairs else heirs
        kept = {each: len(content & _content(new[0], each)) for each in candidates}
        best = max(kept, key=kept.__getitem__, default=None)
        if best and kept[best] >= _KEPT_SHARE * len(content):
            pairs[was] = best
    return sorted(set(_large(pairs)))


def _large(pairs: dict[FunctionMetrics, FunctionMetrics]) -> Iterator[Shift]:
    for was, now in pairs.items():
        before, after = was.counts.cyclomatic, now.counts.cyclomatic
        if abs(after - before) >= _LEAST_SHIFT and is_complex(now if after > before else was):
            yield Shift(now.name, now.start_line, before, after)


def _by_name(outline: Outline) -> dict[str, FunctionMetrics]:
    """Those that have a name to themselves."""
    uses = Counter([ANONYMOUS, TOP_LEVEL, *(each.name for each in outline.functions)])
    return {each.name: each for each in outline.functions if uses[each.name] == 1}


def _content(lines: list[str], function: FunctionMetrics) -> set[str]:
    return {line.strip() for line in lines[function.start_line - 1 : function.end_line]}
