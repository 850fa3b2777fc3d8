"""One page for the reviewer: how risky a change is, its findings, what to read first, and which tests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from defectguard.api.change_results import CheckResult, Finding
from defectguard.report import phrases
from defectguard.report.document import (
    Column,
    Detail,
    Document,
    Gap,
    Heading,
    Paragraph,
    Piece,
    Span,
    Table,
    Words,
    dim,
    place,
)
from defectguard.report.layouts.review_change import reading_table
from defectguard.risk.wording import counted

if TYPE_CHECKING:
    from defectguard.repo.hosts import Host

_MOST_NAMED = 20  # unjudged files, for each reason
_FINDINGS_ON_A_SCREEN = 5
_TYPICAL, _TOP = 50, 100  # percentiles


def lay_out(result: CheckResult, host: Host | None = None) -> Document:
    """With a `host`, places link to the lines of the commit `result.head`."""
    yield from _page(result, result.findings, _Links(host, result.head))


def one_screen(result: CheckResult, host: Host | None, *, with_rest: bool) -> Document:
    """Findings past the first few follow at the end, or are left to the job summary."""
    links, rest = _Links(host, result.head), result.findings[_FINDINGS_ON_A_SCREEN:]
    where = "They follow at the end." if with_rest else "The job summary has them."
    yield from _page(result, result.findings[:_FINDINGS_ON_A_SCREEN], links, where)
    yield from (Paragraph(f"Note: {notice}") for notice in result.notices)
    if rest and with_rest:
        yield Heading("More findings")
        yield _findings(rest, links)


def in_brief(result: CheckResult) -> CheckResult:
    """What the hook shows: of a plain change, no more than the title and what could not be judged."""
    return replace(result, reasons=[], read_first=[], tests=[]) if result.plain else result


def how_risky(result: CheckResult) -> str:
    """One sentence, for a result that has `reasons`."""
    why = "; ".join(result.reasons)
    if result.percentile is None:
        judgement = f"has a risk of {result.risk:.2f}"
    elif result.percentile == _TOP:
        judgement = "is riskier than any recent commit"
    elif result.percentile >= _TYPICAL:
        judgement = f"is riskier than {phrases.whole_percent(result.percentile)} of recent commits"
    else:
        judgement = "is less risky than most recent commits"
    if undone := sum(each.kind == "undoes-fix" for each in result.findings):
        fixes = "an earlier fix" if undone == 1 else f"{undone:,} earlier fixes"
        return f"This change undoes {fixes}; apart from that, it {judgement}: {why}."
    return f"This change {judgement}: {why}."


class _Links(NamedTuple):
    host: Host | None
    head: str | None

    def lines(self, path: str, first: int, last: int) -> str | None:
        return self.host.lines_url(self.head, path, first, last) if self.host and self.head else None

    def with_commit(self, text: str, commit: str | None) -> list[Piece]:
        if not (self.host and commit and commit[:7] in text):
            return [text]
        before, name, after = text.partition(commit[:7])
        return [before, Span(name, "code", self.host.commit_url(commit)), after]


def _page(result: CheckResult, findings: Sequence[Finding], links: _Links, rest: str = "") -> Document:
    if result.reasons and result.files:
        yield Paragraph(how_risky(result))
    yield Heading(check_title(result))
    if findings:
        yield Gap()
        yield _findings(findings, links)
    if more := len(result.findings) - len(findings):
        yield Paragraph(f"And {more:,} more. {rest}")
    if _is_worth_an_order(result):
        yield Heading("Read first")
        yield reading_table(result.read_first, links.lines)
    yield from _tests(result)
    closing = [*_partners(result), *_unjudged(result)]
    if closing and (result.tests or _is_worth_an_order(result)):
        yield Gap()
    yield from closing
    if result.files:
        yield Paragraph(["defectguard. ", phrases.history(result.history)], only="markdown")


def _is_worth_an_order(result: CheckResult) -> bool:
    first = result.read_first
    return len(first) > 1 or any(
        each.uncovered_lines or result.risky or result.adds_much_complexity for each in first
    )


def _findings(findings: Sequence[Finding], links: _Links) -> Table:
    return Table(
        [Column("Level", width=6), Column("Finding")],
        [_row(finding, links) for finding in findings],
        [Detail("Why", 1, "  why"), Detail("Next step", 1, "  next")],
        titled=False,
        spaced=True,
    )


def _tests(result: CheckResult) -> Document:
    if result.tests:
        yield Heading(tests_title(result))
        rows: list[list[Words]] = []
        for rank, each in enumerate(result.tests, 1):
            why = f"changed here; {each.reason}" if each.changed else each.reason
            rows.append([dim(str(rank)), Span(each.path, "file"), why])
        yield Table([Column("#", ">"), Column("Test")], rows, [Detail("Why", 1)], titled=False)
    elif words := no_tests(result):
        yield Paragraph(words)


def tests_title(result: CheckResult) -> str:
    return "Tests to run" if result.tests_changed else "Tests to run or extend (none changed)"


def no_tests(result: CheckResult) -> str:
    """What there is to say, if anything, where no test can be named."""
    if not result.tests_changed and (result.findings or result.risky):
        return "No test changed, and no test file seems to go with these files."
    return ""


def _partners(result: CheckResult) -> Document:
    if result.partners:
        words: list[Piece] = []
        for each in result.partners:
            words += [
                ", " if words else "Usually changed too: ",
                Span(each.path, "file"),
                f" ({each.reason})",
            ]
        yield Paragraph([*words, "."])


def finding_label(finding: Finding) -> str:
    return "advice" if finding.advice_only else finding.level


def check_title(result: CheckResult) -> str:
    if not result.files and result.unjudged:
        return f"No file could be judged in the {result.compared}"
    if not result.files:
        return f"No product code to judge in the {result.compared}"
    found = counted(len(result.findings), "finding") if result.findings else "No findings"
    silenced = f", {result.silenced:,} silenced" if result.silenced else ""
    return f"{found} in the {result.compared} ({counted(result.files, 'file')}{silenced})"


def _row(finding: Finding, links: _Links) -> list[Words]:
    where = place(finding.path, finding.line, links.lines(finding.path, finding.line, finding.line))
    return [
        Span(finding_label(finding), "dim" if finding.advice_only else finding.level),
        [where, " ", Span(finding.function, "name"), f" {finding.headline}"],
        links.with_commit("; ".join(finding.evidence), finding.fix),
        finding.next_step,
    ]


def _unjudged(result: CheckResult) -> Document:
    by_reason: dict[str, list[str]] = defaultdict(list)
    for each in result.unjudged:
        by_reason[each.reason].append(each.path)
    for reason, paths in by_reason.items():
        words: list[Piece] = ["Not judged: ", Span(paths[0], "file")]
        for path in paths[1:_MOST_NAMED]:
            words += [", ", Span(path, "file")]
        if len(paths) > _MOST_NAMED:
            words.append(f" and {len(paths) - _MOST_NAMED:,} more, which the JSON format lists")
        yield Paragraph([*words, f" ({reason})."])
