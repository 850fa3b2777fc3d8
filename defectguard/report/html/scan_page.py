"""The data of a scan's page. Long lists are rows without field names, which scan.js puts back."""

from collections.abc import Hashable, Iterable

from msgspec.structs import asdict, astuple

from defectguard.api.browsable_scan import BrowsableScan
from defectguard.api.results import FileRisk, FunctionRisk, Region
from defectguard.report import phrases
from defectguard.report.html.document import document

Row = tuple[Hashable, ...]


class _Pool(dict[Row, int]):
    """Rows that several lists share, each stored once."""

    def numbers(self, rows: Iterable[Row]) -> list[int]:
        return [self.setdefault(row, len(self)) for row in rows]


def render(browsable: BrowsableScan, subject: str) -> str:
    scan, regions, commits = browsable.scan, _Pool(), _Pool()
    budgets = [
        {
            "budget": review.budget_lines,
            "title": phrases.review_title(review),
            "lineShare": review.lines / review.total_lines,
            "fixShare": review.expected_fix_share,
            "regions": regions.numbers(map(_region_row, review.regions)),
        }
        for review in browsable.reviews
    ]
    fixes = [commits.numbers(map(astuple, of_file)) for of_file in browsable.fixes]
    data = {
        "scan": {
            "title": phrases.scan_title(scan),
            "summary": phrases.scan_summary(scan),
            "notices": scan.notices,
            "totals": asdict(scan.totals),
            "history": asdict(scan.history),
            "hasChances": phrases.has_chances(scan.files),
            "hasSources": browsable.sources is not None,
            "bounds": {"medium": scan.level_bounds.medium, "high": scan.level_bounds.high},
            "files": [_file_row(file) for file in scan.files],
        },
        "review": {"budgets": budgets, "regions": list(regions)},
        "details": {
            "functions": [[_function_row(each) for each in file.functions] for file in scan.files],
            "fixes": fixes,
            "commits": list(commits),
        },
        "sources": browsable.sources,
    }
    return document("scan", subject, ["folders", "treemap", "table", "details", "review"], data)


def _file_row(file: FileRisk) -> Row:
    past = (file.history.changes, file.history.fixes) if file.history else (None, None)
    size = (file.metrics["lines"], file.metrics["cyclomatic"])
    return (file.path, file.language, file.risk, file.level, "; ".join(file.reasons), *size, *past)


def _function_row(function: FunctionRisk) -> Row:
    place = (function.name, function.start_line, function.end_line)
    fixes = function.history.fixes if function.history else None
    return (*place, round(function.risk, 2), function.level, function.cyclomatic, fixes)


def _region_row(region: Region) -> Row:
    place = (region.path, region.start_line, region.end_line)
    name = (phrases.region_prefix(region), region.function or "")
    return (*place, *name, f"{region.fix_share:.2%}", "; ".join(region.reasons))
