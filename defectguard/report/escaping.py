"""Keeps users' text (paths, names, subjects) mere text, wherever a report ends up."""

import re

# Controls, line separators, direction overrides, and the stand-ins for bytes that are not UTF-8.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# CI runners obey `##[name]` anywhere, and `::name` at the start of a line, where wrapping may put any word.
_WORKFLOW_COMMAND = re.compile(r"(?<=##)(?=(?:vso)?\[)|(?<!\S)(?=::)")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$]")
# GitHub makes links and notifications of these, escaped or not.
_AUTOLINKED = re.compile(r"(\S*(?:[@#]\w|://|www\.)\S*(?<!\"))")
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI runner takes for a command."""
    return _WORKFLOW_COMMAND.sub(r"\\", _UNPRINTABLE.sub(_spell_out, text))


def spreadsheet_cell(text: str) -> str:
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def markdown_code(text: str) -> str:
    """A code span for a table's cell. Elsewhere, a pipe in it shows with a backslash."""
    text = printable(text).replace("|", r"\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text.strip("` ") != text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def markdown_text(text: str) -> str:
    pieces = _AUTOLINKED.split(printable(text))
    return "".join(
        markdown_code(piece) if index % 2 else _MARKUP.sub(r"\\\g<0>", piece)
        for index, piece in enumerate(pieces)
    )


def workflow_message(text: str) -> str:
    return printable(text.translate(_MESSAGE_ESCAPES))


def workflow_property(text: str) -> str:
    return printable(text.translate(_PROPERTY_ESCAPES))


def sarif_message(text: str) -> str:
    """Even in SARIF's plain text, `{0}` is a placeholder and `[text](target)` is a link."""
    text = text.replace("{", "{{").replace("}", "}}")
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text


def inert_json(document: str) -> str:
    """CI runners obey `##[name]` even inside JSON. The escape decodes to the same text."""
    return document.replace("##[", r"##\u005b").replace("##vso[", r"##vso\u005b")


def _spell_out(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code - 0xDC00:02x}"  # the byte that it stands for
    return match[0].encode("unicode_escape").decode()
