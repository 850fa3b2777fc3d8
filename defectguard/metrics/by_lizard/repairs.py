"""Changes to lizard's input, for code that its readers would misread. None of them moves a line."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from itertools import compress, count

# A stray quote, as in `#error don't`, ends with its line. lizard would read on to the next one.
STRAY_QUOTES = "".join(rf"|{q}(?:[^{q}\\\n]++|\\.)*+(?=\n)" for q in "\"'")

# A directive goes on after a comment of several lines, if a backslash joins the lines.
DIRECTIVE = (
    r"""|\#(?:[^\n\\/"]++|\\.|"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/(?!\*)"""
    r"|/\*(?:[^\n]|(?<=\\)\n)*?\*/|/\*(?>.*?\*/)(?=[ \t]*+\\\n))*+"
)

_COMMENT_STARTS = ("//", "/*")

_CONDITIONAL = re.compile(r"#\s*(if|el(?:se|if)|endif)(\s+0\s*(?:$|/))?")

_PROSE_DIRECTIVE = re.compile(r"^([ \t]*+#[ \t]*+(?:error|warning|pragma mark))\b.*", re.M)

_KOTLIN_INITIALISER = re.compile(r"init(?:(?<=\s\sinit)|(?<=[\n\t]init))(?= ?\{)")
_KOTLIN_CONSTRUCTOR = re.compile(r"constructor(?<![\w.`]constructor)(?=\s*\()")
_KOTLIN_MODIFIER = r"@[\w.:]++(?:\([^()]*+\))?|//.*+|/\*(?s:.*?)\*/|[a-z]++"
_KOTLIN_CLASS_HEAD = re.compile(rf"class\s+\w+(?:<[^{{(]*?>)?(?:\s++(?:{_KOTLIN_MODIFIER})){{0,6}}?\s+\Z")
_LONGEST_CLASS_HEAD = 2000

_COMPARISONS = {"<": "< ", ">": "> "}  # lizard takes neither for a bracket
_LONGEST_TEMPLATE = 1000  # tokens
_ANGLE_STOPS = frozenset("<>(){};")

_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class BlankedLines(str):
    """Code of several lines, which lizard is to take for a comment."""


def drop_directive_prose(source: str) -> str:
    """The apostrophe of `#pragma mark User's` opens no string."""
    return _PROSE_DIRECTIVE.sub(r"\1", source)


def part_tilde_from_bracket(source: str) -> str:
    """lizard joins `~` to the next token as a destructor's name, and so loses the bracket of `~(`."""
    return source.replace("~(", "~ (")


def spell_out_initialisers(source: str) -> str:
    """Kotlin's `init {` and secondary constructors become functions, which lizard knows."""
    source = _KOTLIN_INITIALISER.sub("fun init()", source)

    def as_function(found: re.Match[str]) -> str:
        is_primary = _KOTLIN_CLASS_HEAD.search(
            source, max(found.start() - _LONGEST_CLASS_HEAD, 0), found.start()
        )
        return found[0] if is_primary else "fun constructor"

    return _KOTLIN_CONSTRUCTOR.sub(as_function, source)


def mark_comparisons(tokens: list[str]) -> None:
    """lizard takes the `<` of `(N < 8)` for the start of template arguments, and reads on to some `>`."""
    end = 0
    for start in places(tokens, {"<"}):
        if start >= end and tokens[start - 1] != "operator":
            end = _pair_angles(tokens, start)


def _pair_angles(tokens: list[str], start: int) -> int:
    """Mark each angle from here on that has no partner inside the same brackets. Gives where that ended."""
    opened: list[int] = []
    for index in range(start, min(start + _LONGEST_TEMPLATE, len(tokens))):
        token = tokens[index]
        if token not in _ANGLE_STOPS:
            continue
        if token in "<({":
            opened.append(index)
        elif token != ">":
            while opened and tokens[inner := opened.pop()] == "<":
                tokens[inner] = _COMPARISONS["<"]
            if token == ";":
                break
        elif tokens[opened[-1]] == "<":
            opened.pop()
        else:
            tokens[index] = _COMPARISONS[">"]
        if not opened:
            break
    for inner in opened:
        tokens[inner] = _COMPARISONS.get(tokens[inner], tokens[inner])
    return index + 1


def unmark_comparisons(tokens: list[str]) -> None:
    for index in places(tokens, set(_COMPARISONS.values())):
        tokens[index] = tokens[index][0]


@dataclass
class _Conditional:
    """An open `#if`. Each arm has its first token and the bracket depths there."""

    disabled: bool
    arms: list[tuple[int, tuple[int, int]]] = field(default_factory=list)


def keep_one_arm(tokens: list[str]) -> None:
    """Blank `#if 0` arms, and all arms but the first where reading them all would unbalance brackets."""
    conditionals: list[_Conditional] = []
    braces = parentheses = 0
    directives = {
        token: found for token in set(tokens) if token[0] == "#" and (found := _CONDITIONAL.match(token))
    }
    if not any(found[1].startswith("el") or found[2] for found in directives.values()):
        return
    for index in places(tokens, {*directives, *"{}()"}):
        token = tokens[index]
        if token in ("{", "}"):
            braces += _DEPTH[token]
        elif token in ("(", ")"):
            parentheses += _DEPTH[token]
        else:
            kind, disabled = directives[token].groups()
            if kind == "if":
                conditionals.append(_Conditional(disabled=bool(disabled)))
            if conditionals:
                conditionals[-1].arms.append((index, (braces, parentheses)))
                if kind == "endif":
                    braces, parentheses = _settle(tokens, conditionals.pop())


def _settle(tokens: list[str], conditional: _Conditional) -> tuple[int, int]:
    """Blank the unwanted arms of a conditional that has ended, and give the depths after it."""
    starts, depths = zip(*conditional.arms, strict=True)
    kept = int(conditional.disabled)
    if conditional.disabled:
        _blank(tokens, starts[0] + 1, starts[1])
    if len(set(depths[kept:])) == 1:
        return conditional.arms[0][1]
    _blank(tokens, starts[kept + 1], starts[-1])
    entry, before, after = depths[0], depths[kept], depths[kept + 1]
    return entry[0] + after[0] - before[0], entry[1] + after[1] - before[1]


def places(tokens: list[str], wanted: Container[str]) -> Iterator[int]:
    return compress(count(), map(wanted.__contains__, tokens))


def _blank(tokens: list[str], start: int, end: int) -> None:
    """Turn code into spaces. Comments and line breaks stay."""
    for index in range(start, end):
        token = tokens[index]
        if token != "\n" and not token.startswith(_COMMENT_STARTS):
            tokens[index] = BlankedLines("/*" + "\n" * token.count("\n") + "*/") if "\n" in token else " "


# By the first of a lizard reader's language names.
OF_SOURCE: dict[str, tuple[Callable[[str], str], ...]] = {
    "cpp": (part_tilde_from_bracket,),
    "kotlin": (spell_out_initialisers,),
    "objectivec": (part_tilde_from_bracket, drop_directive_prose),
}
OF_TOKENS: dict[str, tuple[Callable[[list[str]], None], ...]] = {
    "cpp": (keep_one_arm, mark_comparisons),
    "objectivec": (keep_one_arm, mark_comparisons),
}
