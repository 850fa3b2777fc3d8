"""Line numbers that lie close together."""

from collections.abc import Iterable, Iterator


def runs(lines: list[int], widest_gap: int) -> Iterator[list[int]]:
    """`lines` come in order. Neighbours have a gap of 1."""
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or lines[end] - lines[end - 1] > widest_gap:
            yield lines[start:end]
            start = end


def spans(lines: Iterable[int], widest_gap: int = 1) -> list[tuple[int, int]]:
    """The first and last line of each run, from the top."""
    return [(run[0], run[-1]) for run in runs(sorted(lines), widest_gap)]
