"""Ranking commits by the score that `check` gives a change."""

from collections.abc import Sequence

from defectguard.api.change_results import CommitRisk, CommitsResult
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.scored_changes import RECENT_CHANGES, ChangeScorer, percentile, repository_of
from defectguard.api.settings import Settings
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.git.revisions import range_arguments
from defectguard.repo.history.commits import iso_date


def commits(
    path: PathLike = ".",
    revisions: str | Sequence[str] = (),
    *,
    top: int | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> CommitsResult:
    """`revisions` are as for `git log`; by default, the recent commits of HEAD."""
    revisions = [revisions] if isinstance(revisions, str) else revisions
    project = open_project(path, settings)
    repository = repository_of(project)
    arguments = range_arguments(repository, revisions or ["HEAD"])
    with repository.objects(SUFFIXES) as objects:
        scorer = ChangeScorer(project, objects, progress)
        graph = scorer.archive.graph
        listed = graph.listed(*([] if revisions else [f"-n{RECENT_CHANGES}"]), *arguments)
        history = scorer.history(listed[0].id if listed else repository.commit_named("HEAD"))
        # The parents of those at the edge of a shallow clone are unknown.
        bases = {
            each.id: next(iter(each.parents), None)
            for each in listed
            if each.id not in repository.shallow_commits
        }
        facts = scorer.committed_facts(bases, history)
        risks = {commit: scorer.risk(facts[commit]) for commit in bases}
        recent = scorer.recent_risks(history)
        used, notices = scorer.described(history)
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
    return CommitsResult(used, " ".join(revisions) or "the latest on HEAD", len(risks), ranked, notices)
