"""Which test files mention the names that a change edits."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from string import ascii_letters, digits
from typing import NamedTuple

from defectguard.repo.changes.patches import Edit
from defectguard.repo.changes.pending import Versions
from defectguard.risk.changes.function_edits import FunctionEdit

_OWN_NAME = re.compile(r"\b(?!__)(\w{4,})[?!]?$")  # without its class, and no callback or dunder
_COMPOUND = re.compile(rb"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")  # a plain word is in any test by chance
_ONLY_WORDS = bytes(byte if chr(byte) in f"{ascii_letters}{digits}_" else ord(" ") for byte in range(256))
_PRIOR_NAMES = 0.5  # so that one name which all the tests share proves little


class EditedNames(NamedTuple):
    functions: list[bytes]  # the most edited first
    on_lines: set[bytes]


class Mentions(NamedTuple):
    strength: float  # from 0 to under 1, beside the test that has the most
    function: str | None  # an edited one that it names


def edited_names(
    functions: Iterable[FunctionEdit], edits: Iterable[Edit], contents: Mapping[str, Versions]
) -> EditedNames:
    by_size = sorted(functions, key=lambda edit: -len(edit.written))
    lines: list[bytes] = []
    for edit in edits:
        old = (contents[edit.old_path].old or b"").split(b"\n")
        new = (contents[edit.path].new or b"").split(b"\n")
        for hunk in filter(lambda hunk: hunk.substantive, edit.hunks):
            lines += old[hunk.old_start : hunk.old_start + hunk.old_count]
            lines += new[hunk.new_start : hunk.new_start + hunk.new_count]
    return EditedNames(
        [name.encode() for edit in by_size for name in _OWN_NAME.findall(edit.new.metrics.name)],
        set(filter(_COMPOUND.search, set(_words(b" ".join(lines))))),
    )


def mentions(names: EditedNames, tests: Mapping[str, bytes]) -> dict[str, Mentions]:
    """A name counts for more, the fewer of these tests have it."""
    wanted = names.on_lines.union(names.functions)
    found = {path: wanted.intersection(_words(text) if wanted else ()) for path, text in tests.items()}
    holders = Counter(name for some in found.values() for name in some)
    counts = {path: sum(1 / holders[name] for name in sorted(some)) for path, some in found.items()}
    most = max(counts.values(), default=0) + _PRIOR_NAMES
    return {
        path: Mentions(counts[path] / most, next((n.decode() for n in names.functions if n in some), None))
        for path, some in found.items()
    }


def _words(text: bytes) -> list[bytes]:
    return text.translate(_ONLY_WORDS).split()
