"""How many lines someone is willing to read."""

import re
from dataclasses import dataclass

from defectguard.errors import DefectGuardError

DEFAULT_BUDGET = 500
_LINES = re.compile(r"(\d{1,12}|\d{1,3}(?:[,_ ]\d{3}){1,3})(?: *lines?)?")
_SHARE = re.compile(r"(\d{1,3}(?:[.,]\d+)?|\.\d+) *%")


@dataclass(frozen=True)
class Budget:
    lines: int = 0
    share: float = 0.0

    @classmethod
    def parse(cls, budget: int | str) -> "Budget":
        text = str(budget).strip().lower()
        if found := _LINES.fullmatch(text):
            lines = int(re.sub(r"\D", "", found[1]))
            if lines:
                return cls(lines=lines)
        if found := _SHARE.fullmatch(text):
            percent = float(found[1].replace(",", "."))
            if 0 < percent <= 100:
                return cls(share=percent / 100)
        raise DefectGuardError(
            f"the budget must be a number of lines, such as 500, or a share up to 100%, not {budget!r:.40}"
        )

    def of(self, total_lines: int) -> int:
        return self.lines or round(self.share * total_lines)
