"""Source text as its grammar needs it. Nothing here moves a line."""

import re
from collections.abc import Iterator

_DIRECTIVE = re.compile(
    r"^[ \t]*+#[ \t]*+(if|elif|else|elseif|endif|region|endregion|pragma|nullable|define|undef|line)\b(.*)",
    re.M,
)
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)'|//.*""")

_STARTS_WITH_TYPES = re.compile(r"\n[ \t]++<[A-Z\n]")
_ENDS_WITH_TYPE = re.compile(r"(?:[\w)\]}]|(?<!=)>)(?<!\bextends)(?<!\bas)$")

_SECTION = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(script|style)(?=[\s>])(?:[^>"']|"[^"]*+"|'[^']*+')*+"""
    r"(?:(?<=/)>|>(.*?)(?:</\1\s*>|\Z)|.*)",
    re.S | re.I,
)
_BRACE_OR_STRING = re.compile(r"""[{}]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'""")
_SVELTE_TAG = re.compile(r"\s*+([#:@]\w+(?: +if\b)?|/(?=\w)|\.\.\.|)(.*)", re.S)
_EACH_ITEM = re.compile(r"\sas\s.*", re.S)


def without_directives(source: str) -> str:
    """For C# and Swift. All arms of an `#if` stay if each is whole statements; otherwise only the first."""
    pieces: list[str] = []
    conditionals: list[list[int]] = []  # for each open `#if`, the piece at which each of its arms starts
    disabled: set[int] = set()
    position = 0
    for directive in _DIRECTIVE.finditer(source):
        pieces.append(source[position : directive.start()])
        position = directive.end()
        if directive[1] == "if":
            conditionals.append([len(pieces)])
            if directive[2].strip() == "false":
                disabled.add(len(pieces))
        elif conditionals and directive[1].startswith("el"):
            conditionals[-1].append(len(pieces))
        elif conditionals and directive[1] == "endif":
            _settle(pieces, conditionals.pop(), disabled)
    return "".join([*pieces, source[position:]])


def _settle(pieces: list[str], starts: list[int], disabled: set[int]) -> None:
    arms = list(map(slice, starts, [*starts[1:], len(pieces)]))
    unwanted = [arms.pop(0)] if starts[0] in disabled else []
    if len(arms) > 1 and not all(_is_whole("".join(pieces[arm])) for arm in arms):
        unwanted += arms[1:]
    for arm in unwanted:
        pieces[arm] = map(_line_ends, pieces[arm])


def _is_whole(arm: str) -> bool:
    code = _STRING_OR_COMMENT.sub("", arm).strip()
    balanced = code.count("{") == code.count("}") and code.count("(") == code.count(")")
    return balanced and code[-1:] in ";}" and not code.startswith((".", "else", "catch"))


def with_call_signatures_parted(source: str) -> str:
    """TypeScript's grammar, unlike the language, needs a `;` before a member that starts with `<T>(`."""
    if not _STARTS_WITH_TYPES.search(source):
        return source
    lines = source.split("\n")
    previous = ""
    for index, line in enumerate(lines):
        if _STARTS_WITH_TYPES.match(f"\n{line}\n") and _ENDS_WITH_TYPE.search(previous[-12:]):
            lines[index] = ";" + line[1:]
        if (code := line.strip()) and not code.startswith(("//", "/*", "*")):
            previous = code
    return "\n".join(lines)


def vue_as_script(source: str) -> str:
    return "".join(_line_ends(markup) + script for markup, script in _sections(source))


def svelte_as_script(source: str) -> str:
    """The blocks and expressions of the markup become the statements that they stand for."""
    blocks: list[str] = []
    return "".join(_svelte_markup(markup, blocks) + script for markup, script in _sections(source))


def _sections(source: str) -> Iterator[tuple[str, str]]:
    """Each stretch of markup, and the script after it. Styles are dropped, and comments stay comments."""
    position = 0
    for section in _SECTION.finditer(source):
        if not section[1]:
            script = f"/*{_line_ends(section[0])}*/"
        elif section[1].lower() == "script" and section[2]:
            opening, closing = (
                source[section.start() : section.start(2)],
                source[section.end(2) : section.end()],
            )
            script = _line_ends(opening) + section[2] + _line_ends(closing)
        else:
            script = _line_ends(section[0])
        yield source[position : section.start()], script
        position = section.end()
    yield source[position:], ""


def _svelte_markup(markup: str, blocks: list[str]) -> str:
    pieces = []
    position = 0
    while (start := markup.find("{", position)) >= 0 and (end := _closing_brace(markup, start)):
        skipped, tag = markup[position:start], markup[start + 1 : end]
        line = skipped.rpartition("\n")[2]
        statement = _svelte_statement(tag, blocks)
        lost = "\n" * (tag.count("\n") - statement.count("\n"))
        pieces += [_line_ends(skipped), " " * (len(line) - len(line.lstrip())), statement, lost]
        position = end + 1
    return "".join([*pieces, _line_ends(markup[position:])])


def _closing_brace(markup: str, start: int) -> int | None:
    depth = 0
    for mark in _BRACE_OR_STRING.finditer(markup, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth:
            return mark.start()
    return None


def _svelte_statement(tag: str, blocks: list[str]) -> str:
    parts = _SVELTE_TAG.match(tag)
    assert parts
    keyword, rest = parts.groups()
    if keyword.startswith("#"):
        blocks.append(keyword)
        heads = {"#if": f"if ({rest}) ", "#each": f"for (_ of {_EACH_ITEM.sub('', rest)}) "}
        return heads.get(keyword, "") + "{"
    if keyword == "/":
        del blocks[-1:]
        return "}"
    if keyword.startswith(":"):
        if blocks[-1:] != ["#if"]:
            return "} {"
        return f"}} else if ({rest}) {{" if keyword.endswith("if") else "} else {"
    return f"{rest};" if rest.strip() else ""


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")
