"""Syntax that a grammar does not know must not hide the functions around it.

tree-sitter mostly steps over such an error. Where it loses its way instead, the lines that may be at fault
are blanked, one by one, for the parser alone.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from defectguard.metrics.by_tree_sitter.grammars import Grammar
from defectguard.metrics.by_tree_sitter.parsing import Roles, parse, roles_in
from defectguard.metrics.limits import UnmeasurableError
from defectguard.metrics.reading import Reading

_MOST_TRIES = 30
_MOST_BYTES_TRIED = 1_000_000

# The parser is lost if it cannot place one of these.
_LANDMARKS = frozenset({"{", "}", "=>", "def", "end", "fn", "func", "function"})
_BRACKETED = re.compile(rb"\(([^(){}]*+(?:\([^(){}]*+\)[^(){}]*+)*+)\)")
_PAIR = re.compile(rb"\([^(){}\[\]]*+\)|\{[^(){}\[\]]*+\}|\[[^(){}\[\]]*+\]")
_NO_BRACKET = re.compile(rb"[^(){}\[\]\s]")
_CLOSERS = {"{": "}", "(": ")", "[": "]"}


class _Attempt(NamedTuple):
    content: bytes
    root: Node
    roles: Roles
    lost: list[Node]

    @property
    def merit(self) -> tuple[int, int]:
        return len(self.roles["function"]), -sum(1 + e.end_byte - e.start_byte for e in self.lost)


def parse_around_errors(content: bytes, grammar: Grammar) -> tuple[Roles, bool]:
    """The roles, and whether the text has errors."""
    best = _attempt(content, grammar)
    if best.root.has_error and grammar.dialect:
        other = _attempt(content, grammar.dialect)
        if not other.root.has_error or other.merit > best.merit:
            best, grammar = other, grammar.dialect
    first = best
    tries = min(_MOST_TRIES, _MOST_BYTES_TRIED // len(content))
    while best.lost and tries:
        last = best
        for blanked in islice(_blankings(last), tries):
            tries -= 1
            attempt = _attempt(blanked, grammar)
            if attempt.merit > best.merit:
                best = attempt
                if len(best.lost) < len(last.lost):
                    break
        if best is last:
            break
    if best is not first:  # a blanked line keeps its strings and comments
        for role in ("string", "comment"):
            best.roles[role] += [node for node in first.roles[role] if _is_blanked(node, best.content)]
    return best.roles, first.root.has_error


def _attempt(content: bytes, grammar: Grammar) -> _Attempt:
    root = parse(content, grammar)
    return _Attempt(content, root, roles_in(root, grammar), _lost(root))


def _is_blanked(node: Node, content: bytes) -> bool:
    return node.start_point.row == node.end_point.row and content.startswith(b" ", node.start_byte)


def _errors(root: Node) -> Iterator[Node]:
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            yield node
        waiting += [child for child in reversed(node.children) if child.has_error]


def _lost(root: Node) -> list[Node]:
    return [
        error
        for error in _errors(root)
        if error.type in _LANDMARKS
        or error.end_point.row > error.start_point.row
        or any(part.type in _LANDMARKS for part in error.children)
    ]


def _blankings(attempt: _Attempt) -> Iterator[bytes]:
    """Each suspect line without what is in its parentheses, then with only its unpaired brackets."""
    loose = [part for error in attempt.lost for part in error.children if not part.is_named]
    lines = attempt.content.split(b"\n")
    for row in dict.fromkeys(node.start_point.row for node in [*_errors(attempt.root), *loose]):
        line = lines[row]
        emptied = _BRACKETED.sub(lambda found: b"(" + b" " * len(found[1]) + b")", line)
        for blanked in dict.fromkeys([emptied, _open_brackets(line)]):
            if blanked != line:
                yield b"\n".join([*lines[:row], blanked, *lines[row + 1 :]])


def _open_brackets(line: bytes) -> bytes:
    line = _NO_BRACKET.sub(b" ", line)
    for _ in range(8):  # levels of pairs
        line = _PAIR.sub(lambda pair: b" " * len(pair[0]), line)
    return line


def check_finished(reading: Reading) -> None:
    """For a text with errors. A string or bracket that is never closed has swallowed the code after it."""
    opened: dict[str, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    backticks = []
    for line, tokens in enumerate(reading.tokens_by_line(), 1):
        for index, token in enumerate(tokens):
            if token in _CLOSERS:
                opened[_CLOSERS[token]].append(line)
            elif token in opened:
                del opened[token][-1:]
            elif token == "`":
                backticks.append(line)
            elif token == '"' and tokens[index : index + 3] == ['"'] * 3:
                raise UnmeasurableError(f"found no end to the string at line {line}")
    if len(backticks) % 2:
        raise UnmeasurableError(f"found no end to the string at line {backticks[-1]}")
    if unclosed := [lines[0] for lines in opened.values() if lines]:
        raise UnmeasurableError(f"found no end to the bracket at line {min(unclosed)}")
