"""The small document that a result is laid out as, once, for the terminal and for Markdown.

All text in it is plain: each format escapes it.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

# Markdown sets these styles as code, and ignores the others. A terminal never wraps inside a path.
PATH_STYLES = ("place", "file")
CODE_STYLES = (*PATH_STYLES, "name", "code")


class Span(NamedTuple):
    text: str
    style: str = ""  # one of CODE_STYLES, a level, "dim", "bold" or a colour
    link: str | None = None  # Markdown only


class Bar(NamedTuple):
    """A share from 0 to 1, and a space after it. Terminal only."""

    share: float
    style: str


class Sparkline(NamedTuple):
    """A bar for each value, as high as its part of the largest. None leaves a gap."""

    values: Sequence[float | None]

    def drawn(self, bars: str = "▁▂▃▄▅▆▇█") -> str:
        largest = max(filter(None, self.values), default=1)
        top = len(bars) - 1
        return "".join(" " if each is None else bars[round(top * each / largest)] for each in self.values)


Piece = str | Span | Bar | Sparkline
Words = Piece | list[Piece]


class Heading(NamedTuple):
    """The first one is the document's title."""

    words: Words


class Paragraph(NamedTuple):
    words: Words
    indented: bool = False  # in a terminal
    only: Literal["terminal", "markdown"] | None = None


class Gap:
    """An empty line in a terminal. Markdown has one after every block."""


class Column(NamedTuple):
    title: str
    align: Literal["<", ">"] = "<"
    width: int = 0  # the least, in a terminal


class Detail(NamedTuple):
    """A column in Markdown. In a terminal, a line below its row, which starts under another column."""

    title: str
    under: int
    label: str = ""  # stands in the column before that


class Table(NamedTuple):
    """In a terminal, the last column wraps."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Words]]  # a cell for each column, then one for each detail
    details: Sequence[Detail] = ()
    # How a terminal shows it:
    titled: bool = True
    indented: bool = False
    spaced: bool = False  # an empty line after each row
    checklist: bool = False  # in Markdown, a task for each row: its last column, above its details


Block = Heading | Paragraph | Gap | Table
Document = Iterable[Block]


def pieces(words: Words) -> list[Piece]:
    return words if isinstance(words, list) else [words]


def dim(text: str) -> Span:
    return Span(text, "dim")


def place(path: str, line: int, link: str | None = None) -> Span:
    return Span(f"{path}:{line}", "place", link)
