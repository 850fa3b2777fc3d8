"""Numbers, lists and times, worded for people."""

import math
from collections import Counter
from collections.abc import Sequence

from defectguard.risk.runs import spans

_MOST_RUNS = 4
_MOST_NAMED = 3


def counted(number: float, singular: str, plural: str | None = None) -> str:
    return f"{number:,.0f} {singular if number == 1 else plural or singular + 's'}"


def tallied(kinds: Counter[str]) -> str:
    return ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common())


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def first_few(names: Sequence[str], other: str) -> str:
    """The rest are counted as so many of `other`."""
    named, more = ", ".join(names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    return f"{named} and {counted(more, other)}" if more > 0 else named


def line_ranges(ranges: Sequence[tuple[int, int]]) -> str:
    """Each from its first line to its last."""
    parts = [f"{first}-{last}" if first < last else str(first) for first, last in ranges]
    return f"{'line' if len(parts) == 1 and parts[0].isdigit() else 'lines'} {', '.join(parts)}"


def not_run(lines: Sequence[int]) -> str:
    """`lines` come in order."""
    runs = spans(lines)
    if len(runs) > _MOST_RUNS:
        return f"no test runs {len(lines):,} lines between {lines[0]} and {lines[-1]}"
    return f"no test runs {line_ranges(runs)}"


def times(number: float) -> str:
    return {1: "once", 2: "twice"}.get(int(number), f"{number:,.0f} times")


def latest_period(days: float) -> str:
    """The last year, or as much of it as `days` of history cover."""
    if days > 335:
        return "the last year"
    if days > 60:
        return f"the last {math.ceil(days / 30.4)} months"
    return f"the last {math.ceil(days)} days" if days > 1 else "the last day"


def ago(days: float) -> str:
    for unit, length, fewest in (("year", 365, 2), ("month", 30.4, 2), ("day", 1, 1)):
        if days >= length * fewest:
            return f"{counted(days // length, unit)} ago"
    return "just now"
