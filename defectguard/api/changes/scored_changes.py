"""The risk of whole changes, each from what was known before it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import msgspec

from defectguard.api.inputs.archive import open_archive
from defectguard.api.inputs.history_used import asked_history, describe, why_no_history
from defectguard.api.inputs.product_code import ProductCode
from defectguard.api.progress import Progress, stage
from defectguard.api.project import Project, repository_of
from defectguard.api.results import HistoryUsed
from defectguard.cache.versions import space_for
from defectguard.errors import DefectGuardError
from defectguard.repo.changes.patches import Diff, Footprint, own_footprints, written_lines
from defectguard.repo.changes.pending import Pending, Versions
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.archive import Archive
from defectguard.repo.history.history import History
from defectguard.repo.trees import DiskTree, Tree
from defectguard.risk.changes.findings import FIX_RATE, FUNCTION_SIGNALS
from defectguard.risk.changes.signals import ChangeFacts, change_facts, usual_fix_rate
from defectguard.risk.changes.word_counts import count_words

if TYPE_CHECKING:
    from defectguard.datasets.change_model import ChangeModel

RECENT_CHANGES = 200
_CHANGES_AT_ONCE, _MOST_FILES_READ = 25, 300
FEWEST_FOR_A_PERCENTILE = 10
FIRST_RUN = "Reading history for the first time"  # a stage of progress that only a cold cache has

_FACTS_DECODER = msgspec.msgpack.Decoder(ChangeFacts)


class ChangeScorer:
    """`tree` has the attributes and the ignored revisions; by default, those on disk."""

    def __init__(
        self, project: Project, objects: Objects, progress: Progress | None, tree: Tree | None = None
    ) -> None:
        self._project, self._objects, self._progress, self._given_tree = project, objects, progress, tree
        self.history = lru_cache(1)(lambda commit: self.histories([commit])[0])
        self.recent_facts = lru_cache(1)(self._recent_facts)

    @cached_property
    def _tree(self) -> Tree:
        return self._given_tree or DiskTree.of_attributes(repository_of(self._project))

    @cached_property
    def product(self) -> ProductCode:
        return ProductCode(self._project.settings, self._tree, self._objects)

    @cached_property
    def archive(self) -> Archive:
        project = self._project
        archive = open_archive(project, self.product, self._progress)
        space = f"{archive.key} begun"
        if not project.store.get(space, [""]):
            stage(self._progress, FIRST_RUN)(0, 0)
            project.store.put(space, {"": b"yes"})
        return archive

    @cached_property
    def model(self) -> ChangeModel:
        from defectguard.datasets.change_model import CHANGES_FILE, ChangeModel
        from defectguard.datasets.model_files import model_folder, read_part

        folder = self._project.settings.model
        file = model_folder(folder) / CHANGES_FILE
        model = read_part(file, ChangeModel)
        unknown = model.commits.weights.keys() - ChangeFacts().stored_signals().keys()
        if unknown := unknown | (model.functions.weights.keys() - {*FUNCTION_SIGNALS, FIX_RATE}):
            raise DefectGuardError(f"the model file {file} is damaged: unknown signal {min(unknown)!r}")
        return model

    def histories(self, commits: Sequence[str | None]) -> list[History]:
        if self._project.settings.history and any(commits):
            return self.archive.histories(commits)
        return [History(commit) for commit in commits]

    def described(self, history: History, part: Project) -> tuple[HistoryUsed, list[str]]:
        if history.commit and self._project.settings.history:
            used, notices = describe(history.commit, history.extent)
            return asked_history(part, used, history, self._objects, self.product), notices
        return why_no_history(self._project)

    def facts(
        self, change: Pending, diffs: Sequence[Diff], before: History, part: Project | None = None
    ) -> ChangeFacts:
        """With `part`, of the files that it asks for."""
        product, side = self._product_files(diffs, part), change.sides[0]
        contents = {each.old_blob: side[each.old_path].old for each in product}
        contents |= {each.blob: side[each.path].new for each in product}
        return self._facts(diffs, product, contents, before)

    def risk(self, facts: ChangeFacts) -> float:
        return 0.0 if facts.is_empty else self.model.commits.chance(facts.stored_signals())

    def committed_facts(
        self, bases: Mapping[str, str | None], newest: History, part: Project | None = None
    ) -> dict[str, ChangeFacts]:
        """`bases` has the first parent for each comparison (see `repo.changes.committed`)."""
        store, uses_history = self._project.store, self._project.settings.history
        # Contents that arrive later change the facts.
        fetched = repository_of(self._project).fetched_packs() if newest.extent.incomplete else []
        space = space_for(
            "risk/changes/signals.py",
            space_for("risk/changes/word_counts.py"),
            self.archive.key,
            space_for("api/changes/scored_changes.py"),
            str(uses_history),
            part.selection_key if part and not part.is_whole else "",
            *fetched,
        )
        facts = store.load(space, list(bases), _FACTS_DECODER.decode)
        if not (unknown := [each for each in bases if each not in facts]):
            return facts
        histories = self.histories([bases[each] for each in unknown])[::-1]
        diffs = self.archive.diffs.of(unknown)
        advance = stage(self._progress, "Scoring commits")
        for start in range(0, len(unknown), _CHANGES_AT_ONCE):
            some = slice(start, start + _CHANGES_AT_ONCE)
            products = [self._product_files([diff], part) for diff in diffs[some]]
            contents = self._contents(products)
            for comparison, diff, product in zip(unknown[some], diffs[some], products, strict=True):
                facts[comparison] = self._facts([diff], product, contents, histories.pop())
            advance(start + len(products), len(unknown))
        store.put(space, {each: msgspec.msgpack.encode(facts[each]) for each in unknown})
        return facts

    def recent_risks(self, history: History) -> list[float]:
        """In ascending order, of the recent changes to source code."""
        return sorted(self.risk(facts) for facts in self.recent_facts(history) if not facts.is_empty)

    def fix_rate(self, history: History) -> float:
        return usual_fix_rate(self.recent_facts(history))

    def _recent_facts(self, history: History) -> list[ChangeFacts]:
        recent = islice(
            (each for each in map(history.change, range(history.length)) if each.counts), RECENT_CHANGES
        )
        bases = {change.comparison: change.base for change in recent}
        return list(self.committed_facts(bases, history).values()) if bases else []

    def _contents(self, products: Sequence[Sequence[Footprint]]) -> dict[str, bytes | None]:
        """By blob. One git process reads for many small changes."""
        edits = (each for product in products for each in product[:_MOST_FILES_READ])
        blobs = sorted({blob for each in edits for blob in (each.old_blob, each.blob) if blob})
        return dict(zip(blobs, self._objects.contents(blobs), strict=True))

    def _facts(
        self,
        diffs: Sequence[Diff],
        product: Sequence[Footprint],
        contents: Mapping[str, bytes | None],
        before: History,
    ) -> ChangeFacts:
        read = {
            each.path: Versions(contents.get(each.old_blob), contents.get(each.blob))
            for each in product[:_MOST_FILES_READ]
        }
        generated = {
            path for path, (old, new) in read.items() if not self.product.is_by_hand(path, new or old)
        }
        patches = [diff.patch() for diff in diffs]
        edits = {edit.path: edit for edit in reversed(patches[0].edits)}  # a merge's from its first parent
        written = [(edits[path], read[path]) for path in edits.keys() & read.keys() - generated]
        words = count_words(written, written_lines(patches))
        return change_facts([each for each in product if each.path not in generated], words, before)

    def _product_files(self, diffs: Sequence[Diff], part: Project | None) -> list[Footprint]:
        """The largest edit first."""
        footprints = [each for each in own_footprints(diffs) if not part or part.was_asked(each.path)]
        kinds = self.product.kinds(each.path for each in footprints)
        return sorted((each for each in footprints if kinds[each.path] is None), key=lambda each: -each.churn)


def percentile(risk: float, recent: Sequence[float]) -> float | None:
    """A tie counts half."""
    if len(recent) < FEWEST_FOR_A_PERCENTILE:
        return None
    return 50 * (bisect_left(recent, risk) + bisect_right(recent, risk)) / len(recent)
