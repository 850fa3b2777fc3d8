"""Whether an edit changed what a function does, and not only how it reads."""

import re
from itertools import pairwise

from defectguard.risk.changes.function_edits import Function, FunctionEdit

# What formatters add and drop. Where moving one of these matters, the complexity usually shows it.
_PUNCTUATION = frozenset("(){},;")
_STRING = re.compile(r"""([A-Za-z]{0,2})["']+(.*?)["']+""", re.DOTALL)
_LITERALS = frozenset({"true", "false", "null", "nil", "none", "nullptr", "undefined", "this", "self"})
_CASE = re.compile(r"\s*(?:(?:case|when)\s+[^\s=]|\}?\s*(?:else\s*if|elif|elsif)\b)")
_ERROR_CHECK = re.compile(r"\s*if\b.*\berr != nil \{")
_MOST_GUARDS = 3
_CONDITIONS = frozenset({"if", "unless", "guard"})
_EXITS = frozenset({"return", "raise", "throw", "continue", "break", "goto", "next", "panic"})
_OTHER_BRANCHES = frozenset(
    {"for", "foreach", "while", "until", "switch", "match", "case", "when", "elif", "elsif", "elseif"}
    | {"catch", "except", "rescue"}
)


def adds_only_guards(edit: FunctionEdit) -> bool:
    """A few early exits in an old function, however many `and`s and `or`s their conditions hold."""
    if edit.old is None:
        return False
    tokens = edit.new.text.tokens_in(edit.written)
    conditions = sum(token in _CONDITIONS for token in tokens)
    exits = sum(token in _EXITS for token in tokens)
    return 0 < conditions <= min(exits, _MOST_GUARDS) and _OTHER_BRANCHES.isdisjoint(tokens)


def branches_in_new_cases(edit: FunctionEdit) -> int:
    """Those in the cases that the edit adds to a switch or an else-if chain of an old function."""
    old, text = edit.old, edit.new.text
    if old is None or not any(_CASE.match(old.text.lines[line]) for line in old.text.own_lines(old.index)):
        return 0
    branches, in_new_case, written = 0, False, set(edit.written)
    for line in text.own_lines(edit.new.index):
        if line in written:
            in_new_case = in_new_case or bool(_CASE.match(text.lines[line]))
            branches += text.outline.line_decisions[line] if in_new_case else 0
        elif any(map(str.isalnum, text.lines[line])) and text.outline.line_tokens[line]:
            in_new_case = False
    return branches


def error_checks(edit: FunctionEdit) -> int:
    """Those that it writes in Go, which has a branch where other languages have an exception."""
    return sum(bool(_ERROR_CHECK.match(edit.new.text.lines[line])) for line in edit.written)


def changes_logic(old: Function, new: Function) -> bool:
    """False for comments, formatting, renames, deletions and simplifications."""
    was, now = old.metrics.counts, new.metrics.counts
    if now.cyclomatic < was.cyclomatic or (
        now.cyclomatic == was.cyclomatic and now.cognitive < was.cognitive
    ):
        return False
    if now.cognitive > was.cognitive:
        return True
    before, after = _plain_tokens(old), _plain_tokens(new)
    if now.total_operands > was.total_operands:
        return before != after  # splitting a string adds an operand
    remaining = iter(before)
    if all(token in remaining for token in after):
        return False
    return not _only_renames(old, new, before, after)


def _plain_tokens(function: Function) -> list[str]:
    """Neighbouring strings are joined, since formatters join and split them."""
    plain: list[str] = []
    tokens = [token for token in function.text.tokens(function.index) if token.strip(" \t\r\n\\")]
    in_string = False
    for token in tokens:
        if string := _STRING.fullmatch(token):
            opening = plain.pop()[:-1] if in_string else string[1].lower().replace("f", "") + '"'
            plain.append(opening + string[2].replace("\\", "") + '"')
            in_string = True
        else:
            if token not in _PUNCTUATION:
                plain.append(token)
            in_string = False
    return plain


def _only_renames(old: Function, new: Function, before: list[str], after: list[str]) -> bool:
    """Each name gave way to one other throughout."""
    if len(before) != len(after):
        return False
    pairs, old_tokens, new_tokens = set(zip(before, after, strict=True)), set(before), set(after)
    if not len(pairs) == len(old_tokens) == len(new_tokens):
        return False
    tokens = new.text.tokens(new.index)
    outer = {b if a == "." else a for a, b in pairwise(tokens) if a == "." or b == "("}

    def is_rename(was: str, now: str) -> bool:
        if was not in old.text.names or now not in new.text.names or {was.lower(), now.lower()} & _LITERALS:
            return False
        swapped = was in new_tokens or now in old_tokens
        calls_another = now in outer and now in old.text.names
        return not (swapped or calls_another)

    return all(is_rename(was, now) for was, now in pairs if was != now)
