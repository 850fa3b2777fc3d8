"""Why some new lines are worth reading. Each reason is a fact that the reader can check in the diff."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

from defectguard.risk.changes.added_lines import (
    BRANCHING,
    JOINING,
    FunctionFacts,
    Line,
    Tokens,
    is_name,
    tokens_of,
)
from defectguard.risk.wording import times

MOST_REASONS = 2
_MOST_COMPARED = 12  # replaced lines; in a longer hunk, a likeness is chance
_FEWEST_PARTS, _FEWEST_BRANCHES, _FEWEST_FIXES = 3, 3, 2
_COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!=", "===", "!=="})
_LAYOUT = frozenset({*"(){}.:;", "->", "::", "this", "self"})
_PATTERN = re.compile(r"\\[dws][+*{]|\[\^.+\][+*]|\(\?[:=!<P]|\(\.[*+]\??\)")
_STARTS_WORK = re.compile(
    r"^\s*go (?:func\b|[\w.]+\()|\b(?:Thread|Task\.Run|(?:thread|tokio)::spawn|pthread_create)\("
)
_LOCKS = re.compile(r"(?:\.|->)(?:R?Lock|lock)\(|\bsynchronized ?\(|^\s*lock ?\(|_mutex_lock\(")
_VALUE = re.compile(r"\d[\w.]{0,11}|[Tt]rue|[Ff]alse|TRUE|FALSE")
_EXITS = frozenset({"return", "throw", "raise", "break", "continue", "goto"})
_QUIET_HANDLER = re.compile(r"\s*(?:\} *)?(?:catch\b[^{]*\{\s*\}|except\b[^:]*:\s*pass\b)")


def reasons_to_read(lines: Sequence[Line]) -> list[str]:
    """`lines` are of one function, in order."""
    file = lines[0].file
    function = file.function_facts.get(file.function_at(lines[0].number), FunctionFacts())
    found = (reason for words in _REASONS if (reason := words(lines, function)))
    reasons = list(islice(found, MOST_REASONS))
    return reasons or _general_reasons(lines, function)


def _changed_condition(lines: Sequence[Line], _: FunctionFacts) -> str | None:
    for line in lines:
        if (now := _condition(line.tokens)) and (was := _predecessor(line, now)):
            subject = f"the condition on line {line.number + 1}"
            if (swap := _only_swap(was, now)) and {*swap} <= _COMPARISONS | JOINING:
                return f"{subject} has {swap[1]} where it had {swap[0]}"
            if _parts(now) > _parts(was):
                return f"{subject} gains a clause"
            if _parts(now) < _parts(was):
                return f"{subject} loses a clause"
            if _shape(now) != _shape(was):  # more than a rename
                return f"{subject} changes"
    return None


def _empty_handler(lines: Sequence[Line], _: FunctionFacts) -> str | None:
    for line in lines:
        if _QUIET_HANDLER.match("\n".join(line.file.code[line.number : line.number + 2])):
            return f"line {line.number + 1} catches an error and drops it"
    return None


def _long_condition(lines: Sequence[Line], _: FunctionFacts) -> str | None:
    line = max(lines, key=lambda line: _parts(line.tokens))
    parts = _parts(line.tokens)
    return f"line {line.number + 1} joins {parts} conditions" if parts >= _FEWEST_PARTS else None


def _matching(pattern: re.Pattern[str], what: str) -> Callable[[Sequence[Line], FunctionFacts], str | None]:
    def words(lines: Sequence[Line], _: FunctionFacts) -> str | None:
        line = next((line for line in lines if pattern.search(line.text[:400])), None)
        return f"line {line.number + 1} {what}" if line else None

    return words


def _rewritten_fix(lines: Sequence[Line], function: FunctionFacts) -> str | None:
    line = next((line for line in lines if line.number in function.fix_place), None)
    return f"line {line.number + 1} rewrites the fix {function.rewritten_fix[:7]}" if line else None


def _fixed_function(_: Sequence[Line], function: FunctionFacts) -> str | None:
    return (
        f"the function was fixed {times(function.fixes)} before" if function.fixes >= _FEWEST_FIXES else None
    )


def _branches(_: Sequence[Line], function: FunctionFacts) -> str | None:
    if function.gained_branches < _FEWEST_BRANCHES:
        return None
    branches = f"{function.gained_branches:,} branches"
    return f"new function with {branches}" if function.is_new else f"the function gains {branches}"


def _dropped_check(lines: Sequence[Line], function: FunctionFacts) -> str | None:
    """Only where the function has fewer branches for it: otherwise the check has just moved."""
    if function.is_new or function.gained_branches >= 0:
        return None
    for line in lines:
        hunk = line.hunk
        if max(hunk.old_count, hunk.new_count) <= _MOST_COMPARED:
            added = map(tokens_of, line.file.code[hunk.new_start : hunk.new_start + hunk.new_count])
            if any(map(_condition, line.file.replaced(hunk))) and all(map(BRANCHING.isdisjoint, added)):
                return f"line {line.number + 1} replaces code that had a condition"
    return None


def _changed_value(lines: Sequence[Line], _: FunctionFacts) -> str | None:
    for line in lines:
        replaced = line.file.replaced(line.hunk)
        if len(replaced) == line.hunk.new_count:
            swap = _only_swap(replaced[line.number - line.hunk.new_start], line.tokens)
            if swap and all(_VALUE.fullmatch(token) for token in swap):
                return f"line {line.number + 1} has {swap[1]} where it had {swap[0]}"
    return None


def _new_exit(lines: Sequence[Line], function: FunctionFacts) -> str | None:
    if function.is_new or function.gained_branches < 1:
        return None
    for line in lines:
        if line.hunk.old_count == 0 and not _EXITS.isdisjoint(line.tokens[:1]):
            return f"line {line.number + 1} is a new {line.tokens[0]}"
    return None


# The most particular first.
_REASONS = (
    _rewritten_fix,
    _changed_value,
    _changed_condition,
    _dropped_check,
    _empty_handler,
    _matching(_STARTS_WORK, "starts concurrent work"),
    _matching(_LOCKS, "takes a lock"),
    _matching(_PATTERN, "has a regular expression"),
    _long_condition,
    _fixed_function,
    _branches,
    _new_exit,
)


def _general_reasons(lines: Sequence[Line], function: FunctionFacts) -> list[str]:
    file = lines[0].file
    if function.is_new:
        kind = "new function"
    else:
        kind = "replaces older code" if any(line.hunk.old_count for line in lines) else "new code"
    return [kind, f"the file was fixed {times(file.fixes)} before"] if file.fixes >= _FEWEST_FIXES else [kind]


def _condition(tokens: Tokens) -> Tokens:
    """What follows `if` or the like. Empty where there is none, or where it goes on in the next line."""
    start = next((index + 1 for index, token in enumerate(tokens) if token in BRANCHING), len(tokens))
    rest = tokens[start:]
    if ";" in rest and rest[-1] == "{":  # Go's `if err := f(); err != nil {`
        rest = rest[rest.index(";") + 1 :]
    is_whole = bool(rest) and rest.count("(") == rest.count(")") and rest[-1] not in JOINING
    return rest if is_whole else ()


def _only_swap(old: Tokens, new: Tokens) -> tuple[str, str] | None:
    """The old and the new token, if the two differ in just one."""
    swaps = [pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]]
    return swaps[0] if len(old) == len(new) and len(swaps) == 1 else None


def _parts(tokens: Tokens) -> int:
    return 1 + sum(token in JOINING for token in tokens)


def _shape(tokens: Tokens) -> list[str]:
    return [token for token in tokens if not is_name(token) and token not in _LAYOUT]


def _predecessor(line: Line, condition: Tokens) -> Tokens | None:
    """The replaced condition that this one mostly repeats. None if it stood there as it is."""
    replaced = line.file.replaced(line.hunk)
    if len(replaced) > _MOST_COMPARED or condition in (before := list(map(_condition, replaced))):
        return None
    added = line.file.code[line.hunk.new_start : line.hunk.new_start + line.hunk.new_count]
    names = set(filter(is_name, condition))
    for old in before:
        old_names = set(filter(is_name, old))
        if 2 * len(names & old_names) > min(len(names), len(old_names)):
            is_kept = any(_condition(tokens_of(text)) == old for text in added[: 4 * _MOST_COMPARED])
            return None if is_kept else old
    return None
