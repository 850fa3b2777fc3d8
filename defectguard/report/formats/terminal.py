"""A document as styled text. Prose wraps at spaces; paths are never cut, so they can be copied."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from rich.cells import cell_len

from defectguard.report.document import (
    PATH_STYLES,
    Bar,
    Document,
    Gap,
    Heading,
    Paragraph,
    Span,
    Sparkline,
    Table,
    Words,
    dim,
    pieces,
)
from defectguard.report.escaping import printable

STYLES = {
    "high": "bold red",
    "medium": "yellow",
    "low": "green",
    "place": "cyan",
    "file": "bold",
    "name": "bold",
    "code": "none",
}
WIDEST = 110  # longer lines of prose are hard to read
NARROWEST_PROSE = 30
BAR_CELLS = 8
GUTTER = "  "


class Styled(list[Span]):
    """Text in STYLES. rich's own type would add a tenth to a short run, which needs it only for colour."""

    @property
    def plain(self) -> str:
        return "".join([span.text for span in self])

    @property
    def width(self) -> int:
        return cell_len(self.plain)

    def placed(self) -> Iterator[tuple[int, Span]]:
        """Each span with its start."""
        return zip(accumulate((len(span.text) for span in self), initial=0), self, strict=False)

    def cut(self, start: int, end: int) -> "Styled":
        return Styled(
            Span(span.text[max(start - at, 0) : end - at], span.style)
            for at, span in self.placed()
            if at < end and at + len(span.text) > start
        )


def render(document: Document, width: int = 80, *, unicode: bool = True) -> Styled:
    """Only a line with a long path or word exceeds `width`."""
    screen = _Screen(min(width, WIDEST), unicode)
    lines: list[Styled] = []
    for block in document:
        if isinstance(block, Gap | Heading) and lines and lines[-1].plain:
            lines.append(Styled())
        if isinstance(block, Heading):
            lines += screen.wrapped(Styled(), block.words, "bold")
        elif isinstance(block, Table):
            lines += screen.table(block)
        elif isinstance(block, Paragraph) and block.only != "markdown":
            lines += screen.wrapped(_margin(block.indented), block.words)
    return Styled([span for line in lines for span in (Span("\n"), *line)][1:])


class _Screen:
    def __init__(self, width: int, unicode: bool) -> None:
        self.width = width
        self.full, self.empty = ("█", "░") if unicode else ("#", ".")
        self.unicode = unicode

    def text(self, words: Words, plain_style: str = "") -> Styled:
        text = Styled()
        for piece in pieces(words):
            if isinstance(piece, Bar):
                filled = round(piece.share * BAR_CELLS)
                text += [Span(self.full * filled, piece.style), dim(self.empty * (BAR_CELLS - filled))]
                text.append(Span(" "))
            elif isinstance(piece, Sparkline):
                text.append(Span(piece.drawn() if self.unicode else piece.drawn("_.-=#")))
            elif isinstance(piece, Span):
                text.append(Span(printable(piece.text), piece.style))
            else:
                text.append(Span(printable(piece), plain_style))
        return text

    def wrapped(self, margin: Styled, words: Words, plain_style: str = "") -> Iterator[Styled]:
        text = self.text(words, plain_style)
        room = max(self.width - margin.width, NARROWEST_PROSE)
        for start, end in pairwise([0, *_breaks(text, room), len(text.plain)]):
            line = Styled(margin + text.cut(start, end))
            yield line.cut(0, len(line.plain.rstrip()))
            margin = Styled([Span(" " * margin.width)])

    def table(self, table: Table) -> Iterator[Styled]:
        columns = table.columns
        fixed = columns if columns[-1].align == ">" else columns[:-1]
        titles: list[Words] = [dim(column.title) for column in columns]
        rows = [titles, *table.rows] if table.titled else table.rows
        cells = [[self.text(cell) for cell in row[: len(fixed)]] for row in rows]
        widths = [max([each.width, *(row[at].width for row in cells)]) for at, each in enumerate(fixed)]

        def margin(leading: list[Styled]) -> Styled:
            text = _margin(table.indented)
            for cell, column, width in zip(leading, fixed, widths, strict=False):
                padding = Span(" " * (width - cell.width))
                text += [*cell, padding] if column.align == "<" else [padding, *cell]
                text.append(Span(GUTTER))
            return text

        for row, leading in zip(rows, cells, strict=True):
            yield from self.wrapped(margin(leading), row[len(fixed)] if len(fixed) < len(columns) else "")
            if row is titles:
                continue
            for detail, words in zip(table.details, row[len(columns) :], strict=True):
                if self.text(words).plain:
                    label = [*[Styled()] * (detail.under - 1), self.text(dim(detail.label))]
                    yield from self.wrapped(margin(label), words)
            if table.spaced:
                yield Styled()


def _margin(indented: bool) -> Styled:
    return Styled([Span(GUTTER)] if indented else [])


def _breaks(text: Styled, room: int) -> list[int]:
    if text.width <= room:
        return []
    whole = [(at, at + len(span.text)) for at, span in text.placed() if span.style in PATH_STYLES]
    plain = text.plain
    starts = [
        gap.end()
        for gap in re.finditer(" +", plain)
        if not any(first < gap.end() < last for first, last in whole)
    ]
    breaks, line_start = [], 0
    for start, end in zip(starts, [*starts[1:], len(plain)], strict=False):
        if cell_len(plain[line_start:end].rstrip()) > room and plain[line_start:start].strip():
            breaks.append(start)
            line_start = start
    return breaks
