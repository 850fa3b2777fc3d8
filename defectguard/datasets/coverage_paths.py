"""Which file of the repository each name in a coverage report stands for.

A report may come from another folder or machine, from a container, or from an installed copy of the
code. So each name is paired with the files that end most like it. A pair suggests a relocation: one
folder in the report for one in the repository. The relocations that explain the most names win.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

Parts = tuple[str, ...]
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:")
_MOST_NAMESAKES = 1_000  # more files than this with one ending say nothing of where a report was made


class _Relocation(NamedTuple):
    in_report: Parts
    in_repository: Parts


def match_paths(
    names: Collection[str], folders: Sequence[str], paths: Iterable[str], report_place: str = ""
) -> dict[str, str]:
    """By name. `report_place` is the report's own path in the repository, which settles ties."""
    spellings = {name: _spellings(name, folders) for name in names}
    pairs = _pairs(spellings, paths)
    held = Counter(
        folder
        for some in spellings.values()
        for folder in {parts[:n] for parts in some for n in range(len(parts))}
    )
    place = _parts(report_place)

    def strength(move: _Relocation) -> tuple[int, int, bool]:
        nearness = len(posixpath.commonprefix([place, move.in_repository]))
        return len(pairs[move]), nearness, not move.in_repository

    most = max(map(len, pairs.values()), default=0)

    def is_credible(move: _Relocation) -> bool:
        """Not a mere namesake, such as a dependency's src/index.js."""
        count = len(pairs[move])
        if not move.in_report:
            return True
        if count == 1 and most > 1:
            return False
        return 2 * count >= held[move.in_report] or (count > 1 and not move.in_repository)

    matched: dict[str, str] = {}
    settled: set[str] = set()
    for _, equals in groupby(sorted(filter(is_credible, pairs), key=strength, reverse=True), strength):
        choices: dict[str, set[str]] = defaultdict(set)
        for move in equals:
            for name in pairs[move].keys() - settled:
                choices[name].add(pairs[move][name])
        settled |= choices.keys()
        matched |= {name: some.pop() for name, some in choices.items() if len(some) == 1}
    return matched


def _pairs(spellings: dict[str, list[Parts]], paths: Iterable[str]) -> dict[_Relocation, dict[str, str]]:
    file_names = {parts[-1] for some in spellings.values() for parts in some}
    by_ending: dict[Parts, list[Parts]] = defaultdict(list)
    for path in paths:
        if path.rpartition("/")[2] in file_names:
            parts = tuple(path.split("/"))
            for start in range(len(parts)):
                by_ending[parts[start:]].append(parts)

    pairs: dict[_Relocation, dict[str, str]] = defaultdict(dict)
    for name, some in spellings.items():
        endings = [(parts, n) for parts in some for n in range(1, len(parts) + 1) if parts[-n:] in by_ending]
        longest = max((length for _, length in endings), default=0)
        for parts, length in endings:
            if length == longest and len(files := by_ending[parts[-length:]]) <= _MOST_NAMESAKES:
                for file in files:
                    pairs[_Relocation(parts[:-length], file[:-length])][name] = "/".join(file)
    return pairs


def _spellings(name: str, folders: Sequence[str]) -> list[Parts]:
    whole = [name] if _ABSOLUTE.match(name) or not folders else [f"{folder}/{name}" for folder in folders]
    return [parts for parts in map(_parts, whole) if parts]


def _parts(name: str) -> Parts:
    parts = posixpath.normpath(name.replace("\\", "/")).split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))
