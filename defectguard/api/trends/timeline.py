"""What happened to each asked file in each quarter, deleted files included."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from defectguard.api.inputs.product_code import ProductCode
from defectguard.api.project import Project
from defectguard.api.trends.final_paths import FinalPaths
from defectguard.repo.changes.patches import Version
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.history import History
from defectguard.repo.history.rules import Change
from defectguard.repo.trees import CommitTree
from defectguard.risk.trends.noise import Count
from defectguard.risk.trends.quarters import quarter_of


@dataclass
class FileTimeline:
    changes: set[int] = field(default_factory=set)  # positions in the history
    versions: list[tuple[int, Version]] = field(default_factory=list)  # at quarters' ends, newest first


@dataclass(frozen=True)
class Timeline:
    quarters: range
    files: Mapping[str, FileTimeline]  # by final path
    _changes: Sequence[Change]

    def counts(self, paths: Iterable[str]) -> list[Count]:
        """For each quarter. A change to several of the files is one."""
        changes, fixes = [0] * len(self.quarters), [0] * len(self.quarters)
        for position in set().union(*(self.files[path].changes for path in paths)):
            change = self._changes[position]
            at = min(quarter_of(change.time), self.quarters[-1]) - self.quarters[0]
            changes[at] += 1
            fixes[at] += bool(change.fix)
        return list(map(Count, changes, fixes))


def read_timeline(
    project: Project,
    objects: Objects,
    history: History,
    product: ProductCode,
    today: Collection[str],
    quarters: range,
) -> Timeline:
    changes = history.changes()
    shown = [at for at, change in enumerate(changes) if quarter_of(change.time) >= quarters[0]]
    diffs = history.diffs(range(shown[-1] + 1))
    final, files = FinalPaths(diffs, today), defaultdict[str, FileTimeline](FileTimeline)
    asked: dict[Version, str | None] = {}

    def file_of(version: Version) -> FileTimeline | None:
        if version not in asked:
            path = final.of(*version)
            is_product = product.kinds([version[0]])[version[0]] is None
            asked[version] = path if is_product and project.was_asked(path) else None
        return files[known] if (known := asked[version]) else None

    product.kinds({each.path for diff in diffs for each in diff.footprints})  # one question to git
    for position, original in history.counted(shown).items():
        for each in diffs[position].footprints:
            if each.churn and (file := file_of((each.path, each.blob))):
                file.changes.add(original)
    ends = _last_commits(changes, quarters)
    trees = {commit: CommitTree(objects, commit).blob_ids for commit in set(ends.values())}
    sources = set(filter(objects.is_source, set().union(*trees.values())))
    product.kinds(sources)
    for quarter, commit in ends.items():
        for version in trees[commit].items():
            if version[0] in sources and (file := file_of(version)):
                file.versions.append((quarter, version))
    return Timeline(quarters, dict(sorted(files.items())), changes)


def _last_commits(changes: Sequence[Change], quarters: range) -> dict[int, str]:
    """Where the main line stood at the end of each quarter in which it existed, newest first."""
    main_line = [change for change in changes if not change.side]
    ends = {quarters[-1]: main_line[0].id}
    for quarter in reversed(quarters[:-1]):
        landed = (change.id for change in main_line if quarter_of(change.time) <= quarter)
        if commit := next(landed, main_line[-1].base):
            ends[quarter] = commit
    return ends
