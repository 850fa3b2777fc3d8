"""The earlier fixes that a change undoes or rewrites, and the tests that came with them."""

from collections.abc import Container, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from defectguard.repo.base_files import BaseFiles
from defectguard.repo.changes.patches import Edit, Hunk, Patch
from defectguard.repo.changes.pending import Versions
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.history import History
from defectguard.repo.history.messages import REVERT
from defectguard.repo.history.records import Record
from defectguard.repo.history.traces import Trace, fix_traces
from defectguard.risk.changes import findings
from defectguard.risk.changes.edit_text import EditText
from defectguard.risk.changes.findings import EarlierFix
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.changes.guards import Guard, guard_in
from defectguard.risk.changes.likely_tests import holds_tests
from defectguard.risk.changes.rewriting import (
    alters_logic,
    brings_back,
    narrows,
    only_alters_values,
    rewritten_lines,
)
from defectguard.risk.changes.undoing import Undoing, is_swept_away, surroundings, undoing
from defectguard.text import split_lines

_MOST_FIXES = 30  # of one file, the newest
_NEAR_SHARE = 0.4  # of a fix's lines: with fewer near the change, its contents are not even read
_MOST_TEST_FILES = 5  # of one fix


class Undone(NamedTuple):
    trace: Trace
    edit: Edit  # the change's
    undoing: Undoing


class EarlierFixes:
    """`patch` and `contents` are those of a change, and `history` is that of its base."""

    def __init__(
        self,
        objects: Objects,
        history: History,
        base: BaseFiles,
        patch: Patch,
        contents: Mapping[str, Versions],
        judged: Container[str],
    ) -> None:
        self._objects, self._history, self._base, self._contents = objects, history, base, contents
        self._renamed = {edit.old_path: edit.path for edit in patch.edits}
        self._texts = {
            edit.path: EditText(edit, contents[edit.old_path].old or b"", contents[edit.path].new or b"")
            for edit in patch.edits
            if edit.path in judged
        }
        self._is_broad = len(self._texts) > findings.BROAD_CHANGE
        self.guard = cache(self._guard)

    def undone(self) -> Iterator[Undone]:
        """Bringing back what a revert took out is left to `touched_by`: it is how a feature lands again."""
        for path, traces in self._traces.items():
            change = self._texts[path]
            others = [text for text in self._texts.values() if text is not change]
            for trace in traces:
                if trace.fix.fix != REVERT and (fix := self._fix_texts.get((path, trace.position))):
                    found = undoing(fix, trace.touched, change, others)
                    if found and not is_swept_away(fix, trace.fix.breadth, others):
                        yield Undone(trace, change.edit, found)

    def touched_by(self, edit: FunctionEdit, record: Record) -> EarlierFix | None:
        """The newest fix whose lines the edit rewrites, or a revert that it should learn from."""
        change = self._texts.get(edit.new.path)
        if not (edit.old and change and change.edit.old_path == edit.old.path) or self._is_broad:
            return None
        fixes = {visit.position for visit in record.fixes if findings.is_telling(visit, record)}
        own = set(edit.old.text.own_lines(edit.old.index))
        traces = [each for each in self._traces.get(edit.new.path, []) if each.position in fixes]
        for trace in traces:
            if not (fix := self._fix_texts.get((edit.new.path, trace.position))):
                continue
            if trace.fix.fix == REVERT and brings_back(fix, change):
                return EarlierFix(trace.position, trace.fix, [], None, lands_again=True)
            is_small = fix.gained.total() <= findings.SMALL_FIX
            if is_small and (lines := rewritten_lines(fix, trace.wrote & own, change)):
                hunks = sorted({_hunk_of(change.edit, line) for line in lines})
                is_plain = all(only_alters_values(change, hunk) for hunk in hunks)
                is_slight = len(edit.written) <= findings.SMALL_EDIT and (
                    (trace.fix.with_tests and len(hunks) == 1) or any(narrows(change, each) for each in hunks)
                )
                # What a hunk only takes out is most likely in another.
                if (is_plain or is_slight) and all(hunk.new_count for hunk in hunks):
                    place = range(hunks[0].new_start, hunks[0].new_start + hunks[0].new_count)
                    return EarlierFix(trace.position, trace.fix, lines, place, is_plain)
        revert = findings.fresh_revert(record)
        if revert and alters_logic(change, own, set(edit.written)):
            return EarlierFix(revert.position, revert.change, [], None)
        return None

    def _guard(self, position: int) -> Guard | None:
        """Of the fix's test files, one that the change takes the test out of comes first."""
        if not self._history.change(position).with_tests:
            return None
        edits = self._history.diffs([position])[0].patch().edits
        tests = [
            (edit, path)
            for edit in edits
            if edit.blob and (path := self._base.test_today(edit.path)) and holds_tests(path)
        ][:_MOST_TEST_FILES]
        names = [name for edit, path in tests for name in (edit.blob, self._base.blob_name(path))]
        contents, guards = iter(self._objects.contents(names)), []
        for (edit, path), then, before in zip(tests, contents, contents, strict=True):
            now = self._renamed.get(path, path)
            after = self._contents[now].new if now in self._contents else before
            if then and before and (guard := guard_in(edit, then, now, before, after)):
                guards.append(guard)
        if len(tests) > 1 and not any(guard.name for guard in guards):
            return None  # it only adapted them, and any one would be a guess
        return min(guards, key=lambda guard: (not guard.is_removed, not guard.name), default=None)

    @cached_property
    def _traces(self) -> dict[str, list[Trace]]:
        """By path, those of the fixes that lie where the change is."""
        edits = [text.edit for text in self._texts.values()]
        edits = [edit for edit in edits if edit.old_blob and edit.blob and edit.hunks]
        self._history.prepare([edit.old_path for edit in edits])
        return {edit.path: self._traces_near(edit)[:_MOST_FIXES] for edit in edits}

    def _traces_near(self, edit: Edit) -> list[Trace]:
        length = len(split_lines(self._contents[edit.old_path].old or b""))
        near = {line for hunk in edit.hunks for line in surroundings(hunk)}
        return [
            trace
            for trace in fix_traces(self._history, (edit.old_path, edit.old_blob), length)
            if len(trace.touched & near) >= _NEAR_SHARE * len(trace.touched)
            or (len(trace.touched) <= 2 * findings.SMALL_FIX and not trace.wrote.isdisjoint(near))
        ]

    @cached_property
    def _fix_texts(self) -> dict[tuple[str, int], EditText]:
        """Without those whose contents the clone lacks."""
        traces = [(path, trace) for path, some in self._traces.items() for trace in some]
        blobs = list({blob for _, trace in traces for blob in (trace.edit.old_blob, trace.edit.blob)})
        contents = dict(zip(blobs, self._objects.contents(blobs), strict=True))
        return {
            (path, trace.position): EditText(trace.edit, old, new)
            for path, trace in traces
            if (old := contents[trace.edit.old_blob]) and (new := contents[trace.edit.blob])
        }


def _hunk_of(edit: Edit, old_line: int) -> Hunk:
    return next(each for each in edit.hunks if old_line < each.old_start + each.old_count)
