"""Judging a change: which functions need a second look, and how risky it is as a whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from defectguard.api.change_results import CheckResult, Finding
from defectguard.api.changes.findings import FindingWriter, urgency
from defectguard.api.changes.judged_functions import FunctionJudge, Judgement
from defectguard.api.changes.reading_order import changed_files, read_change
from defectguard.api.changes.related_files import RelatedFiles
from defectguard.api.changes.scored_changes import ChangeScorer, percentile
from defectguard.api.inputs.code_owners import team_at
from defectguard.api.inputs.history_used import describe_failure
from defectguard.api.inputs.idle_settings import idle_settings
from defectguard.api.inputs.selection import Selector
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, Project, open_around, repository_of
from defectguard.api.results import HistoryUsed, Skipped
from defectguard.api.settings import Settings
from defectguard.errors import DefectGuardError
from defectguard.metrics.languages import SUFFIXES, language_of
from defectguard.repo.base_files import BaseFiles
from defectguard.repo.changes import pending
from defectguard.repo.changes.patches import Diff, own_footprints
from defectguard.repo.changes.pending import Pending
from defectguard.repo.git.command import GitError
from defectguard.repo.git.repository import Objects
from defectguard.repo.git.revisions import first_parent, merge_base, resolve, unpushed_bases
from defectguard.repo.history.history import History
from defectguard.repo.history.reverts import Intent
from defectguard.repo.paths import real_path
from defectguard.repo.trees import CommitTree, Tree, linguist_marks
from defectguard.risk.changes.added_lines import ChangedFile
from defectguard.risk.changes.attention import is_large, is_risky
from defectguard.risk.changes.signals import ChangeFacts
from defectguard.risk.levels import LEVELS

_GATES: tuple[str, ...] = (*LEVELS, "never")
NO_SOURCE_CHANGED = HistoryUsed("off", "no source file changed, so history was not read")


def check(
    path: PathLike = ".",
    *,
    only: PathLike | Sequence[PathLike] = (),
    staged: bool = False,
    base: str | None = None,
    head: str = "HEAD",
    unpushed: bool = False,
    commit: str | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> CheckResult:
    """Judges the work tree, the index, one commit, or those from the merge base with `base` up to `head`.

    `path` is any place in the repository, and `only` narrows the result to some paths, as seen from there.
    `unpushed` leaves out what a remote-tracking branch has already.
    """
    chosen = {"--staged": staged, "--base": base is not None, "--commit": commit is not None}
    given = [flag for flag in chosen if chosen[flag]]
    if len(given) > 1:
        raise DefectGuardError(f"{' and '.join(given)} judge different changes; give one of them")
    with open_checker(path, only=only, settings=settings, progress=progress, at=commit) as checker:
        if commit is not None:
            return checker.check_commit(commit)
        return (
            checker.check_uncommitted(staged) if base is None else checker.check_commits(base, head, unpushed)
        )


def trips_gate(result: CheckResult, level: str) -> bool:
    """Whether the change added risk of this level or a higher one."""
    level = gate_level(level)
    return any(_blocks(each, level) for each in (*result.findings, *result.over_limit))


def under_gate(result: CheckResult, level: str | None) -> CheckResult:
    """With all that trips this gate among its findings."""
    level = gate_level(level or "never")
    blocking = [each for each in result.over_limit if _blocks(each, level)]
    if not blocking:
        return result
    findings = sorted([*result.findings, *blocking], key=urgency)
    rest = [each for each in result.over_limit if not _blocks(each, level)]
    return replace(result, findings=findings, over_limit=rest, plain=False)


def _blocks(finding: Finding, level: str) -> bool:
    return finding.level in _GATES[_GATES.index(level) :] and not finding.advice_only


def gate_level(word: str) -> str:
    if word.lower() not in _GATES:
        raise DefectGuardError(f"--fail-on must be one of {', '.join(_GATES)}, not {word!r}")
    return word.lower()


@contextmanager
def open_checker(
    path: PathLike = ".",
    *,
    only: PathLike | Sequence[PathLike] = (),
    settings: Settings | None = None,
    progress: Progress | None = None,
    at: str | None = None,
) -> Iterator[Checker]:
    """With `at`, the attributes and the ignored revisions are those of that commit, not those on disk."""
    project = open_around(path, only, settings)
    with repository_of(project).objects(SUFFIXES) as objects:
        tree = None if at is None else CommitTree(objects, resolve(repository_of(project), at))
        yield Checker(project, objects, progress, tree)


_Judged = dict[str, dict[str, bool]]  # paths, with what .gitattributes says of each


class _Selection(NamedTuple):
    judged: _Judged
    skipped: dict[str, str]


class Checker:
    """Remembers history and parsed files between calls, and follows HEAD. For one thread at a time."""

    def __init__(
        self, project: Project, objects: Objects, progress: Progress | None, tree: Tree | None = None
    ) -> None:
        self.project, self._tree = project, tree
        self.scorer = ChangeScorer(project, objects, progress, tree)
        self._repository, self._objects = repository_of(project), objects
        self._function_judge = FunctionJudge(project, objects, progress)
        self._writer = FindingWriter(project.settings.ignore, self.scorer)
        self._selector = Selector(project.settings)

    def check_uncommitted(self, staged: bool) -> CheckResult:
        parents = pending.next_parents(self._repository)
        read = pending.staged_change if staged else pending.work_tree_change
        compared = f"{'staged' if staged else 'uncommitted'} {'merge' if len(parents) > 1 else 'changes'}"
        return self._judge(read(self._repository, self._objects, parents), parents, compared, staged=staged)

    def check_commits(self, base: str, head: str, unpushed: bool) -> CheckResult:
        tip = resolve(self._repository, head)
        parents = [merge_base(self._repository, base, tip)]
        if unpushed:
            parents = unpushed_bases(self._repository, parents[0], tip)
        since = base[:7] if parents[0].startswith(base) or len(base) >= len(tip) else base
        change = pending.committed_change(self._objects, parents, tip)
        compared, part = "unpushed commits" if unpushed else f"commits since {since}", self.project
        if part.team:
            team = team_at(resolve(self._repository, base), part.team, self._objects)
            part = replace(part, team=team)
        return self._judge(change, parents, compared, tip=tip, part=part)

    def check_commit(self, revision: str) -> CheckResult:
        """Against its first parent."""
        commit = resolve(self._repository, revision)
        parents = [parent] if (parent := first_parent(self._repository, commit)) else []
        change = pending.committed_change(self._objects, parents, commit)
        return self._judge(change, parents, f"commit {commit[:7]}", tip=commit)

    def check_text(self, file: PathLike, content: bytes) -> list[Finding]:
        """The findings on one file's unsaved content."""
        root = self.project.root
        place = real_path(root / file)
        if not (place.is_relative_to(root) and language_of(place.name)) or self._repository.ignores(place):
            return []
        parents = pending.next_parents(self._repository)
        change = pending.unsaved_change(self._objects, parents, place.relative_to(root).as_posix(), content)
        before, _, _ = self._history(next(iter(parents), None), self.project)
        judgement, judged = self._judge_functions(change, before, unsaved=True)
        undone = self._function_judge.undone(judgement, change.sides[0], judged, before, unsaved=True)
        return self._writer.findings(judgement, undone, Intent(self._repository, parents, None)).findings

    def judge_functions(self, commit: str, before: History) -> Judgement:
        """Every function that a commit edited, with or without a finding. `before` is its base's."""
        assert before.commit
        change = pending.committed_change(self._objects, [before.commit], commit)
        return self._judge_functions(change, before)[0]

    def changed_files(self, commit: str, before: History) -> list[ChangedFile]:
        """What a commit added, with nothing parsed. `before` is its base's."""
        assert before.commit
        change = pending.committed_change(self._objects, [before.commit], commit)
        patches = [diff.patch() for diff in self._diffs(change)]
        return changed_files(patches, change.sides[0], self._select(change).skipped, before)

    def _judge_functions(
        self, change: Pending, before: History, *, unsaved: bool = False
    ) -> tuple[Judgement, _Judged]:
        judged = self._select(change).judged
        if not judged:
            return Judgement(), judged
        diffs, base = self._diffs(change), BaseFiles(self._objects, before.commit)
        judgement = self._function_judge.judge(diffs, change.sides[0], judged, before, base, unsaved=unsaved)
        return judgement, judged

    def _judge(
        self,
        change: Pending,
        parents: Sequence[str],
        compared: str,
        *,
        staged: bool = False,
        tip: str | None = None,
        part: Project | None = None,
    ) -> CheckResult:
        """The whole change is read, so that code which moves into the asked `part` does not look new."""
        base, part = next(iter(parents), None), part or self.project
        judged, skipped = self._select(change, staged=staged)
        asked = set(filter(part.was_asked, judged))
        result = CheckResult(
            history=NO_SOURCE_CHANGED,
            compared=part.narrowing(compared),
            base=base,
            head=tip,
            files=0,
            tests_changed=change.tests_changed,
            risk=0.0,
            percentile=None,
            findings=[],
            skipped=[],
            notices=[],
            plain=True,
        )
        if all(change.sides):
            before, history, notices = self._history(base, part)
            diffs, contents, judgement = self._diffs(change), change.sides[0], Judgement()
            patches = [diff.patch() for diff in diffs]
            if asked:
                files = BaseFiles(self._objects, base)
                judgement = self._function_judge.judge(diffs, contents, judged, before, files)
                skipped |= judgement.skipped
                judgement.functions = [each for each in judgement.functions if each.edit.new.path in asked]
                undone = self._function_judge.undone(judgement, contents, judged, before)
                undone = [each for each in undone if part.was_asked(each.function.path)]
                with_tests = change.tests_changed or judgement.inline_tests_changed
                intent = Intent(self._repository, parents, tip, with_tests)
                found = self._writer.findings(judgement, undone, intent)
                result = replace(result, **found._asdict(), tests_changed=with_tests)
                edits = [
                    each for each in own_footprints(diffs) if each.path in asked and each.path not in skipped
                ]
                related = RelatedFiles(edits, before, files)
                touched = {each.old_path for each in diffs[0].footprints}
                result = replace(
                    result,
                    tests=related.tests(judgement.functions, patches[0].edits, contents),
                    partners=related.partners(touched, self.scorer.product.kinds),
                )
            added = changed_files(patches, contents, skipped, before)
            added = [each for each in added if part.was_asked(each.edit.path)]
            to_read = read_change(self.project, self._objects, tip, added, judgement)
            result = replace(
                result,
                history=history,
                notices=notices + to_read.notices,
                read_first=to_read.read_first,
                regions=to_read.regions,
            )
            result = self._with_risk(result, self.scorer.facts(change, diffs, before, part), before)
        left_out = [Skipped(path, skipped[path]) for path in sorted(skipped) if part.was_asked(path)]
        notices = result.notices + (idle_settings(part, asked) if asked else [])
        return replace(result, files=len(asked - skipped.keys()), skipped=left_out, notices=notices)

    def _with_risk(self, result: CheckResult, facts: ChangeFacts, before: History) -> CheckResult:
        if not facts.is_empty:
            risk = self.scorer.risk(facts)
            rank = percentile(risk, self.scorer.recent_risks(before))
            risky = is_risky(facts.added, rank)
            result = replace(result, risk=risk, percentile=rank, reasons=facts.reasons(), risky=risky)
        uncovered = any(each.uncovered_lines for each in result.read_first)
        has_news = (
            result.findings or result.partners or result.risky or uncovered or result.adds_much_complexity
        )
        return replace(result, plain=not (has_news or is_large(facts.added)))

    def _history(self, base: str | None, part: Project) -> tuple[History, HistoryUsed, list[str]]:
        """Everything is read here, so that a clone with holes is judged without history and not refused."""
        try:
            before = self.scorer.history(base)
            self.scorer.recent_facts(before)
        except GitError as error:
            return History(base), *describe_failure(base, error)
        return before, *self.scorer.described(before, part)

    def _diffs(self, change: Pending) -> list[Diff]:
        return pending.diffs_of(change, self._repository, self._objects.source_suffixes)

    def _select(self, change: Pending, *, staged: bool = False) -> _Selection:
        readable = set(change.sides[0]).intersection(*change.sides[1:])
        changed = sorted(filter(language_of, readable | change.unreadable.keys()))
        marks = self._marks(changed, staged) if changed else {}
        selection = _Selection({}, dict(change.unreadable))
        for path in changed:
            if reason := self._selector.left_out_as(path, marks.get(path, {})):
                selection.skipped[path] = reason
            elif path in readable:
                selection.judged[path] = marks.get(path, {})
        return selection

    def _marks(self, paths: Sequence[str], staged: bool) -> dict[str, dict[str, bool]]:
        if self._tree:
            return self._tree.marks(paths)
        names = [path.encode() for path in paths]
        if staged:
            return linguist_marks(pending.index_git(self._repository), names, "--cached")
        return linguist_marks(self._repository.git, names)
