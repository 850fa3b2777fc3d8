"""Past commits as `check` would have judged them, beside the fixes that followed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from defectguard.api.check import Checker
from defectguard.api.judged_functions import Judged
from defectguard.repo.changes.footprints import written_lines
from defectguard.repo.history.fixed_lines import Aftermath


class Outcome(NamedTuple):
    judged: Judged
    fixed_later: bool


class Replay:
    """The last `count` commits up to `last`, merges aside. The fixes are looked for up to `end`."""

    def __init__(self, checker: Checker, last: str, end: str, count: int) -> None:
        self._checker, self._archive, self._end = checker, checker.scorer.archive, end
        listed = self._archive.listed("--no-merges", f"-n{count}", last)
        self.parents = {commit: parents for commit, parents in listed.items() if parents}

    def edited_functions(self, commits: Sequence[str]) -> Iterator[list[Outcome]]:
        """One list for each commit."""
        parents = [self.parents[commit][0] for commit in commits]
        for commit, parent, past in zip(commits, parents, self._archive.pasts(parents), strict=True):
            fixed: dict[str, set[int]] = {}
            outcomes = []
            for judged in self._checker.review_commit(parent, commit, past).functions:
                new = judged.edit.new
                if new.path not in fixed:
                    lines = self._aftermath.fixed_lines(commit, (new.path, new.blob), new.text.owners)
                    fixed[new.path] = {new.text.owners[line] for line in lines}
                outcomes.append(Outcome(judged, new.index in fixed[new.path]))
            yield outcomes

    def needed_a_fix(self, commit: str) -> bool:
        """Whether a later fix changed a line that the commit wrote, or put new lines among them."""
        patch = self._archive.commits([commit])[0].patch()
        written = written_lines([patch])
        for edit in patch.edits:
            if (lines := written[edit.path]) and self._checker.scorer.kind_of(edit.path) is None:
                one_scope = bytes(max(lines) + 2)
                if lines & self._aftermath.fixed_lines(commit, (edit.path, edit.blob), one_scope):
                    return True
        return False

    @cached_property
    def _aftermath(self) -> Aftermath:
        oldest = min(commit.time for commit in self._archive.commits(list(self.parents)))
        later = self._archive.listed("--date-order", "--reverse", f"--max-age={oldest}", self._end)
        # git stops at the first commit that is too old, and a wrong clock can hide newer ones behind it.
        hidden = [commit for commit in reversed(self.parents) if commit not in later]
        inside = [*hidden, *(commit for commit, parents in later.items() if parents)]
        return Aftermath(self._archive.commits(inside), self._archive.is_fix)
