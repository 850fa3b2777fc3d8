"""One function's story."""

from defectguard.api.results import Explanation, Story, TestedFix
from defectguard.report import phrases
from defectguard.report.document import (
    Bar,
    Column,
    Detail,
    Document,
    Heading,
    Paragraph,
    Span,
    Table,
    Words,
    dim,
    place,
)
from defectguard.risk.wording import counted, line_ranges, not_run, times

MOST_FIXES = 10
_MOST_TESTS = 3


def lay_out(result: Explanation, story: Story) -> Document:
    file, function = result.file, story.function
    lines = function.end_line - function.start_line + 1
    yield Heading(
        [
            place(file.path, function.start_line),
            " ",
            Span(function.name, "name"),
            "  ",
            Span(function.level, function.level),
        ]
    )
    facts = f"{counted(lines, 'line')}, complexity {function.cyclomatic}"
    if function.history:
        changes = function.history.changes
        facts += f", changed {times(changes)}" if changes else ", unchanged in the history read"
    yield Paragraph(f"{facts}.")
    if file.fix_probability is not None:
        yield Paragraph(phrases.chance_of_a_fix(function.risk))
    yield Paragraph(f"Its file is {file.level}, ranked {result.rank:,} of {result.ranked_files:,}.")
    if sum(end - start + 1 for start, end in story.hot_lines) < lines / 2:
        yield Paragraph(f"The likeliest place for a fix: {line_ranges(story.hot_lines)}.")
    if function.coverage is not None:
        gaps = f"; {not_run(function.uncovered_lines)}" if 0 < function.coverage < 1 else ""
        yield Paragraph(f"Coverage: {phrases.coverage(function.coverage)}{gaps}.")
    yield Paragraph(phrases.history(result.history))
    if function.history:
        yield from _fixes(story.fixes)
        yield Heading("Tests that usually change with it")
        yield Paragraph(phrases.paths(story.tests) or "None found.", indented=True)
    if story.complexity:
        yield Heading("Complexity over time")
        yield _complexity(story)
    yield Heading("Next step")
    yield Paragraph(story.next_step, indented=True)


def _fixes(fixes: list[TestedFix]) -> Document:
    yield Heading(phrases.heading_of_part("Fixes", MOST_FIXES, len(fixes)))
    if not fixes:
        yield Paragraph("None in the history read.", indented=True)
        return
    yield Table(
        [Column("Commit"), Column("Date"), Column("Subject")],
        [
            [Span(fix.commit[:7], "yellow"), dim(fix.date), fix.subject, _tests(fix)]
            for fix in fixes[:MOST_FIXES]
        ],
        [Detail("Tests", 2)],
        titled=False,
        indented=True,
    )


def _tests(fix: TestedFix) -> Words:
    if not fix.tests:
        return dim("with tests that have since moved or gone" if fix.with_tests else "changed no test file")
    more = [dim(f" and {len(fix.tests) - _MOST_TESTS:,} more")] if len(fix.tests) > _MOST_TESTS else []
    return [dim("with "), *phrases.paths(fix.tests[:_MOST_TESTS]), *more]


def _complexity(story: Story) -> Table:
    now = story.function
    points = [
        (each.date, each.commit[:7], each.cyclomatic, each.lines, each.name) for each in story.complexity
    ]
    points.append(("now", "", now.cyclomatic, now.end_line - now.start_line + 1, now.name))
    most = max(point[2] for point in points)
    rows: list[list[Words]] = []
    for date, commit, cyclomatic, lines, name in points:
        figure: Words = [Bar(cyclomatic / most, "cyan"), str(cyclomatic)]
        if name != now.name:
            figure = [*figure, dim(" as "), Span(name, "code")]
        rows.append([dim(date), Span(commit, "yellow"), f"{lines:,}", figure])
    return Table(
        [Column("Date"), Column("Commit"), Column("Lines", ">"), Column("Complexity")], rows, indented=True
    )
