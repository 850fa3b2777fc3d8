"""Levels: bounds on the chance of a fix within a year, raised where too many files would pass them."""

from collections.abc import Sequence
from typing import Literal, get_args

from msgspec import Struct

Level = Literal["low", "medium", "high"]
LEVELS: tuple[Level, ...] = get_args(Level)


class Bounds(Struct, frozen=True):
    """The least risk of each level, in whole hundredths."""

    medium: float
    high: float

    def level(self, risk: float) -> Level:
        return "high" if risk >= self.high else "medium" if risk >= self.medium else "low"


FILE_BOUNDS = Bounds(medium=0.2, high=0.5)
FUNCTION_BOUNDS = Bounds(medium=0.1, high=0.25)


def file_bounds(risks: Sequence[float]) -> Bounds:
    """A level sets a priority: at most a tenth of all files are high, and at most a quarter above low."""
    ranked = sorted(risks, reverse=True)
    return Bounds(
        medium=max(FILE_BOUNDS.medium, _bound_admitting(len(ranked) // 4, ranked)),
        high=max(FILE_BOUNDS.high, _bound_admitting(len(ranked) // 10, ranked)),
    )


def function_level(risk: float, of_file: Level) -> Level:
    """Never above its file's."""
    return min(FUNCTION_BOUNDS.level(risk), of_file, key=LEVELS.index)


def hundredths(risk: float) -> int:
    """Rounded down, so that no risk is shown as reaching a bound that it misses."""
    nearest = round(risk * 100)
    return nearest if nearest / 100 <= risk else nearest - 1


def _bound_admitting(most: int, ranked: Sequence[float]) -> float:
    """Files that tie are left out together. Even the smallest project can have one riskiest file."""
    most = max(most, 1)
    return (hundredths(ranked[most]) + 1) / 100 if most < len(ranked) else 0.0
