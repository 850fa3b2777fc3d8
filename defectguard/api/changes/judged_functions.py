"""From a change to the functions that it edited, their records, and the verdicts on them."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from defectguard.api.changes.earlier_fixes import EarlierFixes, Undone
from defectguard.api.inputs.selection import Selector
from defectguard.api.progress import Progress, stage
from defectguard.api.project import Project
from defectguard.api.trees.measured_tree import outline_of
from defectguard.cache.store import Store
from defectguard.metrics.owners import NO_FUNCTION
from defectguard.metrics.records import Outline
from defectguard.repo.base_files import BaseFiles
from defectguard.repo.changes.diff_tree import LARGEST_PATCH_BYTES
from defectguard.repo.changes.patches import Diff, Edit, written_lines
from defectguard.repo.changes.pending import Versions
from defectguard.repo.git.earlier_versions import earlier_versions
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.history import History
from defectguard.repo.history.records import Record, function_records
from defectguard.repo.history.traces import Trace
from defectguard.risk.changes.findings import Case, EarlierFix
from defectguard.risk.changes.function_edits import Function, FunctionEdit, edited_functions
from defectguard.risk.changes.guards import Guard
from defectguard.risk.changes.kinds import Verdict, verdict_on
from defectguard.risk.changes.restored import paths_of, with_restored
from defectguard.risk.changes.source_text import SourceText
from defectguard.risk.changes.undoing import Undoing

MOST_FILES = 2_000
# What git stores in place of a file that a filter restores on disk. Beside it, all code would look new.
_STAND_INS = (b"\0GITCRYPT", b"version https://git-lfs", b"/annex/objects/")
_NO_CODE = Outline((), b"", b"")
_FILES_KEPT = 16  # for an editor, which compares with the same old version again and again


class Judged(NamedTuple):
    edit: FunctionEdit
    record: Record
    verdict: Verdict | None
    earlier: EarlierFix | None = None  # the fix that the verdict is about


class UndoneIn(NamedTuple):
    """A fix that is undone in one file. The function's index may be NO_FUNCTION."""

    trace: Trace
    undoing: Undoing
    function: Function
    line: int  # from 0
    record: Record
    before: SourceText


@dataclass
class Judgement:
    functions: list[Judged] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    inline_tests_changed: bool = False
    texts: dict[str, SourceText] = field(default_factory=dict)  # the new versions that were parsed
    fixes: EarlierFixes | None = None
    history: History = field(default_factory=History)  # before the change

    def guard(self, position: int) -> Guard | None:
        return self.fixes.guard(position) if self.fixes else None


class FunctionJudge:
    def __init__(self, project: Project, objects: Objects, progress: Progress | None) -> None:
        self._objects, self._store, self._advance = objects, project.store, stage(progress, "Measuring")
        self._selector = Selector(project.settings)
        self._old_text = lru_cache(_FILES_KEPT)(_source_text)
        self._traced = lru_cache(_FILES_KEPT)(_records)

    def judge(
        self,
        diffs: Sequence[Diff],
        contents: Mapping[str, Versions],
        judged: Mapping[str, Mapping[str, bool]],
        history: History,
        base: BaseFiles,
        *,
        unsaved: bool = False,
    ) -> Judgement:
        """`contents` and `history` are those of `base`. `judged` has the paths, with their marks."""
        patches = [diff.patch() for diff in diffs]
        if any(diff.footprints and not patch.edits for diff, patch in zip(diffs, patches, strict=True)):
            reason = f"past the limit: the change's diff is over {LARGEST_PATCH_BYTES // 2**20} MiB"
            return Judgement(skipped=dict.fromkeys(judged, reason))
        written = {path: lines for path, lines in written_lines(patches).items() if lines and path in judged}
        judgement = Judgement(history=history)
        for path in sorted(written, key=lambda path: (-len(written[path]), path))[MOST_FILES:]:
            judgement.skipped[path] = (
                f"past the limit: only the {MOST_FILES:,} largest edits of a change are judged"
            )
            del written[path]

        wanted = _edits_to_parse(diffs[0], written, judged)
        old, new = {}, {}
        for done, (position, edit) in enumerate(wanted.items(), 1):
            before, after = self._versions(edit, contents, judged, unsaved=unsaved)
            if isinstance(before, str) and not (contents[edit.old_path].old or b"").startswith(_STAND_INS):
                before = SourceText(edit.old_path, b"", _NO_CODE)  # the diff still shows what is new
            if isinstance(before, SourceText) and isinstance(after, SourceText):
                old[position], new[position] = before, after
                judgement.texts[edit.path] = after
                judgement.inline_tests_changed |= after.has_inline_tests_in(written.get(edit.path, set()))
            elif edit.path in written:
                judgement.skipped[edit.path] = (
                    after if isinstance(after, str) else f"old version unreadable: {before}"
                )
            self._advance(done, len(wanted))

        judgement.fixes = EarlierFixes(self._objects, history, base, patches[0], contents, judged)
        edits = list(edited_functions(patches[0], old, new, written))
        for each in self._with_restored(edits, contents, base.commit):
            record = self._record(each.old, history)
            earlier = judgement.fixes.touched_by(each, record)
            verdict = verdict_on(Case(each, earlier))
            is_about_fix = verdict and verdict.kind == "fix-prone"
            judgement.functions.append(Judged(each, record, verdict, earlier if is_about_fix else None))
        return judgement

    def undone(
        self,
        judgement: Judgement,
        contents: Mapping[str, Versions],
        judged: Mapping[str, Mapping[str, bool]],
        history: History,
        *,
        unsaved: bool = False,
    ) -> list[UndoneIn]:
        """A file that only lost lines has not been parsed yet."""
        found = []
        for each in judgement.fixes.undone() if judgement.fixes else ():
            before, after = self._versions(each.edit, contents, judged, unsaved=unsaved)
            if isinstance(before, SourceText) and isinstance(after, SourceText):
                found.append(self._placed(each, before, after, history))
        return found

    def _placed(self, undone: Undone, before: SourceText, after: SourceText, history: History) -> UndoneIn:
        trace, edit, undoing = undone
        line = max(min(undoing.line, len(after.owners) - 1), 0)
        was = before.owner(undoing.removed[0] if undoing.removed else undoing.hunk.old_start)
        now = after.owner(line)
        if not undoing.restored and was != NO_FUNCTION:  # the gap may be at the end of its function
            namesakes = [at for at in range(len(after.functions)) if after.name(at) == before.name(was)]
            now = min(namesakes, key=lambda at: _distance(after, at, line), default=NO_FUNCTION)
        if now != NO_FUNCTION:
            line = min(max(line, after.functions[now].start_line - 1), after.functions[now].end_line - 1)
        record = self._record(Function(edit.old_path, edit.old_blob, before, was), history)
        return UndoneIn(trace, undoing, Function(edit.path, edit.blob, after, now), line, record, before)

    def _versions(
        self,
        edit: Edit,
        contents: Mapping[str, Versions],
        judged: Mapping[str, Mapping[str, bool]],
        *,
        unsaved: bool,
    ) -> tuple[SourceText | str, SourceText | str]:
        forced = self._selector.is_forced(edit.path, judged.get(edit.path, {}))
        before = self._old_text(
            edit.old_path, edit.old_blob, contents[edit.old_path].old, forced, self._store
        )
        store = Store(None) if unsaved else self._store
        return before, _source_text(edit.path, edit.blob, contents[edit.path].new, forced, store)

    def _with_restored(
        self, edits: list[FunctionEdit], contents: Mapping[str, Versions], base: str | None
    ) -> list[FunctionEdit]:
        """Earlier versions are read only for the edits that would be blamed for growth."""
        blamed = [index for index, edit in enumerate(edits) if verdict_on(Case(edit))]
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


def _distance(text: SourceText, function: int, line: int) -> int:
    span = text.functions[function]
    return max(span.start_line - 1 - line, line - span.end_line, 0)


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
