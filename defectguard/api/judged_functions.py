"""From a change to the functions that it edited, their records, and the findings on them."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from defectguard.api.change_results import Finding
from defectguard.api.measured_tree import outline_of
from defectguard.api.progress import Progress, stage
from defectguard.api.project import Project
from defectguard.api.scored_changes import ChangeScorer
from defectguard.api.selection import Selector
from defectguard.cache.store import Store
from defectguard.metrics.records import Outline
from defectguard.patterns import path_matcher
from defectguard.repo.changes.diff_tree import LARGEST_PATCH_BYTES
from defectguard.repo.changes.patches import Diff, Edit, written_lines
from defectguard.repo.changes.pending import Versions
from defectguard.repo.git.earlier_versions import earlier_versions
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.history import History
from defectguard.repo.history.records import Record, function_records
from defectguard.risk.changes import finding_words
from defectguard.risk.changes.findings import fixes_for_a_record, function_signals
from defectguard.risk.changes.function_edits import Function, FunctionEdit, edited_functions
from defectguard.risk.changes.kinds import KINDS, Verdict, verdict_on
from defectguard.risk.changes.restored import paths_of, with_restored
from defectguard.risk.changes.source_text import SourceText
from defectguard.risk.levels import LEVELS

MOST_FILES = 2_000
# What git stores in place of a file that a filter restores on disk. Beside it, all code would look new.
_STAND_INS = (b"\0GITCRYPT", b"version https://git-lfs", b"/annex/objects/")
_NO_CODE = Outline((), b"", b"")
_FILES_KEPT = 16  # for an editor, which compares with the same old version again and again


class Judged(NamedTuple):
    edit: FunctionEdit
    record: Record
    verdict: Verdict | None


@dataclass
class Review:
    functions: list[Judged] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    inline_tests_changed: bool = False
    texts: dict[str, SourceText] = field(default_factory=dict)  # the new versions that were parsed


class FunctionJudge:
    def __init__(
        self, project: Project, objects: Objects, scorer: ChangeScorer, progress: Progress | None
    ) -> None:
        self._objects = objects
        self._scorer, self._store, self._advance = scorer, project.store, stage(progress, "Measuring")
        self._is_included = Selector(project.settings).is_included
        self._is_ignored = _ignore_rule(project.settings.ignore)
        self._old_text = lru_cache(_FILES_KEPT)(_source_text)
        self._traced = lru_cache(_FILES_KEPT)(_records)

    def review(
        self,
        diffs: Sequence[Diff],
        contents: Mapping[str, Versions],
        judged: Mapping[str, Mapping[str, bool]],
        history: History,
        base: str | None,
        *,
        unsaved: bool = False,
    ) -> Review:
        """`contents` and `history` are those of `base`. `judged` has the paths, with their marks."""
        patches = [diff.patch() for diff in diffs]
        if any(diff.footprints and not patch.edits for diff, patch in zip(diffs, patches, strict=True)):
            reason = f"past the limit: the change's diff is over {LARGEST_PATCH_BYTES // 2**20} MiB"
            return Review(skipped=dict.fromkeys(judged, reason))
        written = {path: lines for path, lines in written_lines(patches).items() if lines and path in judged}
        review = Review()
        for path in sorted(written, key=lambda path: (-len(written[path]), path))[MOST_FILES:]:
            review.skipped[path] = (
                f"past the limit: only the {MOST_FILES:,} largest edits of a change are judged"
            )
            del written[path]

        wanted = _edits_to_parse(diffs[0], written, judged)
        old, new = {}, {}
        for done, (position, edit) in enumerate(wanted.items(), 1):
            forced = self._is_included(edit.path) or judged.get(edit.path, {}).get("generated") is False
            before = self._old_text(
                edit.old_path, edit.old_blob, contents[edit.old_path].old, forced, self._store
            )
            store = Store(None) if unsaved else self._store
            after = _source_text(edit.path, edit.blob, contents[edit.path].new, forced, store)
            if isinstance(before, str) and not (contents[edit.old_path].old or b"").startswith(_STAND_INS):
                before = SourceText(edit.old_path, b"", _NO_CODE)  # the diff still shows what is new
            if isinstance(before, SourceText) and isinstance(after, SourceText):
                old[position], new[position] = before, after
                review.texts[edit.path] = after
                review.inline_tests_changed |= after.has_inline_tests_in(written.get(edit.path, set()))
            elif edit.path in written:
                review.skipped[edit.path] = (
                    after if isinstance(after, str) else f"old version unreadable: {before}"
                )
            self._advance(done, len(wanted))

        fixes_needed = fixes_for_a_record(self._scorer.recent_facts(history))
        edits = list(edited_functions(patches[0], old, new, written))
        for each in self._with_restored(edits, contents, base):
            record = self._record(each.old, history)
            review.functions.append(Judged(each, record, verdict_on(each, record, fixes_needed)))
        return review

    def findings(self, review: Review, tests_changed: bool) -> tuple[list[Finding], int]:
        """Riskiest first, and the number of those silenced."""
        found = [(edit, record, verdict) for edit, record, verdict in review.functions if verdict]
        findings = [
            self._finding(edit, record, verdict, tests_changed)
            for edit, record, verdict in found
            if not (edit.new.text.is_silenced(edit.new.index) or self._is_ignored(edit.new))
        ]
        findings.sort(key=lambda each: (-LEVELS.index(each.level), -each.edit_risk, each.path, each.line))
        return findings, len(found) - len(findings)

    def _with_restored(
        self, edits: list[FunctionEdit], contents: Mapping[str, Versions], base: str | None
    ) -> list[FunctionEdit]:
        """Earlier versions are read only for the edits that would be blamed for growth."""
        blamed = [index for index, edit in enumerate(edits) if verdict_on(edit, Record(), fixes_needed=1)]
        if not (blamed and base):
            return edits
        paths = sorted({path for index in blamed for path in paths_of(edits[index])})
        latest = [(path, content) for path in paths if (content := contents[path].old)]
        versions = chain(latest, earlier_versions(self._objects, base, paths))
        restored = dict(zip(blamed, with_restored([edits[index] for index in blamed], versions), strict=True))
        return [restored.get(index, edit) for index, edit in enumerate(edits)]

    def _record(self, old: Function | None, history: History) -> Record:
        if old is None:
            return Record()
        return self._traced(history, old.path, old.blob, old.text).get(old.index, Record())

    def _finding(self, edit: FunctionEdit, record: Record, verdict: Verdict, tests_changed: bool) -> Finding:
        kind, name = verdict.kind, edit.new.text.name(edit.new.index)
        context = finding_words.Context(edit, record, tests_changed)
        headline, evidence, step = KINDS[kind].wording(context)
        if not tests_changed:
            evidence.append(finding_words.NO_TEST)
        return Finding(
            path=edit.new.path,
            line=finding_words.telling_line(edit),
            function=name,
            start_line=edit.new.metrics.start_line,
            end_line=edit.new.metrics.end_line,
            kind=kind,
            level=verdict.level,
            advice_only=KINDS[kind].advice_only,
            edit_risk=self._scorer.model.functions.chance(function_signals(edit, record)),
            message=f"{name} {headline}: {'; '.join(evidence)}. {step}",
            evidence=evidence,
            next_step=step,
            headline=headline,
        )


def _records(history: History, path: str, blob: str, text: SourceText) -> dict[int, Record]:
    return function_records(history, (path, blob), text.owners)


def _edits_to_parse(diff: Diff, written: Container[str], judged: Container[str]) -> dict[int, Edit]:
    """By position: the files that the change wrote in, and those that their functions may have come from."""
    patch = diff.patch()
    wrote = [position for position, edit in enumerate(patch.edits) if edit.path in written]
    gave = [move.old_edit for move in patch.moves if patch.edits[move.new_edit].path in written]
    lost = [
        position
        for position, change in enumerate(diff.footprints)
        if change.deleted and change.path in judged
    ]
    wanted = list(dict.fromkeys([*wrote, *gave, *lost]))[: 2 * MOST_FILES] if wrote else []
    return {position: patch.edits[position] for position in sorted(wanted)}


def _source_text(path: str, blob: str, content: bytes | None, forced: bool, store: Store) -> SourceText | str:
    """Or why the file cannot be measured."""
    outline = outline_of(path, blob, content, forced, store) if content else "empty"
    if outline in ("empty", "test"):  # a Rust file may hold nothing but tests
        outline = _NO_CODE
    return outline if isinstance(outline, str) else SourceText(path, content or b"", outline)


def _ignore_rule(patterns: Sequence[str]) -> Callable[[Function], bool]:
    parts = [pattern.partition("::") for pattern in patterns]
    whole_file = path_matcher("ignore", [path for path, _, name in parts if not name])
    named = [(path_matcher("ignore", [path]), name) for path, _, name in parts if name]

    def is_ignored(function: Function) -> bool:
        full = function.text.name(function.index)
        names = (full, full.replace("::", ".").rpartition(".")[2])
        return whole_file(function.path) or any(
            holds(function.path) and any(fnmatchcase(name, pattern) for name in names)
            for holds, pattern in named
        )

    return is_ignored
