"""Whether a change alters what an earlier fix does, short of undoing it. Lines count from 0."""

import re
from collections import Counter
from collections.abc import Iterable, Set

from defectguard.repo.changes.patches import Hunk
from defectguard.risk.changes.added_lines import BRANCHING, JOINING, Tokens, is_name, is_string
from defectguard.risk.changes.edit_text import EditText, pairs

_SMALL_HUNK = 8  # lines out and in; a larger one is a rewrite, which is read as new code anyway
_ALIKE_SHARE = 1 / 3
_GLUE = frozenset(
    {*"(){}[]:.=", "->", "::", "=>", "as", "self", "this", "await", "return", "const", "let", "var"}
)
_OPERATORS = BRANCHING | JOINING | {*"+-*/%!<>", "not", "==", "!=", "===", "!==", "<=", ">=", "??"}
_NUMBER_TYPES = "uUlL"  # 8u is 8
_OR = frozenset({"||", "or"})


def rewritten_lines(fix: EditText, wrote: Set[int], change: EditText) -> list[int]:
    """Of the lines that the fix `wrote`, those in which a small hunk alters what the fix brought."""
    altered, lines = fix.pairs_gained & change.pairs_lost, []
    for hunk, removed in change.removed.items():
        added = change.added[hunk].values()
        if len(removed) + len(added) > _SMALL_HUNK:
            continue
        found = [
            line
            for line, said in removed.items()
            if line in wrote and said in change.lost and altered & pairs([said])
            if not any(_only_adapted(said, now, change) for now in added)
        ]
        if found and _alters_the_cure(fix, change, hunk):
            lines += found
    return lines


def only_alters_values(change: EditText, hunk: Hunk) -> bool:
    """Without a new name or text, it cannot be another way to say the same thing."""
    was, now = _sides(change, hunk)
    return not any(is_name(token) or is_string(token) for token in now.keys() - was.keys())


def narrows(change: EditText, hunk: Hunk) -> bool:
    """It asks for one more thing to hold."""
    was, now = _sides(change, hunk)
    return not (JOINING - _OR).isdisjoint(now - was)


def brings_back(revert: EditText, change: EditText) -> bool:
    """The change writes much of what the revert took out."""
    gone = revert.pairs_lost.keys()
    return bool(gone) and len(gone & change.pairs_gained.keys()) >= _ALIKE_SHARE * len(gone)


def alters_logic(change: EditText, old_lines: Set[int], new_lines: Set[int]) -> bool:
    """Within these, more than names and types: more lines than there were, or other operators or numbers."""
    before = [said for some in change.removed.values() for line, said in some.items() if line in old_lines]
    after = [said for some in change.added.values() for line, said in some.items() if line in new_lines]
    was, now = _tokens(before), _tokens(after)
    return len(after) > len(before) or any(map(_is_logic, (now - was) + (was - now)))


def _alters_the_cure(fix: EditText, change: EditText, hunk: Hunk) -> bool:
    """It drops an operator or a value that the fix brought, or works a new one into its lines."""
    cure = (_tokens(fix.gained.elements()) - _tokens(fix.lost.elements())).keys()
    was, now = _sides(change, hunk)
    dropped = {token for token in cure & (was - now).keys() if not _is_reworded(token, now, change)}
    if dropped and _lives_on(was - now, change, hunk):
        return False
    if not all(map(is_name, dropped)) or (dropped and not now):
        return True
    if not was - now and _only_widens(now - was, cure):
        return False
    return any(map(_is_logic, now - was))


def _lives_on(gone: Counter[str], change: EditText, hunk: Hunk) -> bool:
    """All that leaves the hunk is in another, as when it gets a variable or a helper of its own."""
    if not any(is_name(token) or is_string(token) for token in gone):
        return False  # any new code has operators and numbers
    others = (each for each in change.edit.hunks if each != hunk)
    return any(gone <= _tokens(change.added[each].values()) for each in others)


def _only_widens(new: Counter[str], cure: Set[str]) -> bool:
    """One more alternative leaves the fix's case as it was, unless the fix had ruled a case out."""
    return new.keys() & (JOINING | BRANCHING) <= _OR and bool(new.keys() & _OR) and cure & JOINING <= _OR


def _is_logic(token: str) -> bool:
    return token in _OPERATORS or token[0].isdigit()


def _is_reworded(token: str, now: Iterable[str], change: EditText) -> bool:
    """A string that keeps all its words, but for names that left the file."""
    if not is_string(token):
        return False
    left = change.old.tokens - change.new.tokens
    words = set(re.findall(r"\w+", token)) - left
    return bool(words) and any(words <= set(re.findall(r"\w+", new)) for new in filter(is_string, now))


def _sides(change: EditText, hunk: Hunk) -> tuple[Counter[str], Counter[str]]:
    return _tokens(change.removed[hunk].values()), _tokens(change.added[hunk].values())


def _tokens(lines: Iterable[Tokens]) -> Counter[str]:
    tokens = (token for said in lines for token in said if token not in _GLUE)
    return Counter(token.rstrip(_NUMBER_TYPES) if token[0].isdigit() else token for token in tokens)


def _only_adapted(was: Tokens, now: Tokens, change: EditText) -> bool:
    """The line follows a rename, or gains an argument or a type, and all that it did is still there."""
    if len(was) == len(now):
        swapped = [old for old, new in zip(was, now, strict=True) if old != new]
        return all(is_name(old) and old not in change.new.tokens for old in swapped)
    rest = iter(now)
    is_kept = all(token in rest for token in was)
    return is_kept and all(is_name(token) or token in _GLUE for token in Counter(now) - Counter(was))
