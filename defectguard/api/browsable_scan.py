"""A scan with all that a reader may look up next: fix commits, review lists and source text."""

from collections.abc import Sequence

from msgspec import Struct

from defectguard.api.fix_commits import fix_commits
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.results import FixCommit, ReviewResult, ScanResult
from defectguard.api.review import Budget, review_result
from defectguard.api.scan import scan_result
from defectguard.api.scored_tree import ScoredTree, score_tree
from defectguard.api.settings import Settings
from defectguard.text import decode

_BUDGETS = (50, 100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 7500, 10_000, 20_000, 50_000)
_BUDGET_SHARES = (0.05, 0.1, 0.2, 1.0)


class BrowsableScan(Struct, frozen=True):
    scan: ScanResult
    fixes: list[list[FixCommit]]  # for each of the scan's files, newest first
    sources: list[str | None] | None  # likewise, if asked for; None for a file that has gone since
    reviews: list[ReviewResult]  # by rising budget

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
    scan = scan_result(scored, top=top)
    listed = scored.ranked(scored.asked)[:top]
    return BrowsableScan(
        scan=scan,
        fixes=fix_commits(scored, scored.scores.evidence.tally, listed),
        sources=_sources(scored, [file.path for file in scan.files]) if with_source else None,
        reviews=_reviews(scored),
    )


def _sources(scored: ScoredTree, paths: Sequence[str]) -> list[str | None]:
    contents = scored.project.disk_tree().read(paths)
    return [None if content is None else decode(content) for content in contents]


def _reviews(scored: ScoredTree) -> list[ReviewResult]:
    regions = scored.regions(scored.asked)
    total = sum(regions.layout.lengths)
    budgets = {*_BUDGETS, *(Budget(share=share).of(total) for share in _BUDGET_SHARES)}
    least, most = min(total, _BUDGETS[0]), min(total, _BUDGETS[-1])
    return [
        review_result(scored, regions, Budget(lines=lines))
        for lines in sorted(budgets)
        if least <= lines <= most
    ]
