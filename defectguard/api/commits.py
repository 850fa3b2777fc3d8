"""Ranking commits by the score that `check` gives a change."""

from collections.abc import Iterator, Sequence
from itertools import islice

from defectguard.api.change_results import CommitRisk, CommitsResult
from defectguard.api.changes.scored_changes import RECENT_CHANGES, ChangeScorer, percentile
from defectguard.api.inputs.idle_settings import idle_settings
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, Project, open_around, repository_of
from defectguard.api.settings import Settings
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.changes.diff_tree import names_only
from defectguard.repo.git.repository import Objects
from defectguard.repo.git.revisions import range_arguments
from defectguard.repo.history.commits import iso_date

_MOST_SEARCHED, _LISTED_AT_ONCE = 5_000, 500  # commits, for the latest that touch some paths


def commits(
    path: PathLike = ".",
    revisions: str | Sequence[str] = (),
    *,
    only: PathLike | Sequence[PathLike] = (),
    top: int | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> CommitsResult:
    """`revisions` are as for `git log`; by default, the recent commits of HEAD.

    With `only`, paths as seen from `path`: the commits that touch them, each judged by that part.
    """
    revisions = [revisions] if isinstance(revisions, str) else revisions
    project = open_around(path, only, settings)
    repository = repository_of(project)
    arguments = range_arguments(repository, revisions or ["HEAD"])
    with repository.objects(SUFFIXES) as objects:
        scorer = ChangeScorer(project, objects, progress)
        graph = scorer.archive.graph
        searched = RECENT_CHANGES if project.is_whole else _MOST_SEARCHED
        listed = graph.listed(*([] if revisions else [f"-n{searched}"]), *arguments)
        history = scorer.history(listed[0].id if listed else repository.commit_named("HEAD"))
        # The parents of those at the edge of a shallow clone are unknown.
        bases = {
            each.id: next(iter(each.parents), None)
            for each in listed
            if each.id not in repository.shallow_commits
        }
        if not project.is_whole:
            touching = islice(_touching(project, objects, list(bases)), None if revisions else RECENT_CHANGES)
            bases = {commit: bases[commit] for commit in touching}
        facts = scorer.committed_facts(bases, history, project)
        risks = {commit: scorer.risk(facts[commit]) for commit in bases}
        recent = scorer.recent_risks(history)
        used, notices = scorer.described(history, project)
        ranked = [
            CommitRisk(
                commit=commit,
                date=iso_date(graph.time(commit)),
                subject=graph.commit(commit).subject,
                risk=risks[commit],
                percentile=percentile(risks[commit], recent),
                reasons=facts[commit].reasons(),
            )
            for commit in sorted(risks, key=risks.__getitem__, reverse=True)[:top]
        ]
    judged = " ".join(revisions) or "the latest on HEAD"
    if not project.is_whole:
        judged += f", in {project.where}"
    return CommitsResult(used, judged, len(risks), ranked, notices + idle_settings(project, []))


def _touching(project: Project, objects: Objects, commits: Sequence[str]) -> Iterator[str]:
    for start in range(0, len(commits), _LISTED_AT_ONCE):
        for raw in list(names_only(objects, commits[start : start + _LISTED_AT_ONCE])):
            if any(project.was_asked(entry.path) for entry in raw.entries):
                yield raw.comparison
