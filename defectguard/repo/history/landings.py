"""Which commits landed together: a pull request is one change, and a long-lived branch keeps its own."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from defectguard.repo.history.commits import Commit, Graph

MOST_COMMITS = 20_000  # that one merge brings in
_LONGEST_REQUEST, _LONGEST_TOPIC = 250, 50  # commits; a topic branch is merged by hand
_SQUASHED_REQUESTS = 3  # subjects that end in different numbers, on a branch that others merge into
_FORK_RATIO = 10  # of a project's request numbers to a fork's, at least

# The subjects that hosts and merge bots write. Without a title there, it opens the body.
_REQUESTS = (
    r"Merge pull request '(?P<title>.*)' \(#\d+\) from (?P<branch>\S+)",
    r"(?:Merge|Backport) pull request #\d+(?: in \S+ from | from (?:[^\s/]+/)?)(?P<branch>\S+)",
    r"(?:Merged PR |Pull request #)\d+: (?P<title>.*)",
    r"Merged in (?P<branch>\S+) \(pull request #\d+\)",
    r"(?:Auto|Rollup) merge of #\d+ - (?:[^\s:]+:)?(?P<branch>[^\s,]+)",
    r"Merge (?:PR |pull request )?#\d+:? *(?P<title>(?!into ).*)",
    r'Merge "(?P<title>.*)"',
)
_BY_HAND = r"Merged? (?:remote(?:-tracking)? )?(?:branch|tag|commit)?(?:es|s)? *'?(?P<branch>[^\s']*)"
_RELEASES = (
    r"(?:releases?|rel|stable|maint|maintenance|support|branch)(?:[/_.-]?v?\d[\dx._-]*(?:[a-z]+\.?\d*)?)?",
    r"stable/\w+|release/.*\d.*",
    r"v?\d+(?:[._][\dx]+)+(?:[.-]\w+)?|\d+[.-]\d+-(?:stable|maint\w*)",
)
_STAGES = r"dev|devel|develop|development|next|staging|prod|production"
_TOPIC_FOLDER = r"(?:feat|feature|fix|bugfix|chore)/"
_LONG_LIVED = rf"(?!{_TOPIC_FOLDER})(?:.*/)?(?:{_STAGES}|{'|'.join(_RELEASES)})"
# v2, PHP-8.2 or a commit that `git subtree` pulled. A pull request may well be called bump-1.2.
_MERGED_BY_HAND = r"(?:origin/)?(?:v\d+|[A-Za-z]+-\d+\.[\dx]+)|[0-9a-f]{40,}"
# The title of a request from one line to another.
_SYNC = r"(?i)merge (?:branch )?'?([^\s']+)'? (?:back )?into '?([^\s']+)'?$"
_PULL = r"Merge (?:remote-tracking )?branch '(?:\w+/)??(\S+)'(?: of \S+)? into \1$"  # of a line into itself
_MAIN = r"(?:.*/)?(?:main|master|trunk)"  # a fork's is a pull request's branch like any other


class Landing(NamedTuple):
    commit: Commit
    time: int
    side: str  # the merge that brought in its long-lived branch; "" on the main line
    members: Sequence[Commit] = ()  # a pull request's commits, oldest first

    @property
    def comparison(self) -> str:
        return f"{self.commit.id} {self.commit.parents[0]}" if self.members else self.commit.id


class Merge(NamedTuple):
    is_request: bool
    branch: str
    title: str


def read_merge(commit: Commit) -> Merge:
    opening = commit.body.partition("\n")[0].strip()
    if re.match(r"[*#]|\(cherry picked |Conflicts:|See merge request |[\w-]+-by: |r\? ", opening):
        opening = ""
    for pattern in _REQUESTS:
        if found := re.match(pattern, commit.subject):
            named = found.groupdict()
            return Merge(True, named.get("branch", ""), named.get("title") or opening)
    found = re.match(_BY_HAND, commit.subject)
    if found and ("'" in found[0] or not _request_number(commit)):
        return Merge("See merge request " in commit.body, found["branch"], opening)
    return Merge(bool(_request_number(commit)), "", commit.subject)


def landings_of(graph: Graph, run: Sequence[Commit], kept_apart: Container[str]) -> list[list[Landing]]:
    """For each commit of a run of the main line, what landed with it. Both go from the newest.

    A branch that holds a commit of `kept_apart` is never taken as one change.
    """
    merged: dict[str, Commit] = {}
    if newest_merge := next((commit for commit in run if len(commit.parents) > 1), None):
        known = [f"^{parent}" for parent in run[-1].parents[:1]]
        listed = graph.listed(f"-n{MOST_COMMITS + len(run)}", newest_merge.id, *known)
        on_main_line = {commit.id for commit in run}
        merged = {commit.id: commit for commit in listed if commit.id not in on_main_line}
    oldest_first = [
        list(_landed_with(commit, graph.time(commit.id), merged, kept_apart)) for commit in reversed(run)
    ]
    return [landings[::-1] for landings in reversed(oldest_first)]


def _landed_with(
    tip: Commit, time: int, unseen: dict[str, Commit], kept_apart: Container[str]
) -> Iterator[Landing]:
    """Each after its parents. They are taken out of `unseen`."""
    stack = [Landing(tip, time, "")]
    while stack:
        landing = stack[-1]
        commit = landing.commit
        unseen.pop(commit.id, None)
        parent = next((unseen[name] for name in commit.parents if name in unseen), None)
        if parent is None:
            yield stack.pop()
            continue
        is_merged = parent.id != commit.parents[0]
        members = _branch(parent, unseen) if is_merged else []
        if members and _is_one_change(commit, members) and not any(each.id in kept_apart for each in members):
            for each in members:
                del unseen[each.id]
            yield stack.pop()._replace(members=members)
        else:
            when = min(parent.claimed_time, time) if parent.has_believable_time else landing.time
            stack.append(Landing(parent, when, commit.id if is_merged else landing.side))


def _branch(tip: Commit, unseen: dict[str, Commit]) -> list[Commit]:
    """Oldest first. Empty if it is too long for a pull request."""
    found, names = [tip], {tip.id}
    for commit in found:  # which grows
        fresh = [name for name in commit.parents if name in unseen and name not in names]
        names.update(fresh)
        found += map(unseen.__getitem__, fresh)
        if len(found) > _LONGEST_REQUEST:
            return []
    return found[::-1]


def _is_one_change(commit: Commit, members: Sequence[Commit]) -> bool:
    merge = read_merge(commit)
    if len(commit.parents) > 2 or _is_long_lived(commit, merge):
        return False
    if not merge.is_request and len(members) > _LONGEST_TOPIC:
        return False
    is_subtree = not all(each.parents for each in members)
    requests = [each for each in members if len(each.parents) > 1 and read_merge(each).is_request]
    holds_requests = not all(_is_a_forks(each, commit) for each in requests)
    squashed = set(filter(None, map(_request_number, members)))
    return not (is_subtree or holds_requests or len(squashed) >= _SQUASHED_REQUESTS)


def _is_long_lived(commit: Commit, merge: Merge) -> bool:
    """By the names in its merge's message."""
    sync = re.match(_SYNC, merge.title)
    if sync and any(re.fullmatch(f"{_MAIN}|{_LONG_LIVED}", name) for name in sync.groups()):
        return True
    if merge.is_request:
        return bool(re.fullmatch(_LONG_LIVED, merge.branch))
    is_a_line = re.fullmatch(f"{_MAIN}|{_LONG_LIVED}|{_MERGED_BY_HAND}", merge.branch)
    return bool(is_a_line or re.match(_PULL, commit.subject))


def _is_a_forks(inner: Commit, outer: Commit) -> bool:
    """Help with a pull request arrives in the author's fork, whose requests are numbered from 1 again."""
    own, other = (re.search(r"#(\d{1,9})", each.subject) for each in (inner, outer))
    return bool(own and other and int(own[1]) * _FORK_RATIO < int(other[1]))


def _request_number(commit: Commit) -> str | None:
    found = re.search(r"\(#(\d+)\)$", commit.subject)
    return found[1] if found else None
