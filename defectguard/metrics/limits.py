"""Limits on source text. Past them, the parsers take quadratic time or run out of stack."""

import re
from itertools import compress, count

MAX_LINE_CHARACTERS = 200_000
MAX_NESTING = 256
MAX_RUN = 1000
MAX_WHITE_SPACE = 10_000

TOO_DEEP = f"nested over {MAX_NESTING} levels deep"

_MARK = r"""["'`\\/*(\[{<=]"""
_RUN = re.compile(rf"(?<!{_MARK}){_MARK}{{{MAX_RUN + 1}}}")
_OPEN_ANGLES = re.compile(r"<[^<>;(){}=]++(?:<[^<>;(){}=]++)+")
_WHITE_SPACE = re.compile(rf"\n\s{{{MAX_WHITE_SPACE}}}")

# From each opener that is never closed, a tokeniser searches to the end of the file.
_LAST_CLOSERS = {
    '\\"': re.compile(r'.*(?<!\\)"', re.S),
    "\\'": re.compile(r".*(?<!\\)'", re.S),
    'R"(': re.compile(r'.*\)"', re.S),
    "[[": re.compile(r".*\]\]", re.S),
    "/*": re.compile(r".*\*/", re.S),
}
_MAX_CHARACTERS_SEARCHED = 200_000_000


class UnmeasurableError(ValueError):
    """Its message is the cause."""


def check_text(source: str, lines: list[str]) -> None:
    for index in compress(count(), map(MAX_RUN.__lt__, map(len, lines))):
        if len(lines[index]) > MAX_LINE_CHARACTERS:
            raise UnmeasurableError(f"line {index + 1} has over {MAX_LINE_CHARACTERS:,} characters")
        if _RUN.search(lines[index]):
            raise UnmeasurableError(f"line {index + 1} has over {MAX_RUN:,} quotes or brackets in a row")
    if _WHITE_SPACE.search(source):
        raise UnmeasurableError(f"over {MAX_WHITE_SPACE:,} characters of white space in a row")
    if source.count("<") > MAX_RUN and any(run.count("<") > MAX_RUN for run in _OPEN_ANGLES.findall(source)):
        raise UnmeasurableError(TOO_DEEP)
    if len(source) ** 2 <= 2 * _MAX_CHARACTERS_SEARCHED:  # each opener is two characters or more
        return
    for opener, last_closer in _LAST_CLOSERS.items():
        if source.count(opener) * len(source) > _MAX_CHARACTERS_SEARCHED:
            closed = last_closer.match(source)
            rest = source[closed.end() :] if closed else source
            if (unclosed := rest.count(opener)) * len(rest) > _MAX_CHARACTERS_SEARCHED:
                raise UnmeasurableError(f"{opener} occurs {unclosed:,} times and is never closed")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnmeasurableError(TOO_DEEP)
