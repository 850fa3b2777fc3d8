"""From source to the nodes that play each role of the grammar's table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range

from defectguard.metrics.by_tree_sitter.grammars import Grammar
from defectguard.metrics.by_tree_sitter.tokens import Span

Roles = defaultdict[str, list[Node]]

# Each link of a chain such as a + b + c holds a match open, which would take quadratic time.
_MOST_OPEN_MATCHES = 256

_PATTERN_PART = re.compile(r'"[^"]*"|[()]')


@cache
def _load(grammar: Grammar) -> tuple[Language, Query]:
    module, _, function = grammar.loader.partition(".")
    language = Language(getattr(import_module(module), function)())
    patterns = [
        pattern if f"@{role}" in pattern else f"{pattern} @{role}"
        for role, text in grammar.roles.items()
        for pattern in _patterns(text)
    ]
    return language, Query(language, "\n".join(patterns))


def _patterns(text: str) -> Iterator[str]:
    depth = start = 0
    for part in _PATTERN_PART.finditer(text):
        depth += (part[0] == "(") - (part[0] == ")")
        if not depth:
            yield text[start : part.end()]
            start = part.end()


def parse(content: bytes, grammar: Grammar, between: tuple[Node, Node] | None = None) -> Node:
    parser = Parser(_load(grammar)[0])
    if between:
        before, after = between
        parser.included_ranges = [
            Range(before.end_point, after.start_point, before.end_byte, after.start_byte)
        ]
    return parser.parse(content).root_node


def roles_in(root: Node, grammar: Grammar) -> Roles:
    return defaultdict(list, QueryCursor(_load(grammar)[1], match_limit=_MOST_OPEN_MATCHES).captures(root))


def drop(roles: Roles, spans: list[Span]) -> None:
    """Forget the nodes that start in these spans."""
    if not spans:
        return
    dropped = bytearray(max(end for _, end in spans))
    for start, end in spans:
        dropped[start:end] = b"\1" * (end - start)
    for role, nodes in roles.items():
        roles[role] = [node for node in nodes if not dropped.startswith(b"\1", node.start_byte)]
