"""Rust keeps tests beside the code, and much code inside macros, which its grammar leaves as bare tokens."""

import re

from tree_sitter import Node

from defectguard.metrics.by_tree_sitter.grammars import Grammar
from defectguard.metrics.by_tree_sitter.parsing import Roles, drop, parse, roles_in
from defectguard.metrics.by_tree_sitter.tokens import Span

_TEST = re.compile(rb"#!?\[cfg\((?:all\((?:(?:[^(),]|\([^()]*\))*+,\s*+)*)?test[,)]|#\[(?:\w+::)?test[\](]")
_ITEMS = frozenset({"function_item", "impl_item", "macro_definition", "mod_item", "trait_item"})
_GROUPS = frozenset({"token_tree", "token_repetition"})
_BRACKETS = frozenset("()[]{}")
_DEEPEST = 8  # each level of macros is parsed again
_CODE_WORD = re.compile(rb"\b(?:fn|if|match|for|while|loop)\b")


def inline_tests(attributes: list[Node], content: bytes) -> list[Span]:
    """The items under `#[cfg(test)]` and `#[test]`, and what `#![cfg(test)]` is in."""
    spans = []
    for attribute in attributes:
        if not _TEST.match(content, attribute.start_byte):
            continue
        if attribute.type == "inner_attribute_item":
            item = attribute.parent
        else:
            item = attribute.next_named_sibling
            while item and (item.is_extra or item.type == "attribute_item"):
                item = item.next_named_sibling
            if item and item.type not in _ITEMS:
                continue
        if item:
            spans.append((min(attribute.start_byte, item.start_byte), item.end_byte))
    return spans


def _with_code(groups: list[Node], content: bytes) -> list[Node]:
    return [
        group
        for group in groups
        if group.type in _GROUPS and _CODE_WORD.search(content, group.start_byte, group.end_byte)
    ]


def parse_macros(roles: Roles, content: bytes, grammar: Grammar, depth: int = 0) -> None:
    """Parse what each macro holds, where that is Rust, and let its nodes replace the bare tokens."""
    groups = [(group, depth) for group in _with_code(roles.pop("macro", []), content)]
    parsed: dict[Span, Roles] = {}
    while groups:
        group, depth = groups.pop()
        brackets = [part for part in group.children if part.type in _BRACKETS]
        if len(brackets) < 2 or depth > _DEEPEST:
            continue
        root = parse(content, grammar, between=(brackets[0], brackets[-1]))
        if root.has_error and not any(part.type == "fn" for part in group.children):
            groups += [(part, depth + 1) for part in _with_code(group.named_children, content)]
        else:
            found = parsed[brackets[0].end_byte, brackets[-1].start_byte] = roles_in(root, grammar)
            parse_macros(found, content, grammar, depth + 1)
    drop(roles, list(parsed))
    for found in parsed.values():
        for role, nodes in found.items():
            roles[role] += nodes
