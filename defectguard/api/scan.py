"""Which files are risky, and why?"""

from collections.abc import Sequence

from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, Project, open_project
from defectguard.api.results import ScanResult
from defectguard.api.settings import Settings, check_top
from defectguard.api.trees.measured_tree import Measuring, find_sources
from defectguard.api.trees.remembered_scans import RememberedScan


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
    check_top(top)
    return scan_project(open_project(paths, settings), top, functions, progress)


def scan_project(
    project: Project, top: int | None, functions: bool, progress: Progress | None, *, streamed: bool = False
) -> ScanResult:
    """`streamed` is for a caller that reads the files just once, as `scan_result` says."""
    tree, head = project.disk_tree(), project.head()
    sources = find_sources(tree, project.settings)
    remembered = RememberedScan(project, tree, sources, head, (top, functions))
    if result := remembered.recall():
        return result
    with Measuring(sources, project.store, progress) as measuring:
        # These load numpy, which the workers need not wait for.
        from defectguard.api.trees.scan_results import FILES_AT_ONCE, scan_result
        from defectguard.api.trees.scored_tree import TreeScorer
        from defectguard.api.trees.tree_facts import facts_of

        scorer = TreeScorer(project.settings)
        facts = facts_of(project, measuring, head, progress)
    scored = scorer.score(project, facts)
    result = scan_result(scored, top=top, functions=functions, streamed=streamed)
    # A notice about the history says that a fetch or the clock may yet change it.
    if len(scored.asked[:top]) <= FILES_AT_ONCE and not facts.notices:
        remembered.keep(result)
    return result
