"""Cutting a change's added lines into regions, and the order to read them in. Lines count from 0."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from defectguard.metrics.owners import NO_FUNCTION
from defectguard.risk.changes.added_lines import BRANCHING, ChangedFile, Line
from defectguard.risk.runs import runs

SHORTEST_READ = 3  # added lines: nobody reviews fewer without reading around them
LONGEST_REGION = 6
WIDEST_GAP = 40  # between two added lines of a region: about a screen
UNCOVERED_FACTOR = 3  # a choice, not a fit: the repositories trained on keep no coverage of their past

MOVED = "moved or reformatted"
NO_LOGIC = "no new logic"


class ChangeRegion(NamedTuple):
    """Some added lines of one function, with no other added line among them."""

    file: ChangedFile
    function: int
    added: list[int]
    logic: list[Line]
    share: float  # of the fixes that the change is expected to need
    last_because: str | None = None  # for those without logic

    @property
    def density(self) -> float:
        return self.share / max(len(self.added), SHORTEST_READ)


def reading_order(files: Sequence[ChangedFile], rates: Sequence[float]) -> list[ChangeRegion]:
    """`rates` has one entry for each line of logic of each file. Every added line is in one region."""
    lines = [line for file in files for line in file.logic]
    raised = [
        rate * UNCOVERED_FACTOR if line.number in line.file.uncovered else rate
        for line, rate in zip(lines, rates, strict=True)
    ]
    total = sum(raised)
    shares = iter(rate / total for rate in raised)
    ranked: list[ChangeRegion] = []
    rest: list[ChangeRegion] = []
    for file in files:
        own = {line.number: (line, next(shares)) for line in file.logic}
        regions = [region for stretch in _stretches(file) for region in _cut(file, stretch, own)]
        ranked += regions
        rest += _without_logic(file, {number for region in regions for number in region.added})
    ranked.sort(key=lambda region: -region.density)
    rest.sort(key=_lateness)
    return ranked + rest


def leading_functions(order: Sequence[ChangeRegion], count: int) -> list[list[ChangeRegion]]:
    """Each one's regions, in reading order.

    Files get places in proportion to their share of the fixes, and fill them with their likeliest functions.
    So a new file of many small functions is not passed over.
    """
    by_file: dict[ChangedFile, dict[int, list[ChangeRegion]]] = {}
    ranked = [region for region in order if region.logic]
    for region in [each for each in ranked if not _only_declares(each)] or ranked:
        by_file.setdefault(region.file, {}).setdefault(region.function, []).append(region)
    claims = []
    for by_function in by_file.values():
        functions = sorted(by_function.values(), key=_share, reverse=True)
        of_file = sum(map(_share, functions))
        claims += [(of_file / place, regions) for place, regions in enumerate(functions, 1)]
    claims.sort(key=lambda claim: -claim[0])
    return [regions for _, regions in claims[:count]]


def _only_declares(region: ChangeRegion) -> bool:
    """Outside functions, with no branch and nothing that tests could run but do not."""
    return region.function == NO_FUNCTION and all(
        BRANCHING.isdisjoint(line.tokens) and line.number not in line.file.uncovered for line in region.logic
    )


def _share(regions: Sequence[ChangeRegion]) -> float:
    return sum(region.share for region in regions)


def _stretches(file: ChangedFile) -> Iterator[list[int]]:
    """Runs of written lines that are near each other, in one function."""
    if not file.logic:
        return
    for (_, is_moved), numbers in groupby(file.added, lambda n: (file.function_at(n), file.is_moved(n))):
        if not is_moved:
            yield from runs(list(numbers), WIDEST_GAP)


def _cut(
    file: ChangedFile, stretch: list[int], logic: dict[int, tuple[Line, float]]
) -> Iterator[ChangeRegion]:
    """The cut that puts the most fixes in the fewest lines: it has the highest sum of share times density."""
    shares = [logic[number][1] if number in logic else 0.0 for number in stretch]
    best = [(0.0, 0)]  # for each length: the highest sum, and where its last piece starts
    for end in range(1, len(stretch) + 1):
        share, choices = 0.0, []
        for start in reversed(range(max(end - LONGEST_REGION, 0), end)):
            share += shares[start]
            choices.append((best[start][0] + share * share / max(end - start, SHORTEST_READ), start))
        best.append(max(choices))
    pieces, end = [], len(stretch)
    while end:
        pieces.append(slice(best[end][1], end))
        end = best[end][1]
    for piece in reversed(pieces):
        if lines := [logic[number][0] for number in stretch[piece] if number in logic]:
            added = [number for number in stretch[piece] if lines[0].number <= number <= lines[-1].number]
            yield ChangeRegion(file, file.function_at(added[0]), added, lines, sum(shares[piece]))


def _without_logic(file: ChangedFile, ranked: set[int]) -> Iterator[ChangeRegion]:
    def kind(number: int) -> tuple[int, str | None]:
        if number in ranked:
            return 0, None
        if file.left_out_as:
            return NO_FUNCTION, file.left_out_as
        return file.function_at(number), MOVED if file.is_moved(number) else NO_LOGIC

    for (function, because), numbers in groupby(file.added, kind):
        if because:
            for run in runs(list(numbers), SHORTEST_READ):
                yield ChangeRegion(file, function, run, [], 0.0, because)


def _lateness(region: ChangeRegion) -> int:
    """What a person wrote comes before what was only moved, and that before what a tool wrote."""
    if region.last_because in ("generated", "minified", "vendored"):
        return 3
    return {NO_LOGIC: 0, MOVED: 2}.get(region.last_because or "", 1)
