"""Past changes as `check` would have judged them, beside the fixes that followed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from defectguard.api.changes.judged_functions import Judged
from defectguard.api.check import Checker
from defectguard.api.settings import Settings, load_settings
from defectguard.repo.changes.patches import written_lines
from defectguard.risk.changes.findings import function_signals
from defectguard.study.labels import Labels


def training_settings(root: Path, cache: bool, cache_dir: str | None) -> Settings:
    """The repository's own, but always with its history."""
    return replace(load_settings(root), cache=cache, cache_dir=cache_dir, history=True)


class Outcome(NamedTuple):
    judged: Judged
    signals: dict[str, float]
    fixed_later: bool


class Replay:
    """The last `count` changes up to the time `until`. The fixes are looked for up to the commit `end`."""

    def __init__(self, checker: Checker, until: int, end: str, count: int) -> None:
        self.checker = checker
        [self.history] = checker.scorer.archive.histories([end])
        changes = enumerate(self.history.changes())
        earlier = [position for position, each in changes if each.counts and each.base and each.time <= until]
        self.positions = earlier[:count]

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.history, range(max(self.positions, default=0)))

    def edited_functions(self, positions: Sequence[int]) -> Iterator[list[Outcome]]:
        """One list for each change."""
        changes = list(map(self.history.change, positions))
        before = self.checker.scorer.histories([change.base for change in changes])
        for position, change in zip(positions, changes, strict=True):
            fixed: dict[str, set[int]] = {}
            outcomes = []
            review = self.checker.judge_functions(change.id, before.pop(0))
            fix_rate = self.checker.scorer.fix_rate(review.history)
            for judged in review.functions:
                new, owners = judged.edit.new, judged.edit.new.text.owners
                if new.path not in fixed:
                    by_fix = self.labels.fixed_lines(position, (new.path, new.blob), owners)
                    fixed[new.path] = {owners[line] for lines in by_fix.values() for line in lines}
                signals = function_signals(new, judged.record, fix_rate)
                outcomes.append(Outcome(judged, signals, new.index in fixed[new.path]))
            yield outcomes

    def needed_a_fix(self, position: int) -> bool:
        """Whether a later fix changed a line that the change wrote, or put new lines among them."""
        return any(lines for _, _, lines in self.rewritten(position))

    def rewritten(self, position: int) -> Iterator[tuple[int, str, set[int]]]:
        """Each later fix of each product file, with those of the change's written lines that it changed."""
        patch = self.history.diffs([position])[0].patch()
        written = written_lines([patch])
        kinds = self.checker.scorer.product.kinds(written)
        for edit in patch.edits:
            own = written[edit.path]
            if own and kinds[edit.path] is None:
                one_scope = bytes(max(own) + 2)
                by_fix = self.labels.fixed_lines(position, (edit.path, edit.blob), one_scope)
                for fix, lines in by_fix.items():
                    yield fix, edit.path, lines & own
