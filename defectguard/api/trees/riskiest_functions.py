"""Which functions of a tree are riskiest, whatever their file?"""

from collections.abc import Sequence
from typing import NamedTuple

from defectguard.api.results import FunctionRisk
from defectguard.api.trees.file_risks import file_risks
from defectguard.api.trees.scored_tree import ScoredTree

_FIRST_BATCH = 32  # files


class RankedFunction(NamedTuple):
    path: str
    function: FunctionRisk


def riskiest_functions(scored: ScoredTree, files: Sequence[int], top: int) -> list[RankedFunction]:
    """None of low risk. No function is riskier than its file, so most files' lines need no tracing."""
    found: list[RankedFunction] = []
    risks, bounds = scored.scores.risk.tolist(), scored.scores.bounds
    waiting = [file for file in scored.ranked(files) if bounds.level(risks[file]) != "low"]
    batch_size = _FIRST_BATCH
    while waiting:
        batch, waiting = waiting[:batch_size], waiting[batch_size:]
        for file in file_risks(scored, batch, scored.regions(batch)):
            found += [RankedFunction(file.path, each) for each in file.functions if each.level != "low"]
        found = sorted(found, key=lambda ranked: -ranked.function.risk)[:top]
        if len(found) == top:
            waiting = [file for file in waiting if risks[file] >= found[-1].function.risk]
        batch_size *= 4
    return found
