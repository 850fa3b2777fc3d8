"""No adaptation: what a method must beat to show that its alignment helps."""

from dataclasses import dataclass, field
from typing import Self

from defectguard.transfer.base import Array, Labels, standardise
from defectguard.transfer.classifiers import Classifier, Logistic


@dataclass
class Unadapted:
    """Each project is z-scored, as it is before the other methods."""

    classifier: Classifier = field(default_factory=Logistic)
    scores_: Array = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        self.scores_ = self.classifier(standardise(X_source), y_source, standardise(X_target))
        return self
