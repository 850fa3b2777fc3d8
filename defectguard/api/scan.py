"""Which files are risky, and why?"""

from collections import Counter
from collections.abc import Sequence

from defectguard.api.covered_results import covered_scan
from defectguard.api.file_risks import file_risks
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.results import FileRisk, ScanResult, Totals
from defectguard.api.scored_tree import ScoredTree, score_tree, skipped_among_asked
from defectguard.api.settings import Settings
from defectguard.errors import DefectGuardError


def scan(
    paths: PathLike | Sequence[PathLike] = ".",
    *,
    settings: Settings | None = None,
    top: int | None = None,
    functions: bool = True,
    progress: Progress | None = None,
) -> ScanResult:
    """Ranks the files under `paths`, each scored against its whole repository.

    `settings` default to the project's own. `functions=False` saves the time of tracing lines.
    """
    if top is not None and top < 1:
        raise DefectGuardError(f"top must be 1 or more, not {top}")
    return scan_result(score_tree(open_project(paths, settings), progress), top=top, functions=functions)


def scan_result(scored: ScoredTree, *, top: int | None = None, functions: bool = True) -> ScanResult:
    listed = scored.ranked(scored.asked)[:top]
    return scan_listing(scored, file_risks(scored, listed, scored.regions(listed) if functions else None))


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
