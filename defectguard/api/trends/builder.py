"""From a history to its trend."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from defectguard.api.inputs.product_code import ProductCode
from defectguard.api.inputs.selection import Selector
from defectguard.api.progress import Progress
from defectguard.api.project import Project
from defectguard.api.results import HistoryUsed
from defectguard.api.trees.measured_tree import MeasuredTree, measure_tree
from defectguard.api.trend_results import (
    Comparison,
    FolderTrend,
    FunctionShift,
    Period,
    Rework,
    Stretch,
    TrendResult,
)
from defectguard.api.trends.folders import choose_folders
from defectguard.api.trends.series import MeasuredSeries, Series, measure_series
from defectguard.api.trends.timeline import Timeline, read_timeline
from defectguard.api.trends.verdict import verdict_of
from defectguard.errors import DefectGuardError
from defectguard.metrics.owners import NO_FUNCTION, line_owners
from defectguard.metrics.records import TOP_LEVEL, Measurement
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.commits import iso_date
from defectguard.repo.history.history import History
from defectguard.repo.history.records import function_records
from defectguard.repo.trees import CommitTree
from defectguard.risk.trends import reworks
from defectguard.risk.trends.noise import QUARTERS_A_YEAR, Count, Outcome, margin_of, outcome_of, total
from defectguard.risk.trends.quarters import first_day, last_day, quarter_name, quarter_of


class TrendBuilder:
    """Reads all that it needs when made."""

    def __init__(
        self,
        project: Project,
        objects: Objects,
        tree: CommitTree,
        product: ProductCode,
        history: History,
        most_quarters: int,
        progress: Progress | None,
    ) -> None:
        self._project, self._history = project, history
        last = quarter_of(history.time)
        is_over = iso_date(history.time) == last_day(last).isoformat()
        self._first_unfinished = last + 1 if is_over else last
        first = quarter_of(history.extent.since)
        if history.change(history.length - 1).base:  # older changes were not read, so its counts fall short
            first = min(first + 1, last)
        first = max(first, self._first_unfinished - most_quarters)
        self._quarters = range(first, last + 1)
        self._finished = self._first_unfinished - first
        self._compared = min(QUARTERS_A_YEAR, self._finished // 2)  # quarters on each side
        self._baseline = self._first_unfinished - self._compared - 1 if self._compared else None

        sources = list(filter(objects.is_source, tree.paths))
        kinds = product.kinds(sources)
        self._today = {path for path in sources if kinds[path] is None}
        self._timeline = read_timeline(project, objects, history, product, self._today, self._quarters)
        if not self._timeline.files:
            raise DefectGuardError(
                f"no product code was committed in {project.where}; --include PATTERN brings back "
                "what is left out by default"
            )
        asked = copy(tree)
        asked.paths = [path for path in tree.paths if path in self._timeline.files]
        self._measured = measure_tree(asked, project.settings, project.store, progress)
        self._series = dict(self._list_series(self._timeline, tree))
        self._measured_series = measure_series(self._series, objects, project.store, progress)

    def result(self, used: HistoryUsed) -> TrendResult:
        periods = self._periods(list(self._timeline.files))
        outcome, comparison = self._compare(periods, tests=1)
        shifts = list(_shifts(self._measured_series))
        shifts.sort(key=lambda each: -abs(each.cyclomatic - each.cyclomatic_before))
        return TrendResult(
            verdict=verdict_of(outcome, comparison, periods),
            outcome=outcome,
            comparison=comparison,
            periods=periods,
            folders=self._folders(),
            functions_since=comparison.before.end if comparison else None,
            worse_functions=[each for each in shifts if each.cyclomatic > each.cyclomatic_before],
            better_functions=[each for each in shifts if each.cyclomatic < each.cyclomatic_before],
            reworks=sorted(
                _reworks(self._history, self._measured, periods[0].start), key=lambda each: -each.fixes_before
            ),
            history=used,
            notices=[],
        )

    def _list_series(self, timeline: Timeline, tree: CommitTree) -> Iterator[tuple[str, Series]]:
        measured, selector = self._measured, Selector(self._project.settings)
        marks = tree.marks(list(timeline.files))
        numbers = {path: file for file, path in enumerate(measured.paths)}
        for path, file in timeline.files.items():
            versions, today = [version for _, version in file.versions], None
            if path in numbers:
                versions.insert(0, (path, measured.blobs[path]))
                today = Measurement(measured.files[numbers[path]], measured.outline(numbers[path]))
            forced = selector.is_forced(path, marks.get(path, {}))
            baseline = next((each for quarter, each in file.versions if quarter == self._baseline), None)
            yield path, Series(list(dict.fromkeys(versions)), forced, today, baseline)

    def _periods(self, paths: Sequence[str]) -> list[Period]:
        lines, complex_lines = dict.fromkeys(self._quarters, 0), dict.fromkeys(self._quarters, 0)
        for path in paths:
            sizes = dict(zip(self._series[path].versions, self._measured_series[path].sizes, strict=True))
            for quarter, version in self._timeline.files[path].versions:
                lines[quarter] += sizes[version].lines
                complex_lines[quarter] += sizes[version].complex_lines
        return [
            Period(
                name=quarter_name(quarter),
                start=first_day(quarter).isoformat(),
                end=last_day(quarter).isoformat(),
                unfinished=quarter == self._first_unfinished,
                changes=count.changes,
                fixes=count.fixes,
                fix_share=count.share if count.changes else None,
                lines=lines[quarter],
                complex_lines=complex_lines[quarter],
            )
            for quarter, count in zip(self._quarters, self._timeline.counts(paths), strict=True)
        ]

    def _compare(self, periods: Sequence[Period], tests: int) -> tuple[Outcome, Comparison | None]:
        if not (length := self._compared):
            return "too few", None
        finished = periods[: self._finished]
        before, recent = _stretch(finished[-2 * length : -length]), _stretch(finished[-length:])
        margin = margin_of(list(map(_count, finished)), length, tests)
        return outcome_of(_count(before), _count(recent), margin), Comparison(before, recent, margin)

    def _folders(self) -> list[FolderTrend]:
        chosen = choose_folders(self._timeline, self._project.asked, self._today)
        periods = {folder: self._periods(paths) for folder, paths in chosen.items()}
        # Among twenty folders, one would pass for changed by chance alone. The whole adds no test.
        parts = {folder for folder, paths in chosen.items() if len(paths) < len(self._timeline.files)}
        tests = sum(self._compare(periods[folder], 1)[0] != "too few" for folder in parts)
        folders = [
            FolderTrend(folder, *self._compare(some, max(tests, 1) if folder in parts else 1), some)
            for folder, some in periods.items()
            if any(each.lines or each.changes for each in some)
        ]
        return sorted(folders, key=_clear_then_busy)


def _clear_then_busy(folder: FolderTrend) -> tuple[bool, int, str]:
    latest = sum(each.changes for each in folder.periods[-QUARTERS_A_YEAR - 1 :])
    return folder.outcome not in ("better", "worse"), -latest, folder.path


def _count(some: Period | Stretch) -> Count:
    return Count(some.changes, some.fixes)


def _stretch(periods: Sequence[Period]) -> Stretch:
    return Stretch(periods[0].start, periods[-1].end, *total(list(map(_count, periods))))


def _shifts(files: Mapping[str, MeasuredSeries]) -> Iterator[FunctionShift]:
    for path, series in files.items():
        for shift in series.shifts:
            yield FunctionShift(path, shift.function, shift.line, shift.before, shift.now)


def _reworks(history: History, measured: MeasuredTree, since: str) -> Iterator[Rework]:
    versions = list(measured.blobs.items())
    file_histories = history.files(versions)
    often_fixed = [
        file
        for file, file_history in enumerate(file_histories)
        if sum(visit.is_fix for visit in file_history.visits) >= reworks.FEWEST_FIXES
    ]
    history.prepare([measured.paths[file] for file in often_fixed])
    for file in often_fixed:
        outline = measured.outline(file)
        for scope, record in function_records(history, versions[file], line_owners(outline)).items():
            if scope == NO_FUNCTION or outline.functions[scope].name == TOP_LEVEL:
                continue
            function = outline.functions[scope]
            if found := reworks.rework_of(record, function.counts.code_lines):
                visit, fixes_before = found
                change, day = visit.change, iso_date(visit.change.time)
                if day >= since:
                    place = measured.paths[file], function.name, function.start_line
                    yield Rework(*place, change.id, day, change.subject, fixes_before)
