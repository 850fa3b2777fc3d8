"""The evidence about each new line of a change. A new signal is one entry of the table."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from math import exp, log, log1p

from defectguard.errors import DefectGuardError
from defectguard.risk.changes.added_lines import BRANCHING, JOINING, Line, indentation, is_string

_DECLARATIONS = (".h", ".hh", ".hpp", ".d.ts", ".pyi")


class _Change:
    """What a line is compared with."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.copies = Counter(line.tokens for line in lines)
        self.mentions = Counter(chain.from_iterable(line.names for line in lines))
        self.replaced_tokens = {
            (file, hunk): set().union(*file.replaced(hunk))
            for file, hunk in {(line.file, line.hunk) for line in lines}
        }


# Model files hold their weights under these names.
LINE_SIGNALS: dict[str, Callable[[Line, _Change], float]] = {
    "tokens": lambda line, _: log1p(len(line.tokens)),
    "rare_names": lambda line, change: log1p(sum(1 / change.mentions[name] for name in sorted(line.names))),
    "new_tokens": lambda line, change: log1p(
        len(set(line.tokens) - change.replaced_tokens[line.file, line.hunk])
    ),
    "copies": lambda line, change: log(change.copies[line.tokens]),
    "seen_in_file": lambda line, _: line.text.strip() in line.file.old_texts,
    "depth": lambda line, _: log1p(indentation(line.text) / line.file.indent_step),
    "branch": lambda line, _: not BRANCHING.isdisjoint(line.tokens),
    "joined_condition": lambda line, _: not JOINING.isdisjoint(line.tokens),
    "string": lambda line, _: any(map(is_string, line.tokens)),
    "opens_hunk": lambda line, _: line.number == line.hunk.new_start,
    "closes_hunk": lambda line, _: line.number == line.hunk.new_start + line.hunk.new_count - 1,
    "insertion": lambda line, _: line.hunk.old_count == 0,
    "line_for_line": lambda line, _: line.hunk.old_count == line.hunk.new_count,
    "file_added": lambda line, _: log(len(line.file.logic)),
    "file_is_new": lambda line, _: not line.file.edit.old_blob,
    "file_declares": lambda line, _: line.file.edit.path.endswith(_DECLARATIONS),
    "file_fixes": lambda line, _: log1p(line.file.fixes),
}


def line_signals(lines: Sequence[Line]) -> dict[str, list[float]]:
    """`lines` are all the new logic of one change."""
    change = _Change(lines)
    return {name: [signal(line, change) for line in lines] for name, signal in LINE_SIGNALS.items()}


def fix_rates(lines: Sequence[Line], weights: Mapping[str, float]) -> list[float]:
    """How often a fix rewrites each line, as a share of the likeliest one's rate."""
    if unknown := weights.keys() - LINE_SIGNALS.keys():
        raise DefectGuardError(
            f"the model weighs a signal of lines that this defectguard does not know, {min(unknown)!r}: "
            "upgrade defectguard or train the model again"
        )
    scores = [0.0] * len(lines)
    for name, values in line_signals(lines).items():
        weight = weights.get(name, 0.0)
        scores = [score + weight * value for score, value in zip(scores, values, strict=True)]
    highest = max(scores, default=0.0)
    return [exp(score - highest) for score in scores]
