"""From a scored tree to the result of a scan."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from defectguard.api.results import FileRisk, ScanResult, Totals
from defectguard.api.trees.covered_results import covered_scan
from defectguard.api.trees.file_risks import file_risks
from defectguard.api.trees.scored_tree import ScoredTree, skipped_among_asked

FILES_AT_ONCE = 2_500


def scan_result(
    scored: ScoredTree, *, top: int | None = None, functions: bool = True, streamed: bool = False
) -> ScanResult:
    """If `streamed`, a long list of files is an iterator, which makes them as they are read."""
    listed = scored.ranked(scored.asked)[:top]
    files = _in_parts(scored, listed, functions)
    if streamed and len(listed) > FILES_AT_ONCE and not scored.project.settings.coverage:
        return replace(scan_listing(scored, []), files=cast(list[FileRisk], files))
    return scan_listing(scored, list(files))


def scan_listing(scored: ScoredTree, files: list[FileRisk]) -> ScanResult:
    facts, scores, asked = scored.facts, scored.scores, scored.asked
    levels = Counter(map(scores.bounds.level, scores.risk[asked].tolist()))
    lines = sum(facts.measured.files[file].counts.lines for file in asked)
    result = ScanResult(
        method=scored.project.settings.method,
        sources=scores.evidence.static.sources,
        history=scored.history_used,
        totals=Totals(len(asked), lines, levels["high"], levels["medium"], levels["low"]),
        files=files,
        skipped=skipped_among_asked(scored.project, facts),
        notices=scored.notices,
        level_bounds=scores.bounds,
    )
    return covered_scan(result, scored.project)


def _in_parts(scored: ScoredTree, files: Sequence[int], functions: bool) -> Iterator[FileRisk]:
    """Laying files out takes several numbers for each of their lines."""
    for start in range(0, len(files), FILES_AT_ONCE):
        some = files[start : start + FILES_AT_ONCE]
        yield from file_risks(scored, some, scored.regions(some) if functions else None)
