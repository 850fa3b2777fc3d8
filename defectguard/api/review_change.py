"""With this many lines to read in a change, which ones?"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from defectguard.api.change_results import ChangeReview, FunctionToRead
from defectguard.api.changes.reading_order import stretches
from defectguard.api.check import check
from defectguard.api.inputs.budget import DEFAULT_BUDGET, Budget
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.results import Region
from defectguard.api.settings import Settings, check_top
from defectguard.risk.wording import counted


def review_change(
    paths: PathLike | Sequence[PathLike] = ".",
    *,
    staged: bool = False,
    base: str | None = None,
    commit: str | None = None,
    budget: int | str = DEFAULT_BUDGET,
    top: int | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> ChangeReview:
    """The start of the change's reading order under `paths`. The change is chosen as for `check`.

    `budget` is added lines, or like "20%". `top` shortens the entries only.
    """
    check_top(top)
    parsed, project = Budget.parse(budget), open_project(paths, settings)
    checked = check(
        project.root,
        only=[project.root / each for each in project.asked],
        staged=staged,
        base=base,
        commit=commit,
        settings=settings,
        progress=progress,
    )
    order = checked.regions
    spent = list(accumulate((len(region.added_lines) for region in order), initial=0))
    budget_lines = parsed.of(spent[-1])
    regions = order[: bisect_right(spent, budget_lines) - 1]
    notices = list(checked.notices)
    if order and not regions:
        notices.append(
            f"Nothing fits a budget of {budget_lines}: the first region has {counted(spent[1], 'line')}."
        )
    total_share = sum(region.fix_share for region in order)
    entries = _entries(regions)
    return ChangeReview(
        history=checked.history,
        compared=checked.compared,
        total_lines=spent[-1],
        budget_lines=budget_lines,
        lines=spent[len(regions)],
        expected_fix_share=sum(region.fix_share for region in regions) / total_share if total_share else 0.0,
        regions=regions,
        entries=entries[:top],
        total_entries=len(entries),
        notices=notices,
    )


def _entries(regions: Sequence[Region]) -> list[FunctionToRead]:
    """One for each function with new logic, then one for what is left of each file."""
    groups: dict[tuple[str, str | None, bool], list[Region]] = {}
    with_logic = {(each.path, each.function) for each in regions if each.fix_share and each.function}
    for region in regions:
        is_ranked = bool(region.fix_share) or (region.path, region.function) in with_logic
        groups.setdefault((region.path, region.function if is_ranked else None, is_ranked), []).append(region)
    entries = []
    for (path, function, is_ranked), own in sorted(groups.items(), key=lambda item: -_share(item[1])):
        reasons = own[0].reasons if is_ranked else list(dict.fromkeys(each.reasons[0] for each in own))
        lines = stretches(line for each in own for line in each.added_lines)
        uncovered = sorted(line for each in own for line in each.uncovered_lines)
        entries.append(FunctionToRead(path, function, lines, reasons, uncovered))
    return entries


def _share(regions: Sequence[Region]) -> float:
    return sum(region.fix_share for region in regions)
