"""From a patch to the functions that it wrote in, each beside the function that it used to be."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from defectguard.metrics.records import ANONYMOUS, FunctionMetrics
from defectguard.repo.changes.patches import Edit, Patch
from defectguard.risk.changes.source_text import NO_FUNCTION, SourceText

_KEPT_SHARE = 1 / 3  # of a function's tokens, for it to be the same one under another name


class Place(NamedTuple):
    """A function of the old or the new version of one of a patch's edits."""

    edit: int
    function: int


@dataclass(frozen=True)
class Function:
    path: str
    blob: str
    text: SourceText
    index: int

    @property
    def metrics(self) -> FunctionMetrics:
        return self.text.functions[self.index]


@dataclass(frozen=True)
class FunctionEdit:
    new: Function
    old: Function | None
    written: list[int]  # its lines of code that the change wrote, from 0
    shed: int  # the complexity that its file's other functions or its callers lost, less what others claimed

    @property
    def written_decisions(self) -> int:
        return sum(self.new.text.outline.line_decisions[line] for line in self.written)


def edited_functions(
    patch: Patch,
    old: Mapping[int, SourceText],
    new: Mapping[int, SourceText],
    written: Mapping[str, set[int]],
) -> Iterator[FunctionEdit]:
    """`old` and `new` hold the versions by the position of their edit. Edits that they lack are left out."""
    before = _predecessors(patch, old, new)
    after = {earlier: later for later, earlier in before.items()}
    lost = {
        now: loss
        for now, was in before.items()
        if (loss := _complexity(old, was) - _complexity(new, now)) > 0
    }
    mentions = _mentions(new, lost)
    for position, text in new.items():
        edit = patch.edits[position]
        lines: dict[int, list[int]] = defaultdict(list)
        for line in sorted(written.get(edit.path, ())):
            if (
                line < len(text.owners)
                and text.outline.line_tokens[line]
                and text.owners[line] != NO_FUNCTION
            ):
                lines[text.owners[line]].append(line)
        shed = 0
        for index, function in enumerate(old[position].functions if position in old else ()):
            later = after.get(Place(position, index))
            left = _complexity(new, later) if later else 1
            shed += max(function.counts.cyclomatic - left, 0)
        for index, some in lines.items():
            was = None
            if earlier := before.get(Place(position, index)):
                origin = patch.edits[earlier.edit]
                was = Function(origin.old_path, origin.old_blob, old[earlier.edit], earlier.function)
            growth = text.functions[index].counts.cyclomatic - (was.metrics.counts.cyclomatic if was else 1)
            extracted = 0
            for caller in () if was else mentions.get(re.split(r"\W", text.functions[index].name)[-1], ()):
                if caller.edit != position:
                    claimed = min(growth - extracted, lost[caller])
                    lost[caller] -= claimed
                    extracted += claimed
            yield FunctionEdit(Function(edit.path, edit.blob, text, index), was, some, shed + extracted)
            shed -= min(max(growth - extracted, 0), shed)


def _complexity(texts: Mapping[int, SourceText], place: Place) -> int:
    return texts[place.edit].functions[place.function].counts.cyclomatic


def _mentions(texts: Mapping[int, SourceText], places: Iterable[Place]) -> dict[str, list[Place]]:
    """For each word, which of these functions hold it."""
    mentions: dict[str, list[Place]] = defaultdict(list)
    for place in places:
        text = texts[place.edit]
        source = "\n".join(text.lines[line] for line in text.own_lines(place.function))
        for word in set(re.findall(r"\w+", source)):
            mentions[word].append(place)
    return mentions


def _predecessors(
    patch: Patch, old: Mapping[int, SourceText], new: Mapping[int, SourceText]
) -> dict[Place, Place]:
    """One to one, from the surest evidence to the weakest."""
    earlier, later = _functions(old), _functions(new)
    pairs: dict[Place, Place] = {}
    taken: set[Place] = set()

    def pair(now: Place, was: Place) -> None:
        if now not in pairs and was not in taken:
            pairs[now] = was
            taken.add(was)

    def pair_by(key: Callable[[Place, FunctionMetrics], Hashable]) -> None:
        waiting: dict[Hashable, list[Place]] = defaultdict(list)
        for was in reversed(earlier):
            if was not in taken:
                waiting[key(was, earlier[was])].append(was)
        waiting.pop(None, None)
        for now, function in later.items():
            if now not in pairs and (alike := waiting.get(key(now, function))):
                pair(now, alike.pop())

    kept = _kept_tokens(patch, old, new).most_common()
    for (now, was), _ in kept:
        if later[now].name == earlier[was].name != ANONYMOUS:
            pair(now, was)
    pair_by(lambda place, function: None if function.name == ANONYMOUS else (place.edit, function.name))
    for (now, was), tokens in kept:
        if tokens >= _KEPT_SHARE * _size(earlier[was]):
            pair(now, was)
    pair_by(lambda _, function: None if function.name == ANONYMOUS else function.name)
    pair_by(lambda _, function: (function.counts.cyclomatic, function.counts.cognitive, _size(function)))
    return pairs


def _functions(texts: Mapping[int, SourceText]) -> dict[Place, FunctionMetrics]:
    return {
        Place(edit, index): function
        for edit, text in texts.items()
        for index, function in enumerate(text.functions)
    }


def _size(function: FunctionMetrics) -> int:
    return function.counts.total_operators + function.counts.total_operands


def _kept_tokens(
    patch: Patch, old: Mapping[int, SourceText], new: Mapping[int, SourceText]
) -> Counter[tuple[Place, Place]]:
    """How much of each new function stood, unchanged, in each old one."""
    runs = [
        (position, old_start, position, new_start, length)
        for position in sorted(new.keys() & old.keys())
        for old_start, new_start, length in _unchanged(patch.edits[position], len(new[position].owners))
    ]
    kept: Counter[tuple[Place, Place]] = Counter()
    for old_edit, old_start, new_edit, new_start, length in (*runs, *patch.moves):
        if old_edit in old and new_edit in new:
            lines = slice(new_start, new_start + length)
            owners = old[old_edit].owners[old_start : old_start + length]
            text = new[new_edit]
            for was, now, tokens in zip(
                owners, text.owners[lines], text.outline.line_tokens[lines], strict=False
            ):
                if tokens and NO_FUNCTION not in (was, now):
                    kept[Place(new_edit, now), Place(old_edit, was)] += tokens
    return kept


def _unchanged(edit: Edit, new_lines: int) -> Iterator[tuple[int, int, int]]:
    old_start = new_start = 0
    for hunk in edit.hunks:
        yield old_start, new_start, hunk.new_start - new_start
        old_start, new_start = hunk.old_start + hunk.old_count, hunk.new_start + hunk.new_count
    yield old_start, new_start, new_lines - new_start
