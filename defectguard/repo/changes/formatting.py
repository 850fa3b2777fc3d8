"""Whether the two sides of a hunk differ by more than a formatter would make them."""

import re
from collections.abc import Iterator

from defectguard.repo.changes.comments import STRING
from defectguard.repo.changes.hunks import FileHunks, Lines

_QUOTES, _SEPARATORS, _WRAPPING = b"\"'", b",;", b"()\\"  # what formatters add, drop or swap
_ANY_LAYOUT = _QUOTES + _SEPARATORS + _WRAPPING
_OPTIONAL_KEY_QUOTES = (".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx", ".vue", ".svelte")
_QUOTED_KEY = rb"""(?<=[{,\n])\s*+["'][\w$]+["'](?=\??:)"""
_RAW_SINGLE_QUOTES = (".php", ".phtml", ".rb", ".rake", ".pl", ".pm", ".groovy", ".gradle")
_INDENTED_LANGUAGES = (".py", ".pyw", ".gd", ".fs", ".fsx")
_STATEMENT = (
    rb"(?:return|raise|break|continue|pass|yield|await|del|assert|import|from)\b.*"
    rb"|.*:"  # opens a block
    rb"|\w[^=]* [-+*/%|&^<>]*= .*"  # an assignment; a keyword argument has no spaces
    rb"|\w[\w.\[\]]*\(.*\)"  # a call
)
_HUNKS_OF_A_SWEEP = 3


def same_but_for_layout(path: str, hunk: Lines) -> bool:
    was, now = b"".join(hunk.removed), b"".join(hunk.added)
    if was.translate(None, _ANY_LAYOUT) != now.translate(None, _ANY_LAYOUT):
        return False
    # Formatters add and drop brackets only where they wrap. Elsewhere, brackets are precedence.
    is_rewrapped = _is_rewrapped(hunk)
    if not is_rewrapped and was.translate(None, _QUOTES + _SEPARATORS) != now.translate(
        None, _QUOTES + _SEPARATORS
    ):
        return False
    old, new = (b"".join(_string_values(path.lower(), side)) for side in hunk.spaced)
    return old == new and (not is_rewrapped or _groups_alike(hunk))


def differs_in_place(path: str, hunk: Lines) -> bool:
    """Also by commas and semicolons alone, unless they came with wrapping."""
    if not same_but_for_layout(path, hunk):
        return True
    old, new = (b"".join(side).translate(None, _QUOTES) for side in (hunk.removed, hunk.added))
    return old != new and not _is_rewrapped(hunk)


def with_reindented(file: FileHunks, reworded: list[bool]) -> list[bool]:
    """Where indentation is logic, a statement that shifts has changed, unless all levels were rescaled."""
    if not file.path.lower().endswith(_INDENTED_LANGUAGES) or all(reworded):
        return reworded
    shifts = [
        set() if other else set(_shifts(hunk)) for hunk, other in zip(file.hunks, reworded, strict=True)
    ]
    levels = set().union(*shifts)
    scales = {len(new) / len(old) if old else 0 for old, new in levels}
    swaps_tabs = all((b"\t" in old) != (b"\t" in new) for old, new in levels)
    is_sweep = swaps_tabs or len(levels) > 1 or sum(map(bool, shifts)) >= _HUNKS_OF_A_SWEEP
    if is_sweep and len(scales) == 1 and 0 not in scales:
        return reworded
    return [other or bool(shifted) for other, shifted in zip(reworded, shifts, strict=True)]


def _is_rewrapped(hunk: Lines) -> bool:
    return len(hunk.removed) - hunk.removed.count(b"") != len(hunk.added) - hunk.added.count(b"")


def _string_values(path: str, text: bytes) -> Iterator[bytes]:
    if path.endswith(_OPTIONAL_KEY_QUOTES):
        text = re.sub(_QUOTED_KEY, b"", text)
    for string in re.findall(STRING, text):
        if path.endswith(_RAW_SINGLE_QUOTES) and re.search(rb"\$|#\{|\\[nrt]", string):
            yield string  # its quotes say whether that is filled in
        else:
            yield re.sub(rb"\\([\"'])", rb"\1", string[1:-1])


def _groups_alike(hunk: Lines) -> bool:
    """Brackets that open and close on one line wrap nothing, so the other side must have them too."""
    old, new = dict(_brackets(hunk.removed)), dict(_brackets(hunk.added))
    return all(old.get(pair) or new.get(pair) for pair in old.keys() ^ new.keys())


def _brackets(lines: list[bytes]) -> Iterator[tuple[tuple[int, int], bool]]:
    """Where each pair opens and closes in the text that is not layout, and whether it spans lines."""
    offset = 0
    opened: list[tuple[int, int]] = []
    for number, line in enumerate(lines):
        for part in re.split(rb"([()])", line):
            if part == b"(":
                opened.append((offset, number))
            elif part == b")" and opened:
                start, first_line = opened.pop()
                yield (start, offset), first_line != number
            offset += len(part.translate(None, _ANY_LAYOUT))


def _shifts(hunk: Lines) -> Iterator[tuple[bytes, bytes]]:
    """The old and the new indentation of each statement that has another."""
    old, new = (list(_logical_lines(side)) for side in hunk.spaced)
    if len(old) == len(new):
        for (before, _), (after, text) in zip(old, new, strict=True):
            if before != after and re.fullmatch(_STATEMENT, text):
                yield before, after


def _logical_lines(text: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each one's indentation and text, but for those that continue a bracket from before the hunk."""
    lines: list[tuple[bytes, bytes]] = []
    depth, in_a_list = 0, False
    without_strings = re.sub(STRING, b"text", text.replace(b"\r", b""))
    for indent, line in re.findall(rb"\n([ \t]*)(\S(?:.*\S)?)", without_strings):
        lines.append((indent, line))
        depth += sum(map(line.count, b"([{")) - sum(map(line.count, b")]}"))
        if depth > 0 or line.endswith(b"\\"):
            continue
        if depth < 0:
            in_a_list = False
        elif line.endswith(b","):
            in_a_list = True
        elif not in_a_list:
            yield lines[0][0], b" ".join(each for _, each in lines)
        lines, depth = [], 0
    if lines and not in_a_list:
        yield lines[0][0], b" ".join(each for _, each in lines)
