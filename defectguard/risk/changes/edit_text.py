"""What one file's edit took out and put in, as lines that say something. Lines count from 0."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from defectguard.repo.changes.comments import code_lines
from defectguard.repo.changes.patches import Edit, Hunk
from defectguard.risk.changes.added_lines import Tokens, import_lines, indentation, tokens_of

Pair = tuple[str, str]

_LAYOUT = frozenset(",;")  # formatters add and drop these
_BRACKETS = frozenset("(){}[]:")


class CodeLines:
    """One version of a file, without comments, imports and lines of nothing but brackets."""

    def __init__(self, path: str, content: bytes) -> None:
        self._path, self._content = path, content

    @cached_property
    def code(self) -> list[str]:
        code = code_lines(self._path, self._content)
        for number in list(import_lines(code)):
            code[number] = ""
        return code

    def lines(self, start: int, count: int) -> dict[int, Tokens]:
        found = enumerate(map(_said, self.code[start : start + count]), start)
        return {number: tokens for number, tokens in found if tokens}

    @cached_property
    def copies(self) -> Counter[Tokens]:
        return Counter(map(_said, self.code))

    @cached_property
    def tokens(self) -> set[str]:
        return {token for tokens in self.copies for token in tokens}

    def seam(self, line: int) -> tuple[Tokens, Tokens]:
        """What is said last before this line, and first from it on."""
        before, after = reversed(self.code[:line]), self.code[line:]
        return next(filter(None, map(_said, before)), ()), next(filter(None, map(_said, after)), ())

    @cached_property
    def seams(self) -> set[tuple[Tokens, Tokens]]:
        return set(pairwise([(), *filter(None, map(_said, self.code)), ()]))

    @cached_property
    def order(self) -> Counter[object]:
        """Each line with its depth and the line after it."""
        lines = ((indentation(line), line.strip()) for line in self.code if line.strip())
        return Counter(pairwise(lines))


class EditText:
    def __init__(self, edit: Edit, old_content: bytes, content: bytes) -> None:
        self.edit = edit
        self.old, self.new = CodeLines(edit.old_path, old_content), CodeLines(edit.path, content)

    @cached_property
    def removed(self) -> dict[Hunk, dict[int, Tokens]]:
        return {hunk: self.old.lines(hunk.old_start, hunk.old_count) for hunk in self.edit.hunks}

    @cached_property
    def added(self) -> dict[Hunk, dict[int, Tokens]]:
        return {hunk: self.new.lines(hunk.new_start, hunk.new_count) for hunk in self.edit.hunks}

    @cached_property
    def lost(self) -> Counter[Tokens]:
        """Not what only moved within the file."""
        return _counted(self.removed) - _counted(self.added)

    @cached_property
    def gained(self) -> Counter[Tokens]:
        return _counted(self.added) - _counted(self.removed)

    @cached_property
    def pairs_lost(self) -> Counter[Pair]:
        return pairs(self.lost.elements()) - pairs(self.gained.elements())

    @cached_property
    def pairs_gained(self) -> Counter[Pair]:
        """What is new in its lines, and not the rest of a line that it edited."""
        return pairs(self.gained.elements()) - pairs(self.lost.elements())


def pairs(lines: Iterable[Tokens]) -> Counter[Pair]:
    """Of neighbouring tokens. The ends of a line count as an empty one."""
    return Counter(pair for line in lines for pair in pairwise(["", *_without_brackets(line), ""]))


def _without_brackets(line: Tokens) -> Iterator[str]:
    return (token for token in line if token not in _BRACKETS)


def _counted(by_hunk: dict[Hunk, dict[int, Tokens]]) -> Counter[Tokens]:
    return Counter(tokens for lines in by_hunk.values() for tokens in lines.values())


@lru_cache(8192)  # a file's versions share most lines
def _said(line: str) -> Tokens:
    tokens = tuple(token.replace("'", '"') for token in tokens_of(line) if token not in _LAYOUT)
    return () if _BRACKETS.issuperset(tokens) else tokens
