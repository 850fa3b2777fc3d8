"""One version of a source file: its functions, and which lines and tokens are each one's own."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from defectguard.metrics.languages import NOTEBOOK_SUFFIX, READ_AS, suffix_of
from defectguard.metrics.owners import NO_FUNCTION as NO_FUNCTION
from defectguard.metrics.owners import line_owners
from defectguard.metrics.records import ANONYMOUS, Outline
from defectguard.metrics.vocabulary import Vocabulary
from defectguard.text import decode

if TYPE_CHECKING:
    from defectguard.metrics.reading import Reading

_IGNORE = re.compile(r"defectguard: *ignore(?P<file>-file)?(?![\w-])", re.IGNORECASE)
_LEADS_IN = ("@", "[", "#[", "template")  # decorators and the like, between a comment and its function


class SourceText:
    """Lines count from 0. Functions are known by their position in `functions`."""

    def __init__(self, path: str, content: bytes, outline: Outline) -> None:
        self._suffix, self._content = suffix_of(path), content
        self.outline, self.functions = outline, outline.functions

    @cached_property
    def lines(self) -> list[str]:
        text = decode(self._content)
        return text.split("\n" if "\n" in text else "\r")

    @cached_property
    def owners(self) -> list[int]:
        return line_owners(self.outline)

    def owner(self, line: int) -> int:
        """NO_FUNCTION outside functions, and past the end."""
        return self.owners[line] if line < len(self.owners) else NO_FUNCTION

    def own_lines(self, function: int) -> list[int]:
        span = self.functions[function]
        return [line for line in range(span.start_line - 1, span.end_line) if self.owners[line] == function]

    def name(self, function: int) -> str:
        span = self.functions[function]
        if span.name != ANONYMOUS:
            return span.name
        around = (f for f in reversed(self.functions[:function]) if f.end_line >= span.end_line)
        holder = next((f.name for f in around if f.name != ANONYMOUS), None)
        return f"{ANONYMOUS} in {holder}" if holder else ANONYMOUS

    def tokens(self, function: int) -> list[str]:
        return self.tokens_in(self.own_lines(function))

    def tokens_in(self, lines: Iterable[int]) -> list[str]:
        return [token for line in lines for token in self._line_tokens.get(line, ())]

    @cached_property
    def names(self) -> set[str]:
        """The identifiers of the whole file."""
        reading, _ = self._reading
        return Vocabulary(reading.tokens, reading.language).names

    def has_inline_tests_in(self, lines: set[int]) -> bool:
        """Rust keeps its unit tests in the file that they test."""
        if self._suffix != ".rs" or b"test" not in self._content:
            return False
        return any(line - 1 in lines for line in self._reading[0].test_lines)

    def is_silenced(self, function: int) -> bool:
        """By a comment inside the function or right above it, or by one for the whole file."""
        if not self._ignores:
            return False
        if function == NO_FUNCTION:
            return any(self._ignores.values())
        first = self.functions[function].start_line - 1
        while first > 0 and self._leads_in(first - 1):
            first -= 1
        covered = {*range(first, self.functions[function].start_line), *self.own_lines(function)}
        return any(whole_file or line in covered for line, whole_file in self._ignores.items())

    def _leads_in(self, line: int) -> bool:
        text = self.lines[line].strip()
        is_comment = bool(text) and not self.outline.line_tokens[line]
        # C may put the return type on a line of its own.
        is_type = (
            bool(text) and not self.lines[line][0].isspace() and bool(re.fullmatch(r"\w+ [\w *]+", text))
        )
        return self.owners[line] == NO_FUNCTION and (is_comment or is_type or text.startswith(_LEADS_IN))

    @cached_property
    def _ignores(self) -> dict[int, bool]:
        found = {line: match for line, text in enumerate(self.lines) if (match := _IGNORE.search(text))}
        return {
            line: bool(match["file"])
            for line, match in found.items()
            if not any(match[0] in token for token in self._line_tokens.get(line, ()))  # a string
        }

    @cached_property
    def _reading(self) -> tuple[Reading, list[int] | range]:
        """A second pass, made only where a finding hangs on it, and the line on disk of each line read."""
        from defectguard.metrics.notebook import read_notebook
        from defectguard.metrics.parsers import read  # cached outlines need no parser

        lines = [line.removesuffix("\r").replace("\r", " ") for line in self.lines]
        suffix = self._suffix
        on_disk: list[int] | range = range(1, len(lines) + 1)
        if suffix == NOTEBOOK_SUFFIX:
            script = read_notebook("\n".join(lines))
            lines, suffix, on_disk = script.lines, script.suffix, script.disk_lines
        return read(lines, READ_AS[suffix]), on_disk

    @cached_property
    def _line_tokens(self) -> dict[int, list[str]]:
        reading, on_disk = self._reading
        by_line: dict[int, list[str]] = {}
        for line, tokens in zip(on_disk, reading.tokens_by_line(), strict=True):
            by_line.setdefault(line - 1, []).extend(tokens)
        return by_line
