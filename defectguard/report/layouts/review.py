"""The lines most worth reading."""

from defectguard.api.results import Region, ReviewResult
from defectguard.report import phrases
from defectguard.report.document import (
    Column,
    Detail,
    Document,
    Gap,
    Heading,
    Paragraph,
    Span,
    Table,
    Words,
    dim,
)


def lay_out(result: ReviewResult) -> Document:
    yield Heading(phrases.review_title(result))
    yield Gap()
    yield Table(
        [Column("#", ">"), Column("Lines", ">"), Column("Fixes", ">"), Column("Where")],
        [_row(rank, region) for rank, region in enumerate(result.regions, 1)],
        [Detail("Why", 3)],
    )
    yield Gap()
    yield Paragraph(phrases.history(result.history))


def _row(rank: int, region: Region) -> list[Words]:
    where = Span(f"{region.path}:{region.start_line}-{region.end_line}", "place")
    return [
        dim(str(rank)),
        str(region.end_line - region.start_line + 1),
        f"{region.fix_share:.2%}",
        [where, f" {phrases.region_prefix(region)}", Span(region.function or "", "name")],
        dim("; ".join(region.reasons)),
    ]
