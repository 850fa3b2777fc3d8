"""Which old function each new one used to be."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from defectguard.metrics.owners import NO_FUNCTION
from defectguard.metrics.records import ANONYMOUS, TOP_LEVEL
from defectguard.repo.changes.patches import Edit, Patch
from defectguard.risk.changes.likeness import PhraseIndex, shares_in_common
from defectguard.risk.changes.sides import Place, Side
from defectguard.risk.changes.source_text import SourceText
from defectguard.risk.changes.thresholds import RISKY

_WHOLE_SHARE = 0.9  # of a function's tokens; it is then the same one, whatever took over its name
_KEPT_SHARE = 1 / 3  # for it to be the same one under another name, or in another file
_ALIKE_SHARE = 0.4  # of the phrases of both


def predecessors(patch: Patch, old: Side, new: Side) -> dict[Place, Place]:
    """One to one, from the surest evidence to the weakest. A name counts only within its file."""
    pairs: dict[Place, Place] = {}
    taken: set[Place] = set()

    def pair(now: Place, was: Place) -> None:
        if now not in pairs and was not in taken:
            pairs[now] = was
            taken.add(was)

    kept = _kept_tokens(patch, old.texts, new.texts).most_common()
    sizes = _sizes(old)
    shares = [(now, was, tokens / max(sizes[was], 1)) for (now, was), tokens in kept]
    for now, was, share in shares:
        if share >= _WHOLE_SHARE and old.complexity(was) >= RISKY:
            pair(now, was)
    for now, was, _ in shares:
        if now.edit == was.edit and new.functions[now].name == old.functions[was].name != ANONYMOUS:
            pair(now, was)
    namesakes: dict[tuple[int, str], list[Place]] = defaultdict(list)
    for was, function in old.functions.items():
        if was not in taken and function.name not in (ANONYMOUS, TOP_LEVEL):
            namesakes[was.edit, function.name].append(was)
    for now, function in new.functions.items():
        if now not in pairs and (waiting := namesakes.get((now.edit, function.name))):
            pair(now, waiting.pop(0))
    for now, was, share in shares:
        if share >= _KEPT_SHARE:
            pair(now, was)
    arrived = [now for now in new.functions if now not in pairs and new.complexity(now) >= RISKY]
    gone = [was for was in old.functions if was not in taken and old.complexity(was) > 1]
    for _, now, was in sorted(_alike(old, gone, new, arrived), key=lambda each: -each[0]):
        pair(now, was)
    return pairs


def _alike(
    old: Side, gone: list[Place], new: Side, arrived: list[Place]
) -> Iterator[tuple[float, Place, Place]]:
    if not (gone and arrived):
        return
    index = PhraseIndex({was: old.content(was).phrases for was in gone})
    for now in arrived:
        after = new.content(now).phrases
        for was in index.likeliest(after):
            share = min(shares_in_common(old.content(was).phrases, after))
            if share >= _ALIKE_SHARE:
                yield share, now, was


def _sizes(side: Side) -> Counter[Place]:
    sizes: Counter[Place] = Counter()
    for edit, text in side.texts.items():
        for owner, tokens in zip(text.owners, text.outline.line_tokens, strict=True):
            sizes[Place(edit, owner)] += tokens
    return sizes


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
