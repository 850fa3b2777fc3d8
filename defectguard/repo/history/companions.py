"""What else changed when a file did."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from defectguard.repo.history.history import History

WIDEST_CHANGE = 20  # files; wider changes pair files that have nothing to do with each other

# From a path in an earlier change to the file's path today, or None if it is gone or of no interest.
Today = Callable[[str], str | None]


class Together(NamedTuple):
    path: str
    shared: int
    changes: int  # of the file asked about

    @property
    def share(self) -> float:
        return self.shared / self.changes


def files_by_change(history: History, positions: Iterable[int], today: Today) -> dict[int, list[str]]:
    """The source files whose logic each change edited."""
    wanted = list(dict.fromkeys(positions))
    return {
        position: sorted({path for each in diff.footprints if each.churn and (path := today(each.path))})
        for position, diff in zip(wanted, history.diffs(wanted), strict=True)
    }


def companions(history: History, positions: Sequence[int], today: Today) -> list[Together]:
    """Of the file that the changes at `positions` edited, which is among them. The most frequent first."""
    narrow = [position for position in positions if history.change(position).breadth <= WIDEST_CHANGE]
    shared = Counter(path for paths in files_by_change(history, narrow, today).values() for path in paths)
    return [Together(path, count, len(narrow)) for path, count in shared.most_common()]
