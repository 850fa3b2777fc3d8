"""A team's files, by the rules that GitHub documents for CODEOWNERS."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path

from defectguard.errors import DefectGuardError
from defectguard.patterns import path_matcher
from defectguard.repo.git.repository import Objects
from defectguard.text import decode

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # the first that exists counts
LARGEST_FILE = 3 * 2**20  # bytes; GitHub loads none that is larger
_WORD = re.compile(r"(?:\\.|\S)+")
_OWNER = re.compile(r"@[\w.-]+(?:/[\w.-]+)?|[^@\s]+@[^@\s]+")
_UNSUPPORTED = re.compile(r"^!|^\\#|(?<!\\)\[|(?<!\\)\\$")
_END = "\0"  # no path holds it


@dataclass
class _Rule:
    pattern: str
    owners: set[str]  # in lower case

    def matches(self, path: str) -> bool:
        return self._longest_literal in path and self._matcher(path)

    @cached_property
    def _longest_literal(self) -> str:
        """Testing for it first saves compiling most of a monorepo's thousands of rules."""
        return max(re.split(r"/?\*\*/?|[*?\\]", self.pattern.strip("./")), key=len)

    @cached_property
    def _matcher(self) -> Callable[[str], bool]:
        if not self.pattern.endswith("/*"):
            return path_matcher("CODEOWNERS", [self.pattern])
        # Unlike in .gitignore, `docs/*` leaves the folders in docs alone.
        matches = path_matcher("CODEOWNERS", [self.pattern + _END])
        return lambda path: matches(path + _END)


class Team:
    """Those that `owners` name, as the CODEOWNERS file with this content has them."""

    def __init__(self, owners: Sequence[str], content: bytes) -> None:
        if len(content) >= LARGEST_FILE:
            raise DefectGuardError("CODEOWNERS must be under 3 MB, or GitHub does not load it")
        self.owners, self.key = owners, ascii((owners, content))
        self._wanted = {_spelled_out(owner) for owner in owners}
        self._rules = list(_rules(decode(content)))[::-1]  # the last that matches decides
        self._own_rules = [rule for rule in self._rules if rule.owners & self._wanted]
        self.owns = cache(self._owns)
        named = {owner for rule in self._rules for owner in rule.owners}
        if unknown := sorted(self._wanted - named):
            closest = get_close_matches(unknown[0], sorted(named), n=1)
            advice = f"; did you mean {closest[0]}?" if closest else ""
            raise DefectGuardError(f"no valid line of CODEOWNERS names {unknown[0]}{advice}")

    def _owns(self, path: str) -> bool:
        if not any(rule.matches(path) for rule in self._own_rules):
            return False
        return bool(next(rule for rule in self._rules if rule.matches(path)).owners & self._wanted)


def read_team(owners: Sequence[str], root: Path) -> Team:
    for file in (root / place for place in PLACES):
        try:
            if file.is_file() and not file.is_symlink():
                with file.open("rb") as stream:
                    return Team(owners, stream.read(LARGEST_FILE))
        except OSError as error:
            raise DefectGuardError(f"cannot read {file}: {error.strerror}") from error
    raise DefectGuardError(f"--owner needs a CODEOWNERS file in .github/, docs/ or the root of {root}")


def team_at(commit: str, team: Team, objects: Objects) -> Team:
    """GitHub goes by the base branch's file, so a change cannot give away what it edits. A new team stays."""
    contents = objects.contents([f"{commit}:{place}" for place in PLACES])
    try:
        return Team(team.owners, next((each for each in contents if each is not None), b""))
    except DefectGuardError:
        return team


def _spelled_out(owner: str) -> str:
    """PowerShell takes a bare @ for its own, so it may be left out."""
    return owner.lower() if "@" in owner else f"@{owner.lower()}"


def _rules(text: str) -> Iterator[_Rule]:
    """A line with invalid syntax is skipped. One without owners takes its files from everyone."""
    for line in text.splitlines():
        if words := _WORD.findall(re.split(r"(?:^|\s)#", line)[0]):
            pattern, *owners = words
            if not _UNSUPPORTED.search(pattern) and all(map(_OWNER.fullmatch, owners)):
                yield _Rule(pattern, {owner.lower() for owner in owners})
