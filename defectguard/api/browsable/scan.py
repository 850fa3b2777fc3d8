"""A scan with all that a reader may look up next: fix commits, stories, the reading order and source."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from defectguard.api.browsable.permalinks import Permalinks, disk_permalinks
from defectguard.api.inputs.budget import DEFAULT_BUDGET
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.results import FileRisk, FixCommit, ScanResult, Story
from defectguard.api.settings import Settings
from defectguard.api.trees.file_risks import file_risks
from defectguard.api.trees.fix_commits import fix_commits
from defectguard.api.trees.scan_results import scan_listing
from defectguard.api.trees.scored_tree import ScoredTree, score_tree
from defectguard.api.trees.story import stories
from defectguard.risk.regions.scores import RegionScores
from defectguard.text import decode

_MOST_STORIES = 15  # each takes parsing some old versions of a file


class BrowsableFile(Struct, frozen=True):
    length: int  # the lines that a budget counts
    fixes: list[FixCommit]  # newest first
    function_fixes: list[list[FixCommit]]  # likewise, for each of its functions
    stories: list[Story | None]  # for each of its functions


class ReadingOrder(Struct, frozen=True):
    """Every region, most expected fixes per line first. A budget buys the first that fit, of any files."""

    file: list[int]  # a position in the files
    function: list[int]  # a position in that file's functions, or -1
    start_line: list[int]
    lines: list[int]
    fix_share: list[float]
    boilerplate: list[bool]


class BrowsableScan(Struct, frozen=True):
    scan: ScanResult
    files: list[BrowsableFile]  # for each of the scan's
    order: ReadingOrder
    sources: list[str | None] | None  # of the scan's files, if asked for; None for a file that has gone since
    links: Permalinks | None
    rests_on_size: bool

    @property
    def notices(self) -> list[str]:
        return self.scan.notices


def browsable_scan(
    paths: PathLike | Sequence[PathLike] = ".",
    *,
    settings: Settings | None = None,
    top: int | None = None,
    with_source: bool = False,
    progress: Progress | None = None,
) -> BrowsableScan:
    scored = score_tree(open_project(paths, settings), progress)
    ranked = scored.ranked(scored.asked)[:top]
    listed = sorted(ranked)  # as `review` has them, so that ties fall alike
    regions = scored.regions(listed)
    risks = file_risks(scored, listed, regions)
    numbers = _function_numbers(regions, risks)
    risk_of = dict(zip(listed, risks, strict=True))
    files = dict(zip(listed, _files(scored, regions, risks, numbers), strict=True))
    scan, blobs = scan_listing(scored, [risk_of[file] for file in ranked]), scored.facts.measured.blobs
    return BrowsableScan(
        scan=scan,
        files=[files[file] for file in ranked],
        order=_reading_order(regions, ranked, numbers),
        sources=_sources(scored, [file.path for file in scan.files]) if with_source else None,
        links=disk_permalinks(scored.project, {file.path: blobs[file.path] for file in risks}),
        rests_on_size=scored.rests_on_size,
    )


def _function_numbers(regions: RegionScores, risks: Sequence[FileRisk]) -> list[list[int]]:
    """Results list a file's functions by risk. These are their numbers in the layout."""
    layout = regions.layout
    namesakes: dict[tuple[int, str, int, int], list[int]] = {}
    for number, (file, each) in enumerate(zip(layout.function_file.tolist(), layout.functions, strict=True)):
        namesakes.setdefault((file, each.name, each.start_line, each.end_line), []).append(number)
    return [
        [namesakes[file, each.name, each.start_line, each.end_line].pop(0) for each in risk.functions]
        for file, risk in enumerate(risks)
    ]


def _files(
    scored: ScoredTree, regions: RegionScores, risks: Sequence[FileRisk], numbers: Sequence[Sequence[int]]
) -> list[BrowsableFile]:
    layout = regions.layout
    function_fixes = fix_commits(scored, regions.function_tally, range(len(layout.functions)))
    file_fixes = fix_commits(scored, scored.scores.evidence.tally, layout.files.tolist())
    told = _stories(scored, regions, risks)
    return [
        BrowsableFile(length, fixes, [function_fixes[number] for number in own], list(map(told.get, own)))
        for length, fixes, own in zip(layout.lengths, file_fixes, numbers, strict=True)
    ]


def _stories(scored: ScoredTree, regions: RegionScores, risks: Sequence[FileRisk]) -> dict[int, Story]:
    """Of the functions that lead the review list, by their numbers in the layout."""
    if not scored.facts.history:
        return {}
    layout, order = regions.layout, regions.order()
    bought = order[np.cumsum(layout.region_lines[order]) <= DEFAULT_BUDGET]
    bought = bought[layout.region_function[bought] >= 0]
    expected = np.bincount(layout.region_function[bought], regions.expected[bought])
    leading = [
        each for each in np.argsort(-expected, kind="stable")[:_MOST_STORIES].tolist() if expected[each]
    ]
    return dict(zip(leading, stories(scored, regions, risks, leading), strict=True)) if leading else {}


def _reading_order(
    regions: RegionScores, ranked: Sequence[int], numbers: Sequence[Sequence[int]]
) -> ReadingOrder:
    layout, order = regions.layout, regions.order()
    rank = {file: position for position, file in enumerate(ranked)}
    position = {-1: -1} | {number: at for own in numbers for at, number in enumerate(own)}
    file = layout.region_file[order]
    return ReadingOrder(
        file=[rank[each] for each in layout.files[file].tolist()],
        function=[position[number] for number in layout.region_function[order].tolist()],
        start_line=(layout.starts[order] - layout.first_lines[file] + 1).tolist(),
        lines=layout.region_lines[order].tolist(),
        fix_share=regions.fix_shares[order].tolist(),
        boilerplate=regions.boilerplate[order].tolist(),
    )


def _sources(scored: ScoredTree, paths: Sequence[str]) -> list[str | None]:
    contents = scored.project.disk_tree().read(paths)
    return [None if content is None else decode(content) for content in contents]
