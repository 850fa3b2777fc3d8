"""Ranking commits by the score that `check` gives a change."""

from collections.abc import Sequence

from defectguard.api.change_results import CommitRisk, CommitsResult
from defectguard.api.history_used import iso_date
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.scored_changes import RECENT_COMMITS, ChangeScorer, percentile, repository_of
from defectguard.api.settings import Settings
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.git.revisions import range_arguments


def rank_commits(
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
        listed = scorer.archive.listed(*([] if revisions else [f"-n{RECENT_COMMITS}"]), *arguments)
        facts = scorer.facts_of_commits(listed)
        risks = {commit: scorer.risk(each) for commit, each in facts.items()}
        newest = next(iter(listed), None) or repository.commit_named("HEAD")
        recent = scorer.recent_risks(newest)
        history, notices = scorer.described(newest, scorer.past(newest))
        commits = [
            CommitRisk(
                commit=commit.id,
                date=iso_date(commit.time),
                subject=commit.subject,
                risk=risks[commit.id],
                percentile=percentile(risks[commit.id], recent),
                reasons=facts[commit.id].reasons(),
            )
            for commit in scorer.archive.commits(sorted(risks, key=risks.__getitem__, reverse=True)[:top])
        ]
    return CommitsResult(history, " ".join(revisions) or "the latest on HEAD", len(risks), commits, notices)
