"""Which parser reads a text. Each is loaded only when a file needs it."""

import re

from defectguard.metrics.by_tree_sitter.grammars import GRAMMARS
from defectguard.metrics.limits import check_text
from defectguard.metrics.reading import Reading

_BEFORE_LINE_END = re.compile(r"(?<=[^\0-\x7f])\\$")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_BEFORE_QUOTE = re.compile(r'(?<=[^\0-\x7f])\\(?=")')


def read(lines: list[str], suffix: str) -> Reading:
    """`suffix` is a value of `READ_AS`. Any error but `UnmeasurableError` means that a parser is broken."""
    source = "\n".join(lines) + "\n"
    check_text(source, lines)
    if "\ufffd" in source:
        source = "\n".join(map(_without_false_backslashes, lines)) + "\n"
    if suffix in GRAMMARS:
        from defectguard.metrics.by_tree_sitter.reading import read_with_tree_sitter

        return read_with_tree_sitter(source, GRAMMARS[suffix])
    from defectguard.metrics.by_lizard.reading import read_with_lizard

    return read_with_lizard(source, lines, suffix)


def _without_false_backslashes(line: str) -> str:
    """In Shift-JIS and Big5, a letter may end in a backslash's byte, which escapes no line end or quote."""
    if line.isascii():
        return line
    line = _BEFORE_LINE_END.sub("_", line)
    has_open_string = '"' in _STRING.sub("", line)
    return _BEFORE_QUOTE.sub("_", line) if has_open_string else line
