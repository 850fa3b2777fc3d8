"""The files that go with a change: tests to run or extend, and partners that it left alone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from math import sqrt

from defectguard.api.change_results import RelatedFile
from defectguard.api.changes.judged_functions import Judged
from defectguard.repo.base_files import BaseFiles
from defectguard.repo.changes.patches import Edit, Footprint
from defectguard.repo.changes.pending import Versions
from defectguard.repo.conventions import left_out_as
from defectguard.repo.history.companions import Together, companions, files_by_change
from defectguard.repo.history.history import History
from defectguard.risk.changes.likely_tests import (
    LikelyTest,
    Subject,
    TestedChange,
    is_data,
    likely_tests,
    search_words,
    short_name,
)
from defectguard.risk.changes.mentions import by_mentions, by_topic, edited_names

MOST_TESTS = MOST_PARTNERS = 3
_MOST_FILES = 30  # of a change: its largest edits
_TESTS_READ = 10  # the likeliest by their past and their names
_TESTED_CHANGES = 20  # of a file: the latest
_PARTNER_CHANGES, _PARTNER_OWN = 30, 5  # the latest of the edited file, and of its partner
_PARTNER_SUPPORT, _PARTNER_SHARE = 10, 0.9


class RelatedFiles:
    """`edits` are those of a change to product code, and `history` is that of its base."""

    def __init__(self, edits: Sequence[Footprint], history: History, base: BaseFiles) -> None:
        self._edits = sorted(edits, key=lambda each: (-each.churn, each.path))[:_MOST_FILES]
        self._history, self._base, self._test_today = history, base, cache(base.test_today)
        file_histories = history.files([(each.old_path, each.old_blob) for each in self._edits])
        self._positions = [[visit.position for visit in each.visits] for each in file_histories]

    def tests(
        self, functions: Sequence[Judged], edits: Sequence[Edit], changed: Mapping[str, Versions]
    ) -> list[RelatedFile]:
        """`edits` and `changed` are of all the source files that the change touched."""
        now = {each.old_path: each.path if each.blob else None for each in edits}
        subjects = []
        for edit, positions in zip(self._edits, self._positions, strict=True):
            subjects.append(Subject(edit.path, self._tested(positions), sqrt(edit.churn)))
            subjects += self._function_subjects(edit, functions)
        words = {word for edit in self._edits for word in search_words(edit.path, self._base.uses_of)}
        own = [path for path, today in now.items() if today and left_out_as(path) == "test"]
        likely = likely_tests(subjects, {*self._base.tests_with(words), *own}) if subjects else []
        product = {each.path for each in self._edits}
        own_edits = [each for each in edits if each.path in product]
        names = edited_names((each.edit for each in functions), own_edits, changed)
        likely = by_topic((each for each in likely if now.get(each.path, each.path)), names)[:_TESTS_READ]
        contents = self._base.contents([each.path for each in likely])
        contents |= {path: changed[today].new or b"" for path in contents if (today := now.get(path))}
        runnable = [each for each in likely if not is_data(each.path, contents[each.path])]
        return [
            RelatedFile(now.get(each.path) or each.path, _why_test(each), changed=each.path in now)
            for each in by_mentions(runnable, contents, names)[:MOST_TESTS]
        ]

    def partners(
        self, touched: Collection[str], kinds: Callable[[Iterable[str]], Mapping[str, str | None]]
    ) -> list[RelatedFile]:
        """Product files that nearly always changed with one of the edited ones, and are not `touched`."""
        found: dict[str, tuple[Together, str]] = {}
        for edit, positions in zip(self._edits, self._positions, strict=True):
            if len(positions) < _PARTNER_SUPPORT or not edit.blob:
                continue
            for each in companions(self._history, positions[:_PARTNER_CHANGES], self._base.holding):
                is_usual = each.shared >= _PARTNER_SUPPORT and each.share >= _PARTNER_SHARE
                if is_usual and each.path not in touched and self._is_bound_to(each.path, positions):
                    found.setdefault(each.path, (each, edit.path))
        kind = kinds(found)
        missing = [pair for path, pair in found.items() if kind[path] is None]
        missing.sort(key=lambda pair: -pair[0].share)
        return [
            RelatedFile(each.path, f"changed in {each.shared} of the last {each.changes} changes to {path}")
            for each, path in missing[:MOST_PARTNERS]
        ]

    def _function_subjects(self, edit: Footprint, functions: Sequence[Judged]) -> list[Subject]:
        """Together, they weigh as much as their file. A large file has many tests, and a function few."""
        own = [each for each in functions if each.edit.new.path == edit.path]
        written, subjects = sum(len(each.edit.written) for each in own), []
        for each in own:
            if changes := self._tested([visit.position for visit in each.record.changes]):
                weight = sqrt(edit.churn) * len(each.edit.written) / written
                subjects.append(
                    Subject(edit.path, changes, weight, each.edit.new.text.name(each.edit.new.index))
                )
        return subjects

    def _tested(self, positions: Sequence[int]) -> list[TestedChange]:
        history = self._history
        latest = [position for position in positions if history.change(position).with_tests][:_TESTED_CHANGES]
        tests = files_by_change(history, latest, self._test_today)
        return [TestedChange(tests[each], history.change(each).breadth) for each in latest if tests[each]]

    def _is_bound_to(self, partner: str, positions: Sequence[int]) -> bool:
        """Lately, neither changed without the other. A file that changes with everything is no partner."""
        [file_history] = self._history.files([(partner, self._base.blob(partner))])
        its = [visit.position for visit in file_history.visits]
        return {*positions[:_PARTNER_SUPPORT]} <= {*its} and {*its[:_PARTNER_OWN]} <= {*positions}


def _why_test(test: LikelyTest) -> str:
    return f"mentions {test.mentioned}; {_link(test)}" if test.mentioned else _link(test)


def _link(test: LikelyTest) -> str:
    name, changes = short_name(test.subject.path), len(test.subject.changes)
    if test.shared > 1 or (test.shared and not test.is_namesake):
        name = test.subject.function or name
        if changes == 1:
            return f"came with the only change to {name} that had tests"
        return f"came with {test.shared} of the last {changes} changes to {name} that had tests"
    return f"named after {name}" if test.is_namesake else f"named much like {name}"
