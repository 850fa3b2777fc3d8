"""Calendar quarters in UTC, numbered so that the next is one more."""

from datetime import date, timedelta

from defectguard.repo.history.commits import DAY

_EPOCH = date(1970, 1, 1)


def quarter_of(time: int) -> int:
    day = _EPOCH + timedelta(days=time // DAY)
    return 4 * day.year + (day.month - 1) // 3


def first_day(quarter: int) -> date:
    return date(quarter // 4, 3 * (quarter % 4) + 1, 1)


def last_day(quarter: int) -> date:
    return date(quarter // 4, 3 * (quarter % 4) + 3, (31, 30, 30, 31)[quarter % 4])


def quarter_name(quarter: int) -> str:
    return f"{quarter // 4} Q{quarter % 4 + 1}"
