"""ManualDown and ManualUp (Zhou et al., TOSEM 2018): rank by size, and learn nothing."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from defectguard.transfer.base import Array, Labels


@dataclass
class Manual:
    """Flags half of the rows. Rows that tie at the cut all stay clean, so their order cannot matter."""

    size_column: int = 0
    largest_first: bool = True
    scores_: Array = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        risk = X_target[:, self.size_column] * (1 if self.largest_first else -1)
        self.scores_ = risk - np.sort(risk)[(len(risk) - 1) // 2]
        return self
