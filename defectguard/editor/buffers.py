"""One version of an editor's text."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from functools import cached_property

from defectguard.text import decode

_NOT_ASCII = re.compile(rb"[\x80-\xff]+")


@dataclass(frozen=True)
class Buffer:
    text: str

    def content(self, saved: bytes) -> bytes:
        """Lines that are on disk in Latin-1 or the like keep their bytes, or they would seem edited."""
        legacy = {
            _NOT_ASCII.sub(b"?", line): line
            for line in saved.splitlines(keepends=True)
            if not line.isascii() and "\ufffd" in decode(line)
        }
        text = self.text
        if saved.startswith(BOM_UTF8):  # which editors leave out of a buffer
            text = "\ufeff" + text.removeprefix("\ufeff")
        lines = text.encode(errors="replace").splitlines(keepends=True)
        return b"".join(
            line if line.isascii() else legacy.get(_NOT_ASCII.sub(b"?", line), line) for line in lines
        )

    @cached_property
    def line_end(self) -> str:
        first, found, _ = self.text.partition("\n")
        if not found:
            return "\r" if "\r" in first else "\n"
        return "\r\n" if first.endswith("\r") else "\n"

    @cached_property
    def lines(self) -> list[str]:
        """As git and editors count them. pygls also ends a line at a form feed or U+2028."""
        return [line.removesuffix("\r") for line in self.text.split(self.line_end[-1])]

    def indentation(self, line: int) -> str:
        text = self.lines[line]
        return text[: len(text) - len(text.lstrip(" \t"))]

    def with_line(self, line: int, text: str) -> "Buffer":
        """With `text`, which has its own line end, put in before this line."""
        rest = self.text.split(self.line_end[-1], line)[-1]
        return Buffer(self.text[: len(self.text) - len(rest)] + text + rest)
