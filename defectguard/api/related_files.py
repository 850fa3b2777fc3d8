"""The files that go with a change: tests to run or extend, and partners that it left alone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from math import sqrt

from defectguard.api.change_results import RelatedFile
from defectguard.repo.base_files import BaseFiles
from defectguard.repo.changes.patches import Footprint
from defectguard.repo.conventions import left_out_as
from defectguard.repo.history.companions import Together, companions, files_by_change
from defectguard.repo.history.history import History
from defectguard.risk.changes.likely_tests import (
    LikelyTest,
    Subject,
    TestedChange,
    likely_tests,
    name_words,
    short_name,
)
from defectguard.risk.wording import counted

MOST_TESTS = MOST_PARTNERS = 3
_MOST_FILES = 30  # of a change: its largest edits
_TESTED_CHANGES = 20  # of a file: the latest
_PARTNER_CHANGES = 30
_PARTNER_SUPPORT, _PARTNER_SHARE = 10, 0.9


class RelatedFiles:
    """`edits` are those of a change to product code, and `history` is that of its base."""

    def __init__(self, edits: Sequence[Footprint], history: History, base: BaseFiles) -> None:
        self._edits = sorted(edits, key=lambda each: (-each.churn, each.path))[:_MOST_FILES]
        self._history, self._base = history, base
        pasts = history.files([(each.old_path, each.old_blob) for each in self._edits])
        self._positions = [[visit.position for visit in past.visits] for past in pasts]

    def tests(self, now: Mapping[str, str | None]) -> list[RelatedFile]:
        """`now` has the path of each source file that the change touched, or None if it deleted the file."""
        history = self._history
        tested = [
            [position for position in positions if history.change(position).with_tests][:_TESTED_CHANGES]
            for positions in self._positions
        ]
        tests = files_by_change(history, (each for some in tested for each in some), self._base.test_today)
        subjects = [
            Subject(
                edit.path,
                [TestedChange(tests[each], history.change(each).breadth) for each in some if tests[each]],
                weight=sqrt(edit.churn),
            )
            for edit, some in zip(self._edits, tested, strict=True)
        ]
        words = {word for subject in subjects for word in name_words(subject.path)}
        own = [path for path, today in now.items() if today and left_out_as(path) == "test"]
        likely = likely_tests(subjects, {*self._base.tests_with(words), *own}) if subjects else []
        return [
            RelatedFile(path, _why_test(each), changed=each.path in now)
            for each in likely
            if (path := now.get(each.path, each.path))
        ][:MOST_TESTS]

    def partners(
        self, touched: Collection[str], kinds: Callable[[Iterable[str]], Mapping[str, str | None]]
    ) -> list[RelatedFile]:
        """Product files that nearly always changed with one of the edited ones, and are not `touched`."""
        found: dict[str, tuple[Together, str]] = {}
        for edit, positions in zip(self._edits, self._positions, strict=True):
            if len(positions) < _PARTNER_SUPPORT or not edit.blob:
                continue
            for each in companions(self._history, positions[:_PARTNER_CHANGES], self._base.holding):
                if each.shared >= _PARTNER_SUPPORT and each.share >= _PARTNER_SHARE:
                    found.setdefault(each.path, (each, edit.path))
        kind = kinds(found)
        missing = [pair for path, pair in found.items() if path not in touched and kind[path] is None]
        missing.sort(key=lambda pair: -pair[0].share)
        return [
            RelatedFile(each.path, f"changed in {each.shared} of the last {each.changes} changes to {path}")
            for each, path in missing[:MOST_PARTNERS]
        ]


def _why_test(test: LikelyTest) -> str:
    name, past = short_name(test.subject.path), len(test.subject.past)
    if test.shared > 1 or (test.shared and not test.is_namesake):
        if past == 1:
            return f"came with the one tested change to {name}"
        return f"came with {test.shared} of the last {counted(past, 'tested change')} to {name}"
    return f"named after {name}" if test.is_namesake else f"named much like {name}"
