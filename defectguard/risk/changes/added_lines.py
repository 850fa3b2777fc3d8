"""The lines that a change added, and which of them are new logic. Lines count from 0.

Lines are split into words here by one pattern for all languages, so that the weights do not hang on a parser.
"""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from defectguard.metrics.owners import NO_FUNCTION
from defectguard.metrics.records import ANONYMOUS, TOP_LEVEL, FunctionMetrics
from defectguard.repo.changes.comments import code_lines
from defectguard.repo.changes.patches import Edit, Hunk
from defectguard.risk.changes.source_text import SourceText
from defectguard.text import split_lines

Tokens = tuple[str, ...]

BRANCHING = frozenset({"if", "elif", "elsif", "unless", "while", "guard"})
JOINING = frozenset({"&&", "||", "and", "or"})
_OTHER_KEYWORDS = """
    else for foreach in of loop return break continue goto throw raise not is null nil None NULL nullptr
    undefined true false True False new await async try catch except finally rescue defer case switch when
    def func fn function class struct interface enum impl public private protected static export pub override
    virtual const let var auto val this self as end do sizeof typeof with yield
"""
_KEYWORDS = BRANCHING | JOINING | frozenset(_OTHER_KEYWORDS.split())
_MIXED_FILES = (".rs", ".ipynb")  # only their parser can tell their tests or outputs from their code
_LONGEST_LINE = 400  # characters; the rest of a longer line is data
_TOKEN = re.compile(
    r"""
    "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | \d[\w.]* | [\w$]+ | &&|\|\||[=!<>:]==?|=>|->|::|\?[.?] | \S
    """,
    re.VERBOSE,
)
_INDENT = re.compile(r"\n([ \t]++)\S")
_IMPORT = re.compile(
    r"""
    ^[ \t]*(?:
        (?: import | from[ ]\S+[ ]import | (?:pub[ ])?use | export(?:[ ]type)?(?=[ ]\{) )[ ](?![=:])
        (?: [^\n(){}]*[({][^(){}]*[)}] )?
      | \#[ ]*include\b | using[ ][\w. =]+; | package[ ][\w.]+;?[ \r]*$ | require(?:_relative)?[ ]['"]
      | export[ ]\*[ ] | (?:const|var)[ ][\w{}, ]+=[ ]require\([^()\n]*\);?[ \r]*$
    ).*
    """,
    re.VERBOSE | re.MULTILINE,
)


class Line(NamedTuple):
    file: "ChangedFile"
    hunk: Hunk
    number: int
    tokens: Tokens
    names: frozenset[str]

    @property
    def text(self) -> str:
        return self.file.code[self.number]


class FunctionFacts(NamedTuple):
    is_new: bool = False
    gained_branches: int = 0
    fixes: int = 0
    rewritten_fix: str = ""  # the commit of a fix whose lines stood at `fix_place`
    fix_place: range = range(0)


@dataclass(eq=False)
class ChangedFile:
    edit: Edit
    old_content: bytes
    content: bytes
    written: Set[int]  # neither moved nor reformatted
    left_out_as: str | None = None  # "test", "generated" and the like
    fixes: int = 0  # in the file's past
    # The rest shapes regions and reasons. The weights need none of it, so training parses no file.
    text: SourceText | None = None
    function_facts: dict[int, FunctionFacts] = field(default_factory=dict)
    uncovered: Set[int] = frozenset()

    @cached_property
    def code(self) -> list[str]:
        return code_lines(self.edit.path, self.content)

    @cached_property
    def old_code(self) -> list[str]:
        return code_lines(self.edit.old_path, self.old_content)

    @cached_property
    def added(self) -> dict[int, Hunk]:
        """In order, without the blank lines."""
        lines = split_lines(self.content)
        return {
            number: hunk
            for hunk in self.edit.hunks
            for number in range(hunk.new_start, min(hunk.new_start + hunk.new_count, len(lines)))
            if lines[number].strip()
        }

    @cached_property
    def logic(self) -> list[Line]:
        """The written lines of product code, but for comments and imports."""
        if self.left_out_as or not self.written:
            return []
        imports = set(import_lines(self.code))
        lines = []
        for number, hunk in self.added.items():
            if number in self.written and number not in imports and self.has_code(number):
                tokens = tokens_of(self.code[number])
                lines.append(Line(self, hunk, number, tokens, frozenset(filter(is_name, tokens))))
        return lines

    def has_code(self, number: int) -> bool:
        if self.text and self.edit.path.endswith(_MIXED_FILES):
            return any(self.text.outline.line_tokens[number : number + 1])
        return bool(self.code[number].strip())

    def is_moved(self, number: int) -> bool:
        """Or only reformatted."""
        return number not in self.written and self.has_code(number)

    def function_at(self, number: int) -> int:
        """A callback is read as part of the function that holds it."""
        return self._holders[self.text.owner(number)] if self.text else NO_FUNCTION

    def replaced(self, hunk: Hunk) -> list[Tokens]:
        return self._replaced[hunk]

    @cached_property
    def old_texts(self) -> set[str]:
        return {line.strip() for line in self.old_code}

    @cached_property
    def indent_step(self) -> int:
        steps = map(indentation, set(_INDENT.findall("\n".join(self.code))))
        return min((step for step in steps if step > 1), default=1)

    @property
    def _functions(self) -> Sequence[FunctionMetrics]:
        return self.text.functions if self.text else ()

    @cached_property
    def _replaced(self) -> dict[Hunk, list[Tokens]]:
        return {
            hunk: list(map(tokens_of, self.old_code[hunk.old_start : hunk.old_start + hunk.old_count]))
            for hunk in self.edit.hunks
            if hunk.new_count
        }

    @cached_property
    def _holders(self) -> dict[int, int]:
        holders = {NO_FUNCTION: NO_FUNCTION}
        around: list[int] = []
        for index, function in enumerate(self._functions):  # outer functions come first
            while around and self._functions[around[-1]].end_line < function.end_line:
                around.pop()
            if function.name == TOP_LEVEL:
                holders[index] = NO_FUNCTION
                continue
            holders[index] = holders[around[-1]] if around and function.name == ANONYMOUS else index
            around.append(index)
        return holders


def tokens_of(text: str) -> Tokens:
    return tuple(_TOKEN.findall(text.strip()[:_LONGEST_LINE]))


def is_name(token: str) -> bool:
    return (token[0].isalpha() or token[0] in "_$") and token not in _KEYWORDS


def is_string(token: str) -> bool:
    return len(token) > 1 and token[0] in "\"'"


def indentation(text: str) -> int:
    spaced = text.expandtabs(4)
    return len(spaced) - len(spaced.lstrip())


def import_lines(lines: list[str]) -> Iterator[int]:
    text, number, position = "\n".join(line[:_LONGEST_LINE] for line in lines), 0, 0
    for found in _IMPORT.finditer(text):
        number += text.count("\n", position, found.start())
        position = found.start()
        yield from range(number, number + found[0].rstrip().count("\n") + 1)
