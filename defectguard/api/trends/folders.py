"""Which folders a trend is broken down into."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from posixpath import dirname

from defectguard.api.inputs.selection import folders_above
from defectguard.api.trends.timeline import Timeline

_OPENED_SHARE = 1 / 4  # of the files or of the changes


def choose_folders(timeline: Timeline, asked: Sequence[str], today: Collection[str]) -> dict[str, list[str]]:
    """Each with its files: the asked ones, the folders in those, and the folders in any large one.

    A folder that only leads to another is passed over, and one that is gone is listed but not opened.
    """
    files: dict[str, list[str]] = defaultdict(list)
    for path in timeline.files:
        for folder in [*folders_above(path), ""]:
            files[folder].append(path)
    inside: dict[str, list[str]] = defaultdict(list)
    for folder in filter(None, files):
        inside[dirname(folder)].append(folder)

    def changes(folder: str) -> int:
        return sum(each.changes for each in timeline.counts(files[folder]))

    chosen, all_changes = {}, changes("")
    waiting = [folder for folder in asked if folder in files]
    for folder in waiting:  # which grows
        only_leads_on = any(len(files[each]) == len(files[folder]) for each in inside[folder])
        if folder and (folder in asked or not only_leads_on):
            chosen[folder] = files[folder]
        is_large = (
            len(files[folder]) > _OPENED_SHARE * len(timeline.files)
            or changes(folder) > _OPENED_SHARE * all_changes
        )
        if only_leads_on or folder in asked or (is_large and any(path in today for path in files[folder])):
            waiting += inside[folder]
    return chosen
