"""The data of a scan's page. Long lists are rows without field names, which files.js puts back."""

from collections.abc import Hashable

from msgspec.structs import asdict, astuple

from defectguard.api.browsable.scan import BrowsableFile, BrowsableScan
from defectguard.api.results import FileRisk, FixCommit, FunctionRisk, HistoryUsed, Story
from defectguard.api.trees.next_steps import function_step
from defectguard.report import phrases
from defectguard.report.html.document import Records, document
from defectguard.risk.levels import FUNCTION_BOUNDS, hundredths

_SCRIPTS = (
    *("view", "editor", "files", "folders", "filters"),
    *("treemap", "table", "reading", "review"),
    *("source", "fixes", "story", "details"),
)
_SHARE_STEPS = 10**8  # whole numbers are shorter to write than fractions


class _Pool(dict[Hashable, int]):
    """What many rows share, each stored once."""

    def number(self, entry: Hashable) -> int:
        return self.setdefault(entry, len(self))


def render(browsable: BrowsableScan, subject: str) -> str:
    scan, order, commits, steps = browsable.scan, browsable.order, _Pool(), _Pool()
    files = list(zip(scan.files, browsable.files, strict=True))
    data = {
        "scan": {
            "title": phrases.scan_title(scan),
            "summary": phrases.scan_summary(scan),
            "notices": scan.notices,
            "totals": asdict(scan.totals),
            "history": asdict(scan.history),
            "hasChances": phrases.has_chances(scan.files),
            "hasSources": browsable.sources is not None,
            "bounds": {"file": asdict(scan.level_bounds), "function": asdict(FUNCTION_BOUNDS)},
            "levelLegend": phrases.level_legend(scan.level_bounds),
            "restsOnSize": browsable.rests_on_size,
            "files": [_file_row(*each) for each in files],
        },
        "order": {
            "file": order.file,
            "function": order.function,
            "start": order.start_line,
            "lines": order.lines,
            "weight": [max(1, round(share * _SHARE_STEPS)) for share in order.fix_share],
            "boilerplate": list(map(int, order.boilerplate)),
        },
        "details": Records(_details(*each, scan.history, commits, steps) for each in files),
        "commits": Records(commits),
        "steps": Records(steps),
        "sources": Records(browsable.sources or []),
    }
    return document("scan", subject, browsable.links, _SCRIPTS, data)


def _file_row(file: FileRisk, more: BrowsableFile) -> tuple[object, ...]:
    activity = (file.history.changes, file.history.fixes) if file.history else (None, None)
    size = (file.metrics["lines"], more.length, file.metrics["cyclomatic"])
    risk = hundredths(file.risk) / 100
    row = (file.path, file.language, risk, file.level, "; ".join(file.reasons), *size, *activity)
    return row if file.coverage is None else (*row, file.coverage)


def _details(
    file: FileRisk, more: BrowsableFile, history: HistoryUsed, commits: _Pool, steps: _Pool
) -> tuple[object, ...]:
    def numbers(fixes: list[FixCommit]) -> list[int]:
        return [commits.number(astuple(fix)) for fix in fixes]

    rows = []
    for function, fixes, story in zip(file.functions, more.function_fixes, more.stories, strict=True):
        place = (function.name, function.start_line, function.end_line)
        figures = (hundredths(function.risk) / 100, function.level, function.cyclomatic)
        row = (*place, *figures, numbers(fixes), steps.number(function_step(function, fixes, history)))
        extras = _extras(function, story)
        rows.append((*row, extras) if extras else row)
    return rows, numbers(more.fixes)


def _extras(function: FunctionRisk, story: Story | None) -> dict[str, object]:
    """What only some functions have."""
    extras: dict[str, object] = {}
    if function.coverage is not None:
        extras |= {"coverage": function.coverage, "uncovered": function.uncovered_lines}
    if story:
        extras["story"] = {
            "tests": story.tests,
            "testsOfFix": {fix.commit: fix.tests for fix in story.fixes},
            "versions": list(map(asdict, story.complexity)),
        }
    return extras
