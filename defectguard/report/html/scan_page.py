"""The data of a scan's page. Long lists are rows without field names, which files.js puts back."""

from msgspec.structs import asdict

from defectguard.api.browsable_scan import BrowsableFile, BrowsableScan
from defectguard.api.results import FixCommit, FunctionRisk
from defectguard.report import phrases
from defectguard.report.html.document import Records, document
from defectguard.risk.levels import FUNCTION_BOUNDS, hundredths

_SCRIPTS = (
    *("view", "editor", "files", "folders", "filters"),
    *("treemap", "table", "reading", "review"),
    *("source", "fixes", "details"),
)
_SHARE_STEPS = 10**8  # whole numbers are shorter to write than fractions


class _Commits(dict[FixCommit, int]):
    """Each is stored once, however many files it fixed."""

    def numbers(self, fixes: list[FixCommit]) -> list[int]:
        return [self.setdefault(fix, len(self)) for fix in fixes]


def render(browsable: BrowsableScan, subject: str) -> str:
    scan, order, commits = browsable.scan, browsable.order, _Commits()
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
            "listed": len(scan.files),
            "files": [_file_row(file) for file in browsable.files],
        },
        "order": {
            "file": order.file,
            "function": order.function,
            "start": order.start_line,
            "lines": order.lines,
            "weight": [max(1, round(share * _SHARE_STEPS)) for share in order.fix_share],
            "boilerplate": list(map(int, order.boilerplate)),
        },
        "details": Records(_details(file, commits) for file in browsable.files),
        "commits": Records((fix.commit, fix.date, fix.subject, fix.evidence) for fix in commits),
        "sources": Records(browsable.sources or []),
    }
    return document("scan", subject, browsable.links, _SCRIPTS, data)


def _file_row(browsable: BrowsableFile) -> tuple[object, ...]:
    file = browsable.risk
    past = (file.history.changes, file.history.fixes) if file.history else (None, None)
    size = (file.metrics["lines"], browsable.length, file.metrics["cyclomatic"])
    risk = hundredths(file.risk) / 100
    return (file.path, file.language, risk, file.level, "; ".join(file.reasons), *size, *past)


def _details(file: BrowsableFile, commits: _Commits) -> tuple[object, ...]:
    functions = zip(file.risk.functions, file.function_fixes, strict=True)
    rows = [_function_row(function, commits.numbers(fixes)) for function, fixes in functions]
    return rows, commits.numbers(file.fixes)


def _function_row(function: FunctionRisk, fixes: list[int]) -> tuple[object, ...]:
    place = (function.name, function.start_line, function.end_line)
    return (*place, hundredths(function.risk) / 100, function.level, function.cyclomatic, fixes)
