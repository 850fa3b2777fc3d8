"""What to read first in a change: from its patch to regions and functions, as results hold them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from defectguard.api.change_results import FunctionToRead
from defectguard.api.changes.judged_functions import Judgement
from defectguard.api.project import Project
from defectguard.api.results import Region
from defectguard.datasets.line_model import read_line_model
from defectguard.metrics.owners import NO_FUNCTION
from defectguard.repo.changes.patches import Patch, written_lines
from defectguard.repo.changes.pending import Versions
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.history import History
from defectguard.repo.trees import CommitTree
from defectguard.risk.changes.added_lines import ChangedFile, FunctionFacts
from defectguard.risk.changes.line_signals import fix_rates
from defectguard.risk.changes.reading_order import (
    SHORTEST_READ,
    ChangeRegion,
    leading_functions,
    reading_order,
)
from defectguard.risk.changes.reading_reasons import reasons_to_read
from defectguard.risk.runs import spans

MOST_FUNCTIONS = 5
_UNPARSED = ("unmeasurable", "old version unreadable")  # ranking lines needs no parser
HOTTEST_REGIONS = 3  # of a function: the lines shown


class WhatToRead(NamedTuple):
    regions: list[Region]
    read_first: list[FunctionToRead]
    notices: list[str]


def changed_files(
    patches: Sequence[Patch], contents: Mapping[str, Versions], skipped: Mapping[str, str], before: History
) -> list[ChangedFile]:
    """Those with added lines. `contents` and `before` are the first parent's."""
    written, files = written_lines(patches), []
    for edit in patches[0].edits:
        kind = skipped[edit.path].partition(": ")[0] if edit.path in skipped else None
        if kind in _UNPARSED:
            kind = None
        if not (edit.blob and edit.path in written) or kind == "excluded":
            continue
        if len(patches) > 1:  # what a merge took from another parent is not its own
            own = written[edit.path]
            hunks = [
                h for h in edit.hunks if not own.isdisjoint(range(h.new_start, h.new_start + h.new_count))
            ]
            edit = replace(edit, hunks=hunks)
        old, new = contents[edit.old_path].old or b"", contents[edit.path].new or b""
        files.append(ChangedFile(edit, old, new, written[edit.path], kind))
    known = [file for file in files if file.edit.old_blob and file.written and not file.left_out_as]
    file_histories = before.files([(file.edit.old_path, file.edit.old_blob) for file in known])
    for file, file_history in zip(known, file_histories, strict=True):
        file.fixes = sum(visit.is_fix for visit in file_history.visits)
    return files


def read_change(
    project: Project, objects: Objects, tip: str | None, files: Sequence[ChangedFile], judgement: Judgement
) -> WhatToRead:
    """`tip` is the commit that holds the change, or None for uncommitted work."""
    _add_functions(files, judgement)
    notices = _add_coverage(project, objects, tip, files) if project.settings.coverage else []
    return what_to_read(files, read_line_model(project.settings.model).weights)._replace(notices=notices)


def what_to_read(files: Sequence[ChangedFile], weights: Mapping[str, float]) -> WhatToRead:
    order = reading_order(files, fix_rates([line for file in files for line in file.logic], weights))
    first = leading_functions(order, MOST_FUNCTIONS)
    return WhatToRead(list(map(_region, order)), list(map(_function_to_read, first)), [])


def stretches(lines: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last line of each, from the top. Lines that nearly touch are read as one."""
    return spans(lines, SHORTEST_READ)


def _add_functions(files: Sequence[ChangedFile], judgement: Judgement) -> None:
    by_path = {file.edit.path: file for file in files}
    for file in files:
        file.text = judgement.texts.get(file.edit.path)
    for judged in judgement.functions:
        function = judged.edit.new
        if function.path in by_path:
            facts = FunctionFacts(judged.edit.old is None, judged.edit.gained, len(judged.record.fixes))
            if judged.earlier and judged.earlier.place:
                facts = facts._replace(rewritten_fix=judged.earlier.fix.id, fix_place=judged.earlier.place)
            by_path[function.path].function_facts[function.index] = facts


def _add_coverage(
    project: Project, objects: Objects, tip: str | None, files: Sequence[ChangedFile]
) -> list[str]:
    """Returns what there is to say about the reports."""
    from defectguard.api.inputs.coverage import Coverage  # most runs need no XML parser

    if not (with_logic := [file for file in files if file.logic]):
        return []
    coverage = Coverage(project, (CommitTree(objects, tip) if tip else project.disk_tree()).paths)
    for file in with_logic:
        if found := coverage.of(file.edit.path, file.content, uncommitted=tip is None):
            file.uncovered = {line - 1 for line in found.uncovered} & {line.number for line in file.logic}
    return coverage.notices()


def _region(region: ChangeRegion) -> Region:
    file, first, last = region.file, region.added[0] + 1, region.added[-1] + 1
    function = file.text.functions[region.function] if file.text and region.function != NO_FUNCTION else None
    return Region(
        path=file.edit.path,
        start_line=first,
        end_line=last,
        function=_name(region),
        whole_function=bool(function and first <= function.start_line and last >= function.end_line),
        fix_share=region.share,
        reasons=[region.last_because] if region.last_because else reasons_to_read(region.logic),
        added_lines=[number + 1 for number in region.added],
        uncovered_lines=_uncovered([region]),
    )


def _function_to_read(regions: Sequence[ChangeRegion]) -> FunctionToRead:
    hottest = list(regions[:HOTTEST_REGIONS])
    while len(hottest) > 1 and len(_hot_lines(hottest)) > HOTTEST_REGIONS:
        hottest.pop()
    hottest.sort(key=lambda region: region.added[0])
    return FunctionToRead(
        path=regions[0].file.edit.path,
        function=_name(regions[0]),
        hot_lines=_hot_lines(hottest),
        reasons=reasons_to_read([line for region in hottest for line in region.logic]),
        uncovered_lines=_uncovered(regions),
    )


def _hot_lines(regions: Sequence[ChangeRegion]) -> list[tuple[int, int]]:
    return stretches(number + 1 for region in regions for number in region.added)


def _name(region: ChangeRegion) -> str | None:
    text = region.file.text
    return text.name(region.function) if text and region.function != NO_FUNCTION else None


def _uncovered(regions: Sequence[ChangeRegion]) -> list[int]:
    return sorted(number + 1 for each in regions for number in each.added if number in each.file.uncovered)
