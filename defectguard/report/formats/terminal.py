"""A document as styled text. Prose wraps at spaces; paths are never cut, so they can be copied."""

import re
from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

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


def render(document: Document, width: int = 80, *, unicode: bool = True) -> Text:
    """Text in STYLES. Only a line with a long path or word exceeds `width`."""
    screen = _Screen(min(width, WIDEST), unicode)
    lines: list[Text] = []
    for block in document:
        if isinstance(block, Gap):
            if lines and lines[-1]:
                lines.append(Text())
        elif isinstance(block, Heading):
            if lines and lines[-1]:
                lines.append(Text())
            lines += screen.wrapped(Text(), block.words, "bold")
        elif isinstance(block, Table):
            lines += screen.table(block)
        elif isinstance(block, Paragraph) and block.only != "markdown":
            lines += screen.wrapped(Text(GUTTER if block.indented else ""), block.words)
    return Text("\n").join(lines)


class _Screen:
    def __init__(self, width: int, unicode: bool) -> None:
        self.width = width
        self.full, self.empty = ("█", "░") if unicode else ("#", ".")
        self.unicode = unicode

    def text(self, words: Words, plain_style: str = "") -> Text:
        text = Text()
        for piece in pieces(words):
            if isinstance(piece, Bar):
                filled = round(piece.share * BAR_CELLS)
                text.append(self.full * filled, piece.style)
                text.append(self.empty * (BAR_CELLS - filled), "dim")
                text.append(" ")
            elif isinstance(piece, Sparkline):
                text.append(piece.drawn() if self.unicode else piece.drawn("_.-=#"))
            elif isinstance(piece, Span):
                text.append(printable(piece.text), piece.style)
            else:
                text.append(printable(piece), plain_style)
        return text

    def wrapped(self, margin: Text, words: Words, plain_style: str = "") -> Iterator[Text]:
        text = self.text(words, plain_style)
        room = max(self.width - margin.cell_len, NARROWEST_PROSE)
        for part in text.divide(_breaks(text, room)):
            line = margin + part
            line.rstrip()
            yield line
            margin = Text(" " * margin.cell_len)

    def table(self, table: Table) -> Iterator[Text]:
        columns = table.columns
        fixed = columns if columns[-1].align == ">" else columns[:-1]
        titles: list[Words] = [dim(column.title) for column in columns]
        rows = [titles, *table.rows] if table.titled else table.rows
        cells = [[self.text(cell) for cell in row[: len(fixed)]] for row in rows]
        widths = [max([each.width, *(row[at].cell_len for row in cells)]) for at, each in enumerate(fixed)]

        def margin(leading: list[Text]) -> Text:
            text = Text(GUTTER if table.indented else "")
            for cell, column, width in zip(leading, fixed, widths, strict=False):
                padding = " " * (width - cell.cell_len)
                parts = (cell, padding) if column.align == "<" else (padding, cell)
                text.append(Text.assemble(*parts, GUTTER))
            return text

        for row, leading in zip(rows, cells, strict=True):
            yield from self.wrapped(margin(leading), row[len(fixed)] if len(fixed) < len(columns) else "")
            if row is titles:
                continue
            for detail, words in zip(table.details, row[len(columns) :], strict=True):
                if self.text(words):
                    label = [*[Text()] * (detail.under - 1), self.text(dim(detail.label))]
                    yield from self.wrapped(margin(label), words)
            if table.spaced:
                yield Text()


def _breaks(text: Text, room: int) -> list[int]:
    whole = [span for span in text.spans if span.style in PATH_STYLES]
    plain = text.plain
    starts = [
        gap.end()
        for gap in re.finditer(" +", plain)
        if not any(span.start < gap.end() < span.end for span in whole)
    ]
    breaks, line_start = [], 0
    for start, end in zip(starts, [*starts[1:], len(plain)], strict=False):
        if cell_len(plain[line_start:end].rstrip()) > room and plain[line_start:start].strip():
            breaks.append(line_start := start)
    return breaks
