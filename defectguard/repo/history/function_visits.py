"""The commits that changed each function of one file."""

from collections.abc import Sequence

from defectguard.repo.history.lines import Version, follow
from defectguard.repo.history.pages import Archive, Past, Visit

_SLIDE = 2  # git may draw a new function's hunk this many lines early, over a closing brace


def visits_by_scope(
    archive: Archive, past: Past, version: Version, scopes: Sequence[int]
) -> dict[int, list[Visit]]:
    """Newest first. `scopes` has each line's function. The commit that wrote a function did not change it."""
    visits = [visit for visit in past.visits(version[0]) if visit.complete]
    patches = [commit.patch() for commit in archive.commits([visit.commit for visit in visits])]
    last_line = {scope: line for line, scope in enumerate(scopes)}
    first_line = {scope: line for line, scope in reversed(list(enumerate(scopes)))}
    found: dict[int, dict[int, Visit]] = {}
    for index, _, lines in follow(patches, {version: range(len(scopes))}, scopes):
        followed = {line for line in lines if line >= 0} if visits[index].is_work else set()
        end = max(followed, default=0) + _SLIDE
        for scope in {scopes[line] for line in followed}:
            if first_line[scope] not in followed or last_line[scope] > end:
                found.setdefault(scope, {})[index] = visits[index]
    return {scope: list(some.values()) for scope, some in found.items()}
