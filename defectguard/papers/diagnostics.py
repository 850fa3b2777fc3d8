"""What the papers' figures show beyond the comparison: DSL's settings, and CORAL's covariances."""

from collections.abc import Sequence

import numpy as np

from defectguard.papers.projects import Pair
from defectguard.papers.results import Alignment
from defectguard.papers.trials import Variant, fit_arguments
from defectguard.transfer.base import CONSTANT_BELOW, covariance, standardise
from defectguard.transfer.coral import alignment
from defectguard.transfer.dsl import Dsl

SWEPT = (0.001, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 10.0)


def dsl_variants() -> dict[tuple[str, float | str], Variant]:
    """By setting and value: the ablations, then each weight over the paper's range."""
    variants: dict[tuple[str, float | str], Variant] = {
        ("terms", name): Variant(name) for name in ("dsl1", "dsl2", "dsl")
    }
    for setting, usual in (("alpha", Dsl.alpha), ("beta", Dsl.beta)):
        for value in SWEPT:
            variants[setting, value] = Variant("dsl", () if value == usual else ((setting, value),))
    return variants


def alignments(pairs: Sequence[Pair], log: bool) -> list[Alignment]:
    """One for each source and target with a plane to draw in."""
    found = []
    for source, target in ((source, pair.target) for pair in pairs for source in pair.sources):
        source_rows, _, target_rows = fit_arguments(source, target, log)
        before, wanted = covariance(standardise(source_rows)), covariance(standardise(target_rows))
        if len(before) < 2:
            continue
        align = alignment(before, wanted)
        after = align.T @ before @ align
        # Where the target varies more than the source by the most, and where it varies less.
        plane = np.linalg.eigh(wanted - before)[1][:, [-1, 0]]
        gap_before, gap_after = (float(np.linalg.norm(wanted - matrix)) for matrix in (before, after))
        found.append(
            Alignment(
                *Pair((source,), target).names,
                before=(plane.T @ before @ plane).tolist(),
                after=(plane.T @ after @ plane).tolist(),
                wanted=(plane.T @ wanted @ plane).tolist(),
                gap_left=gap_after / gap_before if gap_before > CONSTANT_BELOW else 0.0,
            )
        )
    return found
