"""A document as GitHub-flavoured Markdown."""

from urllib.parse import quote

from defectguard.report.document import (
    CODE_STYLES,
    Bar,
    Document,
    Heading,
    Paragraph,
    Piece,
    Sparkline,
    Table,
    Words,
    pieces,
)
from defectguard.report.escaping import markdown_code, markdown_text

_ALIGNMENTS = {"<": "---", ">": "--:"}


def render(document: Document, title_level: int = 2) -> str:
    blocks = []
    level = title_level
    for block in document:
        if isinstance(block, Heading):
            blocks.append(f"{'#' * level} {_inline(block.words)}")
            level = title_level + 1
        elif isinstance(block, Table):
            blocks.append(_checklist(block) if block.checklist else _table(block))
        elif isinstance(block, Paragraph) and block.only != "terminal":
            blocks.append(_inline(block.words))
    return "\n\n".join(blocks) + "\n"


def _table(table: Table) -> str:
    titles = [column.title for column in table.columns] + [detail.title for detail in table.details]
    alignments = [_ALIGNMENTS[column.align] for column in table.columns] + [_ALIGNMENTS["<"]] * len(
        table.details
    )
    lines = [map(_inline, titles), alignments, *(map(_inline, row) for row in table.rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _checklist(table: Table) -> str:
    lines, width = [], len(table.columns)
    for row in table.rows:
        lines.append(f"- [ ] {_inline(row[width - 1])}")
        details = zip(table.details, map(_inline, row[width:]), strict=True)
        lines += [f"  - {_inline(detail.title)}: {text}" for detail, text in details if text]
    return "\n".join(lines)


def _inline(words: Words) -> str:
    return "".join(map(_piece, pieces(words)))


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return markdown_text(piece)
    if isinstance(piece, Sparkline):
        return piece.drawn()
    if isinstance(piece, Bar) or not piece.text:
        return ""
    text = markdown_code(piece.text) if piece.style in CODE_STYLES else markdown_text(piece.text)
    if piece.link is None:
        return text
    # What could end the link or the table's cell is encoded; what is encoded already stays.
    return f"[{text}]({quote(piece.link, safe='%/:?#=&@+,', errors='surrogateescape')})"
